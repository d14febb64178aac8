package engine

import (
	"log/slog"
	"slices"
	"sort"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/follow"
)

// This file keeps the list of a batch's agents that are explained. The others take no room in it.

// explaining is that list, and what a tick needs for it.
type explaining struct {
	explained []explained // by position
	wishes    []wish      // that leaves have made; the batch's mutex guards them

	plainRoutes, explainedRoutes []Route // see listeningRoutes
}

type explained struct {
	position int
	explanation
	recorder *recorder // once its tick has begun
}

type wish struct {
	position int
	change   func(*explanation)
}

// explainedFrom returns the index of the first agent at position i or later, and whether it is at i.
// It reads only positions, since workers write the rest.
func (x *explaining) explainedFrom(i int) (int, bool) {
	return sort.Find(len(x.explained), func(k int) int { return i - x.explained[k].position })
}

// changeExplanation does so at once or, from a leaf, when the tick ends.
func (b *Batch) changeExplanation(i int, change func(*explanation)) {
	if b.Check(i); b.busy {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.wishes = append(b.wishes, wish{i, change})
		return
	}
	k, found := b.explainedFrom(i)
	if !found {
		b.explained = slices.Insert(b.explained, k, explained{position: i})
	}
	if change(&b.explained[k].explanation); !b.explained[k].wanted() {
		b.explained = slices.Delete(b.explained, k, k+1)
	}
}

func (b *Batch) grantWishes() {
	for _, w := range b.wishes {
		b.changeExplanation(w.position, w.change)
	}
	b.wishes = nil
}

// Explain says whether the ticks of the agent at position i are recorded for the user.
func (b *Batch) Explain(i int, on bool) {
	b.changeExplanation(i, func(e *explanation) { e.toUser = on })
}

// ExplainToWatcher says whether they are for a watcher, whatever the user has said.
func (b *Batch) ExplainToWatcher(i int, on bool) {
	b.changeExplanation(i, func(e *explanation) { e.toWatcher = on })
}

// StopExplainingToWatcher is ExplainToWatcher(i, false) for all agents, between ticks.
func (b *Batch) StopExplainingToWatcher() {
	for k := range b.explained {
		b.explained[k].toWatcher = false
	}
	b.explained = slices.DeleteFunc(b.explained, func(e explained) bool { return !e.wanted() })
}

// LogChanges says which logger gets what changes for the agent at position i, if any.
func (b *Batch) LogChanges(i int, logger *slog.Logger) {
	b.changeExplanation(i, func(e *explanation) { e.logger = logger })
}

// Why tells the last tick of the agent at position i that was recorded.
func (b *Batch) Why(i int) bt.Why {
	b.Check(i)
	k, found := b.explainedFrom(i)
	if !found {
		return bt.Why{}
	}
	return b.explained[k].last.why(b.Layout, func() bt.Outline { return b.Outline(i) })
}

// forgetExplained follows a change to an agent that its last record would be no past of.
func (b *Batch) forgetExplained(i int) {
	if k, found := b.explainedFrom(i); found {
		b.explained[k].last = nil
	}
}

// moveExplained gives the kth agent the position that to returns, or drops it if that is negative.
func (x *explaining) moveExplained(to func(k int) int) {
	moved := make([]explained, 0, len(x.explained))
	for k, e := range x.explained {
		if e.position = to(k); e.position >= 0 {
			moved = append(moved, e)
		}
	}
	slices.SortFunc(moved, func(a, b explained) int { return a.position - b.position })
	x.explained = moved
}

func (x *explaining) rearrangeExplained(plan *follow.Plan) {
	if len(x.explained) == 0 {
		return
	}
	to := slices.Repeat([]int{-1}, len(x.explained))
	for _, s := range plan.Stretches {
		for k, _ := x.explainedFrom(s.From); k < len(to) && x.explained[k].position < s.From+s.Len; k++ {
			to[k] = x.explained[k].position - s.From + s.To
		}
	}
	for _, s := range plan.Strays {
		if k, found := x.explainedFrom(s.From); found {
			to[k] = s.To
		}
	}
	x.moveExplained(func(k int) int { return to[k] })
}

// removeExplained follows Remove.
func (x *explaining) removeExplained(i, last int) {
	if k, found := x.explainedFrom(i); found {
		x.explained = slices.Delete(x.explained, k, k+1)
	}
	if k, found := x.explainedFrom(last); found {
		e := x.explained[k]
		e.position, x.explained = i, slices.Delete(x.explained, k, k+1)
		k, _ = x.explainedFrom(i)
		x.explained = slices.Insert(x.explained, k, e)
	}
}

// identities says who the explained agents are, before all agents are replaced. It is nil if they go by position.
func (b *Batch) identities() (who []any) {
	for _, e := range b.explained {
		switch {
		case b.identity.usesIDs():
			who = append(who, b.ids.Items[e.position])
		case b.identity == byValue:
			who = append(who, [1]any{b.Host.Agent(e.position)}) // not to be taken for an id
		}
	}
	return who
}

// findExplained follows the replacement of all agents. Where the batch does not yet know who they are, it goes by position.
func (b *Batch) findExplained(who []any) {
	if len(b.explained) == 0 {
		return
	}
	b.moveExplained(func(k int) int {
		if who != nil {
			if id, isID := who[k].(uint64); isID && b.identity.usesIDs() {
				return slices.Index(b.ids.Items, id)
			} else if !isID && b.identity == byValue {
				return b.Host.Find(who[k].([1]any)[0])
			}
		}
		if i := b.explained[k].position; i < b.Len() {
			return i
		}
		return -1
	})
	for k := range b.explained {
		b.explained[k].last = nil
	}
}

// wakeExplained wakes the sleepers that a tick is to explain, and returns how many those are.
// Their tick does nothing, and they fall asleep again after it.
func (b *Batch) wakeExplained(some bool) (woken int) {
	for k := range b.explained {
		i := b.explained[k].position
		b.explained[k].recorder = nil
		if b.Sleepers.Has(i) && int(b.Index.Of.Items[i]) != b.Layout.Idle && (!some || b.chosen.has(i)) {
			b.wake(i)
			woken++
		}
	}
	return woken
}

// logged is the changes of one agent's tick.
type logged struct {
	*recorder
	logger *slog.Logger
	agent  string
}

// finishExplained keeps the records of a tick, and returns what is to be logged.
func (b *Batch) finishExplained() (logs []logged) {
	for k := range b.explained {
		e := &b.explained[k]
		if e.recorder == nil {
			continue
		}
		if e.last = e.recorder.finish(b.Controls.Items[e.position], e.last); len(e.recorder.changes) > 0 {
			logs = append(logs, logged{e.recorder, e.logger, batchView{b}.Name(e.position)})
		}
		e.recorder = nil
	}
	return logs
}

// logChanges comes when the tick has ended, so it is on the caller's goroutine and in the order of positions.
func logChanges(logs []logged) {
	for _, l := range logs {
		l.log(l.logger, l.agent)
	}
}
