package engine

import (
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"github.com/btgen/btgen/runtime/internal/state"
)

// sent is a signal that waits for the end of a tick.
type sent struct {
	position int
	signal   string
}

// Everyone is the position to which a broadcast is sent.
const Everyone = -1

// Raise sends a signal to the agent that is being ticked.
func (r *Run) Raise(signal string) {
	r.raises = append(r.raises, sent{r.Position, signal})
}

// Signal sends a signal to the agent at a position, or to Everyone. Several goroutines may call it at once.
func (b *Batch) Signal(i int, signal string) {
	if b.program == nil || !b.Layout.Listens() {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch s := (sent{i, signal}); {
	case b.holds == 0:
		b.deliver(s)
	case i != Everyone:
		b.sent = append(b.sent, s)
	case !slices.Contains(b.broadcasts, signal):
		b.broadcasts = append(b.broadcasts, signal)
	}
}

// holdSignals makes signals wait, until releaseSignals has been called as often.
func (b *Batch) holdSignals() {
	if b.Layout.Listens() {
		b.mu.Lock()
		b.holds++
		b.mu.Unlock()
	}
}

// releaseSignals delivers the signals that have waited.
func (b *Batch) releaseSignals() {
	if b.holds == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range b.sent {
		if s.position < b.Len() { // or another goroutine sent it while the agent was leaving
			b.deliver(s)
		}
	}
	for _, signal := range b.broadcasts {
		b.deliver(sent{Everyone, signal})
	}
	b.holds, b.sent, b.broadcasts = b.holds-1, b.sent[:0], b.broadcasts[:0]
}

func (b *Batch) deliver(s sent) {
	switch l, i := b.Layout, s.position; {
	case i != Everyone:
		if l.Send(b.States.At(i), s.signal) {
			b.wake(i)
			b.Index.Move(i, l.Group(b.States.At(i), b.Controls.Items[i]))
		}
	case len(l.Sockets) > 0:
		for i := range b.Len() {
			b.deliver(sent{i, s.signal})
		}
	case len(l.Signals[s.signal]) > 0:
		b.broadcast(l.Signals[s.signal])
	}
}

// broadcast makes changes to all agents of a tree without sockets.
func (b *Batch) broadcast(changes []state.Change) {
	b.wakeAll()
	for _, c := range changes {
		if c.Regroups {
			b.letIn(c)
			continue
		}
		bytes, size, keep, set := unsafe.Slice((*uint8)(b.States.Base), uintptr(b.Len())*b.States.Size), b.States.Size, ^c.Clear, c.Set
		for at := c.Offset; at < uintptr(len(bytes)); at += size {
			bytes[at] = bytes[at]&keep | set
		}
	}
}

// letIn lets out branches back in.
func (b *Batch) letIn(c state.Change) {
	change := func(i int) {
		if outs := (*uint8)(unsafe.Add(b.States.At(i), c.Offset)); *outs&c.Clear != 0 {
			*outs &^= c.Clear
			b.Index.Move(i, b.Layout.Group(b.States.At(i), b.Controls.Items[i]))
		}
	}
	x := &b.Index
	if len(x.Words) == 0 || b.Layout.Forks {
		for i := range b.Len() {
			change(i)
		}
		return
	}
	// The bits of any other agent are zero, or belong to a Select that does not run.
	for block := 0; block*x.Width < len(x.Words); block++ {
		for word := x.Words[block*x.Width+state.General] | x.Words[block*x.Width+b.Layout.Idle]; word != 0; word &= word - 1 {
			change(block*state.Block + bits.TrailingZeros64(word))
		}
	}
}

// A single tree is a small value that can be copied, and has no room for a lock or a list. So all of them share these.
var inboxes [64]inbox

// inbox has the signals that leaves have sent to their own trees, until their ticks end.
type inbox struct {
	sync.Mutex
	letters []letter
}

type letter struct {
	to     *state.Gate
	signal string
}

func inboxOf(gate *state.Gate) *inbox {
	const spread = 0x9e3779b97f4a7c15
	return &inboxes[uint64(uintptr(unsafe.Pointer(gate)))*spread>>58]
}

// SignalTree sends a signal to the tree that has a gate. Several goroutines may call it at once, though tree may give it its first state.
func SignalTree(gate *state.Gate, tree func() Single, signal string) {
	in := inboxOf(gate)
	in.Lock()
	defer in.Unlock()
	switch t := tree(); {
	case t.Behavior == nil:
	case t.Busy():
		in.letters, t.Pending = append(in.letters, letter{gate, signal}), t.Pending|signaled
	case t.Behavior.Layout().Send(t.State, signal):
		t.Wake()
	}
}

// TakeRaised sends the signals that a tick has raised.
func (t Single) TakeRaised(r *Run) {
	if r.Scratch != nil {
		for _, s := range r.raises {
			SignalTree(t.Gate, func() Single { return t }, s.signal)
		}
		r.raises = r.raises[:0]
	}
}

// deliver delivers the signals that have waited.
func (t Single) deliver() {
	in := inboxOf(t.Gate)
	in.Lock()
	defer in.Unlock()
	in.letters = slices.DeleteFunc(in.letters, func(l letter) bool {
		if l.to == t.Gate {
			t.Behavior.Layout().Send(t.State, l.signal)
		}
		return l.to == t.Gate
	})
}
