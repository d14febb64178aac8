package interp

import (
	"unsafe"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// frame is the memory of one call into a program. A Run has one for each depth of sockets.
type frame[W, A any] struct {
	cursor[W, A]
	run     *engine.Run
	scratch *engine.Scratch
	chunk   *engine.Chunk // in a batch

	locals    state.Pointer // to words: own, or in a batch the chunk's
	own       []Word
	workspace *workspace // nil until an expression needs it, and then kept if the Run is the program's own

	limited, exhausted bool // see withinLimit

	children *op[W, A] // serves the custom node that is being ticked
	params   [2]int    // the locals that it takes
	server   state.Server[bt.Status]
	results  []Word // of a batch leaf
}

// enter returns the Run's next frame.
func enter[W, A any](r *engine.Run) *frame[W, A] {
	scratch := r.Scratch
	if scratch.Frame++; scratch.Frame > len(scratch.Frames) {
		scratch.Frames = append(scratch.Frames, newFrame[W, A](r))
	}
	return scratch.Frames[scratch.Frame-1].(*frame[W, A])
}

func newFrame[W, A any](r *engine.Run) *frame[W, A] {
	f := &frame[W, A]{run: r, scratch: r.Scratch, results: make([]Word, 1)}
	f.frame = f
	f.server.Call = func(call shape.ChildCall, child int64) bt.Status {
		*f.local(f.params[0]), *f.local(f.params[1]) = Word(call), child
		node := f.scratch.Node
		f.run.Alone++
		f.exec(f.children)
		f.run.Alone--
		f.scratch.Node = node
		return f.status
	}
	return f
}

// leave gives the frame back, without what it pointed to.
func (f *frame[W, A]) leave() {
	f.world, f.agent, f.state = *new(W), *new(A), nil
	if f.workspace != nil {
		f.workspace.clear()
	}
	f.scratch.Frame--
}

func (f *frame[W, A]) local(k int) *Word {
	return (*Word)(unsafe.Add(f.locals, k*int(unsafe.Sizeof(Word(0)))))
}

// field returns a slot of a state.
func field[T any](s state.Pointer, offset uintptr) *T { return (*T)(unsafe.Add(s, offset)) }
