package bttest

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// node is one node whose operand is a struct.
type node[W, A any] struct {
	all *leaves
	*leaf
	at   func(unsafe.Pointer) any
	real map[ir.Method]interp.Method[W, A]

	running any  // a pointer to the struct, while it runs
	started bool // its real methods have begun this run, so its real End is due
	last    step // of the stub, in a run that they have not begun
}

// interceptStruct gives a struct's operand every hook, so that its runs can be followed.
func interceptStruct[W, A any](all *leaves, role dsl.Role, op *dsl.Operand) {
	s := op.Ref.(*interp.Leaf[W, A]).Struct
	t := reflect.TypeOf(s.At(nil)).Elem()
	n := &node[W, A]{all: all, leaf: all.structLeaf(t, role), at: s.At, real: s.Methods}
	start, end := ir.Start, ir.End
	if role == dsl.StateRole {
		start, end = ir.Enter, ir.Exit
	}
	s.Methods = map[ir.Method]interp.Method[W, A]{
		start: n.start(start, op.Struct), end: n.end(end), ir.Tick: n.tick, ir.Holds: n.holds,
	}
	op.Struct.Start, op.Struct.End = true, true
	if op.Struct.Job {
		all.jobs = append(all.jobs, n.report)
	} else if role != dsl.StateRole {
		op.Fallible = true
	}
}

// structLeaf returns the leaf of all the nodes that have a struct type.
func (all *leaves) structLeaf(t reflect.Type, role dsl.Role) *leaf {
	name, _, _ := strings.Cut(t.String(), "[") // without type arguments
	if t.PkgPath() == all.home {
		_, name, _ = strings.Cut(name, ".")
	}
	if l := all.byName[name]; l != nil {
		return l
	}
	all.byName[name] = &leaf{name: name, does: role != dsl.CustomRole, prepare: func(answer any) (step, error) { return structStep(answer, t, role) }}
	for _, method := range []ir.Method{ir.Start, ir.End, ir.Enter, ir.Exit} {
		if _, has := reflect.PointerTo(t).MethodByName(string(method)); has {
			all.byName[name+"."+string(method)] = &leaf{name: name + "." + string(method), does: true}
		}
	}
	return all.byName[name]
}

// structStep returns a step that takes a pointer to a struct, and gives a bt.Status and an error.
func structStep(answer any, t reflect.Type, role dsl.Role) (step, error) {
	status, isStatus := answer.(bt.Status)
	failure, isError := answer.(error)
	becomes := reflect.TypeOf(answer) == t
	_, isJob := reflect.New(t).Interface().(job)
	switch {
	case answer == succeeds{}:
		status = bt.Success
	case role == dsl.StateRole:
		return nil, errors.New("a State takes no answer")
	case becomes:
		status, failure = bt.Success, nil
	case isError && !isJob:
		status = bt.Failure
	case !isStatus || !status.Valid():
		return nil, fmt.Errorf("%v (%[1]T) is no answer: give a bt.Status, a %v or, unless that is a job, an error", answer, t)
	}
	return func(args []reflect.Value) []reflect.Value {
		if becomes {
			setFields(args[0].Elem(), reflect.ValueOf(answer))
		}
		return []reflect.Value{reflect.ValueOf(status), reflect.ValueOf(&failure).Elem()}
	}, nil
}

// setFields assigns a struct, but for a bt.Job or a bt.Work that it embeds.
func setFields(to, from reflect.Value) {
	given := reflect.New(from.Type()).Elem()
	given.Set(from)
	open := func(v reflect.Value) reflect.Value { return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() }
	for field := range to.Type().Fields() {
		dst, src := open(to.FieldByIndex(field.Index)), open(given.FieldByIndex(field.Index))
		switch {
		case !field.Anonymous || field.Type.Kind() != reflect.Struct:
			dst.Set(src)
		case field.Type.PkgPath() != statusType.PkgPath():
			setFields(dst, src)
		}
	}
}

func (n *node[W, A]) stubbed() bool { return len(n.script) > 0 || n.last != nil }

// answer takes the stub's next step.
func (n *node[W, A]) answer(pointer any) (bt.Status, error) {
	next := n.last
	if len(n.script) > 0 {
		next = n.next()
	}
	if n.all.note(n.leaf); !n.started {
		n.last = next
	}
	results := next([]reflect.Value{reflect.ValueOf(pointer)})
	err, _ := reflect.TypeAssert[error](results[1])
	return results[0].Interface().(bt.Status), err
}

func (n *node[W, A]) noteMethod(name ir.Method, args ...reflect.Value) {
	if n.real[name] != nil {
		n.all.note(n.all.byName[n.name+"."+string(name)], args...)
	}
}

func (n *node[W, A]) start(name ir.Method, s *dsl.Struct) interp.Method[W, A] {
	return func(p unsafe.Pointer, w W, agent A, extra interp.Extra) (result interp.Word, err error) {
		n.noteMethod(name)
		n.running, n.started, n.last, result = n.at(p), len(n.script) == 0, nil, interp.BoolWord(true)
		switch {
		case !n.started && s.Job:
			n.report()
		case n.started && n.real[name] != nil:
			result, err = n.real[name](p, w, agent, extra)
		}
		if err != nil || s.StartRefuses && result == interp.BoolWord(false) { // so it has no End
			n.running, n.started = nil, false
		}
		return result, err
	}
}

func (n *node[W, A]) tick(p unsafe.Pointer, w W, agent A, extra interp.Extra) (interp.Word, error) {
	if n.stubbed() {
		status, err := n.answer(n.at(p))
		return interp.Word(status), err
	}
	n.all.note(n.leaf)
	return n.real[ir.Tick](p, w, agent, extra)
}

func (n *node[W, A]) holds(p unsafe.Pointer, w W, agent A, extra interp.Extra) (interp.Word, error) {
	if n.stubbed() {
		return interp.BoolWord(false), nil
	}
	return n.real[ir.Holds](p, w, agent, extra)
}

func (n *node[W, A]) end(name ir.Method) interp.Method[W, A] {
	return func(p unsafe.Pointer, w W, agent A, extra interp.Extra) (interp.Word, error) {
		if name == ir.End {
			n.noteMethod(name, reflect.ValueOf(extra.Outcome))
		} else {
			n.noteMethod(name)
		}
		due := n.started || n.running == nil && len(n.script) == 0 // a run that was restored had no start
		if n.running, n.started, n.last = nil, false, nil; due && n.real[name] != nil {
			return n.real[name](p, w, agent, extra)
		}
		return 0, nil
	}
}

// job is a pointer to a struct that embeds bt.Job.
type job interface {
	Succeed()
	Fail()
}

// report has a stubbed job report its next answer, as one of the program's systems would.
func (n *node[W, A]) report() {
	if n.running == nil || !n.stubbed() {
		return
	}
	switch status, _ := n.answer(n.running); status {
	case bt.Success:
		n.running.(job).Succeed()
	case bt.Failure:
		n.running.(job).Fail()
	}
}

func (all *leaves) answerJobs() {
	for _, report := range all.jobs {
		report()
	}
}
