package bt

import (
	"errors"
	"fmt"

	"github.com/btgen/btgen/runtime/internal/label"
	"github.com/btgen/btgen/runtime/internal/state"
)

// The reasons for which a call is refused. Test for them with [errors.Is].
var (
	ErrBroken     = errors.New("bt: a leaf panicked earlier: Cancel, Restart or Reset the tree")
	ErrTicking    = errors.New("bt: called from a leaf, a hook or a loop over jobs of the same tree: wait until that has ended")
	ErrPopulation = errors.New("bt: the agents do not match the batch")
	ErrDuplicate  = errors.New("bt: an agent appears twice")
	ErrUnbound    = errors.New("bt: the batch was restored and does not know its agents yet: call Rebind")
	ErrClock      = errors.New("bt: the clock has run backwards")
)

// The causes of an [Error] that do not come from a leaf.
var (
	ErrStatus       = errors.New("the task gave no bt.Status")
	ErrNegative     = errors.New("the length or count is negative or NaN")
	ErrWeight       = errors.New("the weight is negative, infinite or NaN")
	ErrMissedSignal = errors.New("the answer has changed, and no signal that it names with on: was sent")
	ErrTooDeep      = fmt.Errorf("trees are plugged into each other without end: over %d deep, or over %d running in one socket",
		state.MaxSocketDepth, state.MaxSocketTrees)
)

// Error is what went wrong at one node. Tick returns these joined.
type Error struct {
	Node   string // the node's name, or the when or score in front of it
	Source string // guard.bt:12
	Agent  any    // the agent, of the tree's agent type; for a batch leaf, the first of the call
	Others int    // how many more agents the same call of a batch leaf failed
	Err    error
}

func (e *Error) Error() string {
	return where(e.Source, e.Node, e.Agent, e.Others) + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Panic is the value with which a call panics after a leaf or a hook did. By then all other agents have finished their tick.
type Panic struct {
	Node   string // as in an Error
	Source string
	Agent  any
	Others int

	Value any    // what the leaf panicked with
	Stack []byte // of the leaf's goroutine, at that moment
	// Rest joins whatever else went wrong in the same call: further Panics, and the Errors that Tick would have returned.
	Rest error
}

func (p *Panic) Error() string {
	return fmt.Sprintf("%s: panic: %v\n\n%s", where(p.Source, p.Node, p.Agent, p.Others), p.Value, p.Stack)
}

// Unwrap returns Value if that is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

func where(source, node string, agent any, others int) string {
	text := node + ": agent " + label.Agent(agent)
	if source != "" {
		text = source + ": " + text
	}
	if others > 0 {
		text += fmt.Sprintf(" and %d more", others)
	}
	return text
}
