package bt

import (
	"context"
	"log"
	"math/bits"
	"runtime"
	"runtime/debug"
	"sync"
	"time"
	"weak"
)

// flight is the task's hold on a call. The goroutine has no pointer to it,
// so it is collected, and the call abandoned, if the whole tree is forgotten.
type flight[T any] struct {
	call    *call[T]
	reply   *reply[T]
	cleanup runtime.Cleanup
}

// reply has all of a call that is the user's, and so may point back to the tree.
type reply[T any] struct {
	discard  func(T)
	result   T
	err      error
	panicked *WorkPanic
}

// call is what the goroutine, the task and the garbage collector share.
type call[T any] struct {
	cancel context.CancelFunc

	mu        sync.Mutex
	returned  bool
	abandoned bool
	unpolled  uint // garbage collections since the last Poll

	// reply is nil while only the flight holds it: see collected.
	reply     *reply[T]
	weakReply weak.Pointer[reply[T]]
}

func newFlight[T any](cancel context.CancelFunc, discard func(T)) *flight[T] {
	r := &reply[T]{discard: discard}
	f := &flight[T]{call: &call[T]{cancel: cancel, reply: r}, reply: r}
	if !inBubble() {
		f.cleanup = runtime.AddCleanup(f, (*call[T]).abandon, f.call)
		f.call.awaitCollection()
	}
	return f
}

// inBubble reports whether the goroutine is in a bubble of testing/synctest, whose clock alone has no
// monotonic reading. Cleanups run outside any bubble, and from there it is fatal to cancel its contexts.
func inBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal would ignore the monotonic reading
}

// awaitCollection has collected called after the next garbage collection.
func (c *call[T]) awaitCollection() { runtime.AddCleanup(new(*byte), (*call[T]).collected, c) }

// collected lets a forgotten tree be found even if the reply points to it.
//
// The call must hold the reply, to discard a result once the tree is gone. But a reply that points to
// the tree then keeps it from ever going. So while nobody polls, the call lets go of the reply for one
// collection at a time: after 8, 16, 32 and so on. Other forgotten trees are found by the next collection.
func (c *call[T]) collected() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.abandoned || !c.holdReply() {
		return
	}
	if c.unpolled++; c.unpolled >= 8 && bits.OnesCount(c.unpolled) == 1 {
		c.reply, c.weakReply = nil, weak.Make(c.reply)
	}
	c.awaitCollection()
}

// holdReply takes the reply back, and reports whether it still exists.
func (c *call[T]) holdReply() bool {
	if c.reply == nil {
		c.reply = c.weakReply.Value()
	}
	return c.reply != nil
}

// take reports whether the work has returned. If so the reply is the task's, and is not discarded.
func (f *flight[T]) take() bool {
	c := f.call
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.returned {
		c.reply, c.abandoned = nil, true
	} else {
		c.reply, c.unpolled = f.reply, 0
	}
	return c.returned
}

// Awaited needs no lock: only the task's own goroutine writes abandoned while it has the flight.
func (f *flight[T]) Awaited() bool { return !f.call.abandoned }

// End cancels the call.
func (f *flight[T]) End() {
	f.cleanup.Stop()
	f.call.abandon()
	runtime.KeepAlive(f) // so that abandon finds the reply
}

func (c *call[T]) run(ctx context.Context, work func(context.Context) (T, error)) {
	var result T
	err := errWorkExited
	defer func() {
		var panicked *WorkPanic
		if value := recover(); value != nil {
			panicked = &WorkPanic{value, debug.Stack()}
		}
		if unwanted := c.finish(result, err, panicked); unwanted != nil {
			unwanted.dispose()
		}
	}()
	result, err = work(ctx)
}

// finish records how the work ended, and returns the reply if nobody will poll it.
func (c *call[T]) finish(result T, err error, panicked *WorkPanic) (unwanted *reply[T]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.holdReply() {
		return &reply[T]{panicked: panicked} // discard was collected with the tree
	}
	c.returned, c.reply.result, c.reply.err, c.reply.panicked = true, result, err, panicked
	if c.abandoned {
		return c.reply
	}
	return nil
}

// abandon cancels the call, and deals with a result that is there and unread as run would.
func (c *call[T]) abandon() {
	c.cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.abandoned && c.holdReply() && c.returned {
		go c.reply.dispose()
	}
	c.abandoned = true
}

// dispose deals with a result that nobody will poll.
func (r *reply[T]) dispose() {
	switch {
	case r.panicked != nil:
		log.Print(r.panicked)
	case r.err == nil && r.discard != nil:
		r.discard(r.result)
	}
}
