package interp

import (
	"reflect"
	"strconv"
	"sync"
	"unsafe"

	"github.com/btgen/btgen/runtime/internal/eval"
)

// values is what a program needs for values of the user's types, which do not fit a Word.
type values struct {
	compiler eval.Compiler
	locals   reflect.Type // a struct of all the words, and then of data
	data     []*dataLocal
	spare    sync.Pool // of *workspace
}

// dataLocal is a local of a user's type.
type dataLocal struct {
	t      reflect.Type
	offset uintptr // known once all words are
	clear  func(unsafe.Pointer)
}

// workspace is the memory in which one frame evaluates a program's expressions.
type workspace struct {
	eval.Frame
	owner *values
	own   unsafe.Pointer // the locals, outside a batch
}

// layOutLocals is called when all code has been compiled.
func (v *values) layOutLocals(words int) {
	fields := []reflect.StructField{{Name: "Words", Type: reflect.ArrayOf(words, reflect.TypeFor[Word]())}}
	for k, local := range v.data {
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(k), Type: local.t})
	}
	v.locals = reflect.StructOf(fields)
	for k, local := range v.data {
		local.offset = v.locals.Field(1 + k).Offset
	}
}

// release lets go of what the locals of a finished tick point to.
func (v *values) release(locals unsafe.Pointer) {
	for _, local := range v.data {
		if local.clear != nil {
			local.clear(unsafe.Add(locals, local.offset))
		}
	}
}

// borrow returns the frame's workspace.
func (f *frame[W, A]) borrow(v *values) *workspace {
	if f.workspace == nil || f.workspace.owner != v {
		f.take(v)
	}
	return f.workspace
}

func (f *frame[W, A]) take(v *values) {
	w, ok := v.spare.Get().(*workspace)
	if !ok {
		w = &workspace{owner: v, own: reflect.New(v.locals).UnsafePointer()}
		v.compiler.Prepare(&w.Frame)
	}
	w.World, w.Agent, f.workspace = unsafe.Pointer(&f.world), unsafe.Pointer(&f.agent), w
}

// clear lets go of the user's values.
func (w *workspace) clear() {
	w.Clear()
	w.owner.release(w.own)
}

// giveBack follows leave in a frame that may serve another program next.
func (f *frame[W, A]) giveBack() {
	if w := f.workspace; w != nil {
		w.World, w.Agent, f.workspace = nil, nil, nil
		w.owner.spare.Put(w)
	}
}
