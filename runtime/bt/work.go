package bt

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/btgen/btgen/runtime/internal/state"
)

// Work lets the struct task that embeds it run something slow on a goroutine,
// such as a search or a request, while ticks go on.
//
// The work belongs to one run of the task. When that run ends, or its agent is reset, removed or
// dropped, or its tree is garbage collected, the context is canceled and the result goes nowhere else.
// A snapshot or a copy does not take the work along: there Poll returns [ErrLost].
type Work[T any] struct {
	workHolder `bt:"-"` //nolint:unused // state.WorkOf reaches it through a promoted method
}

type workHolder = state.WorkHolder //nolint:unused // see Work

// WorkPanic is the value with which Poll panics after the work did.
type WorkPanic struct {
	Value any
	Stack []byte // of the work's goroutine
}

func (p *WorkPanic) Error() string {
	return fmt.Sprintf("bt: blocking work panicked: %v\n\n%s", p.Value, p.Stack)
}

// Unwrap returns the panic's value if that is an error.
func (p *WorkPanic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

// ErrNoWork is returned by Poll when Go has not been called since the last result.
var ErrNoWork = errors.New("bt: Poll was called with no work in flight: call Go first")

// ErrLost is returned by Poll, once, in a task that was saved or copied before it had polled its result.
// The task may call Go again.
var ErrLost = errors.New("bt: the work in flight was lost when its task was saved or copied: call Go again")

// errWorkExited stands for the result of work that called runtime.Goexit.
var errWorkExited = errors.New("bt: blocking work ended its goroutine without returning")

// Go calls work on a new goroutine, after abandoning any earlier call. work must not touch
// the task, the agent or the world, and nor must discard: copy what they need first.
//
// If the task no longer wants the result and work returns no error, discard, unless nil, gets
// the result on some other goroutine, so that it can close a file or a response. A panic in work
// comes back through Tick; one that no task is left to poll goes to the standard logger.
func (w *Work[T]) Go(work func(context.Context) (T, error), discard func(T)) {
	state.EndWork(w)
	ctx, cancel := context.WithCancel(context.Background())
	f := newFlight(cancel, discard)
	state.WorkOf(w).Flight = f
	go f.call.run(ctx, work)
}

// Poll returns Running while the work does. Then, once, it returns Success and the result, or
// Failure and the work's error. If the work panicked, Poll panics with a *WorkPanic.
// In a restored or copied task it returns Failure and ErrLost in place of a result.
// After a result the context lives until the task ends or calls Go again.
func (w *Work[T]) Poll() (result T, status Status, err error) {
	held := state.WorkOf(w)
	switch {
	case held.Lost:
		held.Lost = false
		return result, Failure, ErrLost
	case !held.Awaited():
		return result, Failure, ErrNoWork
	}
	f := held.Flight.(*flight[T])
	defer runtime.KeepAlive(f) // its cleanup must not run meanwhile
	if !f.take() {
		return result, Running, nil
	}
	if f.reply.panicked != nil {
		f.call.cancel()
		panic(f.reply.panicked)
	}
	return f.reply.result, StatusOf(f.reply.err == nil), f.reply.err
}
