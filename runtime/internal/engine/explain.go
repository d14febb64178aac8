package engine

import (
	"log/slog"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// explanation says for whom an agent's ticks are recorded, and has the last of them.
type explanation struct {
	toUser, toWatcher bool
	logger            *slog.Logger
	last              *record
}

func (e *explanation) wanted() bool { return e.toUser || e.toWatcher || e.logger != nil }

// explanation returns a copy of the tree's. The tree's own never changes, since a copy of the tree shares it.
func (t Single) explanation() explanation {
	if *t.Explanation() == nil {
		return explanation{}
	}
	return *(*explanation)(*t.Explanation())
}

// changeExplanation keeps the tree awake while it has one, since only a tick can tell a tick. Due does not go by that.
func (t Single) changeExplanation(change func(*explanation)) {
	e := t.explanation()
	if change(&e); !e.wanted() {
		*t.Explanation(), t.Explained = nil, 0
		return
	}
	t.Wake()
	*t.Explanation(), t.Explained = state.Pointer(new(e)), 1
}

// Explain says whether ticks are recorded for the user.
func (t Single) Explain(on bool) { t.changeExplanation(func(e *explanation) { e.toUser = on }) }

// ExplainToWatcher says whether they are for a watcher, whatever the user has said.
func (t Single) ExplainToWatcher(on bool) {
	t.changeExplanation(func(e *explanation) { e.toWatcher = on })
}

// LogChanges says which logger gets what changes, if any.
func (t Single) LogChanges(logger *slog.Logger) {
	t.changeExplanation(func(e *explanation) { e.logger = logger })
}

// forgetExplained follows a change that the last record would be no past of.
func (t Single) forgetExplained() { t.changeExplanation(func(e *explanation) { e.last = nil }) }

// Why tells the last tick that was recorded.
func (t Single) Why() bt.Why {
	if t.Behavior == nil {
		return bt.Why{}
	}
	return t.explanation().last.why(t.Behavior.Layout(), t.Outline)
}

// Listening is the tick of a single tree that is explained or covered.
type Listening struct {
	tree     Single
	recorder *recorder
}

// Listen makes a Run listen to the tick that has just begun. Call End after it, however it ends.
func (t Single) Listen(r *Run, now time.Duration) Listening {
	l := Listening{tree: t}
	if e := t.explanation(); e.wanted() {
		l.recorder = newRecorder(t.Behavior.Layout(), t.State, t.Control, now, e)
	}
	r.listen(t.program(), l.recorder)
	return l
}

// End keeps the record, and logs what has changed.
func (l Listening) End() {
	if l.recorder == nil {
		return
	}
	l.tree.changeExplanation(func(e *explanation) { e.last = l.recorder.finish(l.tree.Control, e.last) })
	if logger := l.tree.explanation().logger; logger != nil {
		l.recorder.log(logger, "")
	}
}
