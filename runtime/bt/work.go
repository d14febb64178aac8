package bt

import (
	"context"
	"errors"
	"fmt"
	"log"
	"runtime"
	"runtime/debug"
	"sync"
)

// Work lets the struct task that embeds it run something slow on a goroutine,
// such as a search or a request, while ticks go on.
//
// The work belongs to one run of the task. When that run ends, or its agent is reset, removed or
// dropped, or its tree is garbage collected, the context is canceled and the result goes nowhere else.
type Work[T any] struct {
	flight *flight[T] `bt:"-"`
}

// flight is the task's hold on a call. The goroutine has no pointer to it,
// so it is collected, and the call abandoned, if the whole tree is forgotten.
type flight[T any] struct {
	call    *call[T]
	cleanup runtime.Cleanup
}

// call is what the goroutine and the task share.
type call[T any] struct {
	cancel  context.CancelFunc
	discard func(T)

	mu        sync.Mutex
	returned  bool
	abandoned bool
	result    T
	err       error
	panicked  *WorkPanic
}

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

// errWorkExited stands for the result of work that called runtime.Goexit.
var errWorkExited = errors.New("bt: blocking work ended its goroutine without returning")

// Go calls work on a new goroutine, after abandoning any earlier call. work must not touch
// the task, the agent or the world: copy what it needs first.
//
// If the task no longer wants the result and work returns no error, discard, unless nil, gets
// the result on some other goroutine, so that it can close a file or a response. A panic in work
// comes back through Tick; one that no task is left to poll goes to the standard logger.
func (w *Work[T]) Go(work func(context.Context) (T, error), discard func(T)) {
	w.endWork()
	ctx, cancel := context.WithCancel(context.Background())
	c := &call[T]{cancel: cancel, discard: discard}
	w.flight = &flight[T]{call: c}
	w.flight.cleanup = runtime.AddCleanup(w.flight, (*call[T]).abandon, c)
	go c.run(ctx, work)
}

// Poll returns Running while the work does. Then, once, it returns Success and the result, or
// Failure and the work's error. If the work panicked, Poll panics with a *WorkPanic.
// After a result the context lives until the task ends or calls Go again.
func (w *Work[T]) Poll() (result T, status Status, err error) {
	if !w.inFlight() {
		return result, Failure, ErrNoWork
	}
	c := w.flight.call
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.returned {
		return result, Running, nil
	}
	c.abandoned = true // the result is taken, so there is nothing to discard
	if c.panicked != nil {
		c.cancel()
		panic(c.panicked)
	}
	return c.result, StatusOf(c.err == nil), c.err
}

func (c *call[T]) run(ctx context.Context, work func(context.Context) (T, error)) {
	var result T
	err := errWorkExited
	defer func() {
		var panicked *WorkPanic
		if value := recover(); value != nil {
			panicked = &WorkPanic{value, debug.Stack()}
		}
		c.mu.Lock()
		c.returned, c.result, c.err, c.panicked = true, result, err, panicked
		late := c.abandoned
		c.mu.Unlock()
		if late {
			c.dispose()
		}
	}()
	result, err = work(ctx)
}

// abandon cancels the call, and deals with a result that is there and unread as run would.
func (c *call[T]) abandon() {
	c.cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	unread := c.returned && !c.abandoned
	c.abandoned = true
	if unread {
		go c.dispose()
	}
}

// dispose deals with a result that nobody will poll.
func (c *call[T]) dispose() {
	switch {
	case c.panicked != nil:
		log.Print(c.panicked)
	case c.err == nil && c.discard != nil:
		c.discard(c.result)
	}
}

// worker is a struct that embeds Work.
type worker interface {
	// inFlight reports whether there is work whose result has not been read.
	inFlight() bool
	endWork()
}

// inFlight needs no lock: only the task's own goroutine writes abandoned while it has the flight.
func (w *Work[T]) inFlight() bool { return w.flight != nil && !w.flight.call.abandoned }

func (w *Work[T]) endWork() {
	f := w.flight
	if f == nil {
		return
	}
	w.flight = nil
	f.cleanup.Stop()
	f.call.abandon()
}

// EndWork cancels the work of a task whose run has ended. It is for generated code.
func EndWork[V worker](value V) { value.endWork() }
