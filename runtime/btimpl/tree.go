package btimpl

import (
	"encoding/base64"
	"fmt"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Program gives a tree's behavior. A generated tree has an empty type for it, so that its zero value knows its code.
type Program interface{ Behavior() Behavior }

// Tree is the state of one agent's tree. A generated XTree embeds it, and adds Tick, Cancel
// and Restart. The zero value is ready to use, and may be moved between ticks.
type Tree[W, A, S any, P Program] struct {
	// BtgenState is exported for encoding/json. A MarshalJSON on the tree itself would be
	// promoted to a struct that embeds the tree, and that struct's other fields would be lost.
	BtgenState TreeState[S, P] `json:"snapshot"`
}

// TreeState is all that a Tree holds.
type TreeState[S any, P Program] struct {
	why   State //nolint:unused // what gate.Explanation finds, so it must come just before that
	gate  state.Gate
	nodes S
}

// Loaded is the S of a tree whose Program gives nil, since it is made at run time.
// It gets its State only when it needs one, so copies of a tree that has not started are independent.
type Loaded struct {
	Behavior Behavior
	State    State
	plugs    Plugs // until then
}

// Start gives the tree its State, unless it has one.
func (l *Loaded) Start() {
	if l.State == nil && l.Behavior != nil {
		layout := l.Behavior.Layout()
		l.State = layout.New()
		*state.Field[Plugs](layout.Plugs, 0, l.State), l.plugs = l.plugs, nil
	}
}

// single returns the tree. changes says that the caller may change the state of its nodes.
func (t *TreeState[S, P]) single(changes bool) engine.Single {
	var program P
	return single(&t.gate, program.Behavior(), State(&t.nodes), changes)
}

func single(gate *state.Gate, b Behavior, s State, changes bool) engine.Single {
	if b == nil {
		loaded := (*Loaded)(s)
		if !changes {
			loaded = new(*loaded)
		}
		loaded.Start()
		b, s = loaded.Behavior, loaded.State
	}
	return engine.Single{Single: state.Single{Gate: gate, Behavior: b, State: s}}
}

// loaded returns the state of a tree that is made at run time, or nil.
func (t *TreeState[S, P]) loaded() *Loaded {
	loaded, _ := any(&t.nodes).(*Loaded)
	return loaded
}

// MarshalText returns a snapshot in base64.
func (t TreeState[S, P]) MarshalText() ([]byte, error) { return asText(t.single(false).Append(nil)) }

// UnmarshalText restores what MarshalText returned.
func (t *TreeState[S, P]) UnmarshalText(text []byte) error {
	return fromText(text, t.single(true).Restore)
}

func asText(snapshot []byte, err error) ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, snapshot), err
}

func fromText(text []byte, restore func([]byte, bt.RestoreOptions) (bt.Migration, error)) error {
	snapshot, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("%w: %w", bt.ErrDamaged, err)
	}
	return onlyError(restore(snapshot, bt.RestoreOptions{}))
}

func onlyError(_ bt.Migration, err error) error { return err }

// Btgen is for btgen's own packages.
func (t *Tree[W, A, S, P]) Btgen() state.Single { return t.BtgenState.single(false).Single }

// Outcome returns how the tree ended, or zero while it has not.
func (t *Tree[W, A, S, P]) Outcome() bt.Outcome {
	return bt.Outcome(t.BtgenState.gate.Control & state.Outcome)
}

// Finished reports whether the tree ended on the last Tick.
func (t *Tree[W, A, S, P]) Finished() bool { return t.BtgenState.gate.Control&state.Finished != 0 }

// Broken reports whether a leaf or a hook has panicked. Ticks then call nothing, until Cancel, Restart or Reset.
func (t *Tree[W, A, S, P]) Broken() bool { return t.BtgenState.gate.Control&state.Broken != 0 }

// Pause makes ticks call nothing, until Resume. Time still passes for deadlines.
func (t *Tree[W, A, S, P]) Pause() { t.BtgenState.single(false).Ask(engine.Hooks{}, engine.Pause) }

// Resume undoes Pause.
func (t *Tree[W, A, S, P]) Resume() { t.BtgenState.single(false).Ask(engine.Hooks{}, engine.Resume) }

// Reset returns the tree to its zero value. It calls no hooks, but cancels blocking work.
func (t *Tree[W, A, S, P]) Reset() {
	t.BtgenState.single(false).Reset()
	if l := t.BtgenState.loaded(); l != nil {
		l.plugs = nil
	}
}

// Plug plugs a tree in under key, for the sockets with that key to run from their next tick.
// It panics if this tree has no socket at all.
func (t *Tree[W, A, S, P]) Plug(key string, behavior bt.Behavior[W, A]) {
	if l := t.BtgenState.loaded(); l != nil && l.Behavior != nil && l.State == nil {
		plugged, _ := behavior.(Behavior)
		l.plugs = l.plugs.With(key, plugged)
		return
	}
	t.BtgenState.single(true).Plug(key, behavior)
}

// Unplug empties the sockets with that key.
func (t *Tree[W, A, S, P]) Unplug(key string) { t.Plug(key, nil) }

// Signal sends a signal to the tree, and to those in its sockets. It calls no leaf. From a leaf of this tree, it takes effect when the tick ends.
func (t *Tree[W, A, S, P]) Signal(s bt.Signal) {
	engine.SignalTree(&t.BtgenState.gate, func() engine.Single { return t.BtgenState.single(true) }, string(s))
}

// Due returns the earliest now at which a tick could do anything. While the tree is awake, that is no later than its last tick.
// false means that only a signal, a job's report or another call can wake it.
func (t *Tree[W, A, S, P]) Due() (time.Duration, bool) { return t.BtgenState.single(false).Due() }

// SetAudit turns on or off the search for signals that should have been sent. While it is on, the tree never sleeps, and each condition
// that is remembered with on: alone is asked anyway. If its answer has changed, Tick returns [bt.ErrMissedSignal]. Results stay the same.
func (t *Tree[W, A, S, P]) SetAudit(on bool) { t.BtgenState.single(false).SetAudit(on) }

// Outline returns what the tree is doing, as of its last tick.
func (t *Tree[W, A, S, P]) Outline() bt.Outline { return t.BtgenState.single(false).Outline() }

// String returns the tree's Outline as text.
func (t Tree[W, A, S, P]) String() string { return t.Outline().String() }

// MarshalBinary returns a snapshot of the tree, which a tree value or one agent of a batch can be restored from.
func (t *Tree[W, A, S, P]) MarshalBinary() ([]byte, error) { return t.AppendBinary(nil) }

// AppendBinary appends what MarshalBinary returns.
func (t *Tree[W, A, S, P]) AppendBinary(dst []byte) ([]byte, error) {
	return t.BtgenState.single(false).Append(dst)
}

// UnmarshalBinary is Restore with no options.
func (t *Tree[W, A, S, P]) UnmarshalBinary(data []byte) error {
	return onlyError(t.Restore(data, bt.RestoreOptions{}))
}

// Restore replaces the tree's state with a snapshot of one agent. It calls no hooks, but cancels
// the blocking work of the state that it replaces. After an error nothing has changed.
func (t *Tree[W, A, S, P]) Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error) {
	return t.BtgenState.single(true).Restore(data, options)
}

// Parts returns a tree's gate and the state of its nodes.
func Parts[W, A, S any, P Program](t *Tree[W, A, S, P]) (*state.Gate, *S) {
	return &t.BtgenState.gate, &t.BtgenState.nodes
}
