package btimpl

import (
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Code is a tree's code, generated or interpreted.
type Code[W, A any] interface {
	// Tick ticks the tree or, if r.WindingDown, winds it down.
	Tick(r *Run, s State, w W, agent A, now time.Duration) bt.Status
	// Cancel runs the hooks that are due, in whatever state it finds.
	Cancel(r *Run, s State, w W, agent A, now time.Duration)
	Holds(s State) bool
	Plan() Plan
}

// behavior is the one bt.Behavior of a tree.
type behavior[W, A any] struct {
	engine.Program
	state.Types[W, A]
	code               Code[W, A]
	sleeps, readsPlugs bool
}

// Holds reports whether the tree holds in state s.
func (b *behavior[W, A]) Holds(s State) bool { return b.code.Holds(s) }

// parameters is the engine.Types of a world and an agent.
type parameters[W, A any] struct{}

func (parameters[W, A]) NewOne() State { return State(new(One[A])) }

// NewBehavior returns the behavior of a tree. blame finds the node of a leaf that is panicking.
func NewBehavior[W, A any](layout *state.Layout, code Code[W, A], plan Plan, blame func(noted int) int) bt.Behavior[W, A] {
	b := &behavior[W, A]{code: code, sleeps: plan.Quiet != nil, readsPlugs: layout.Plugs != nil}
	if layout.Shape.Strict {
		b.code = strict[W, A]{code, &b.Program}
	}
	b.Init(b, layout, plan, parameters[W, A]{}, blame)
	return b
}

// Shape describes a generated tree, for errors, traces, counts and saving.
type Shape struct {
	Package, Name    string
	State            any // a nil pointer to its state
	Restarts, Strict bool
	Nodes            []Node
	Lines            Lines

	once     sync.Once
	behavior Behavior
}

// Lines has all of a Shape that depends on line numbers.
type Lines struct {
	Files []string
	Nodes string // see shape.Tree.Lines
	// Calls has the lines of generated code that call leaves, going up from the line of Here.
	// For each it has how far up that is from the last, a colon, and the node.
	Calls string
	Here  func()
}

// Define returns the behavior of a generated tree. Trees with the same world and agent share one compiled copy of it.
//
//go:noinline
func Define[W any, A comparable](s *Shape, code Code[W, A]) Behavior {
	s.once.Do(func() {
		plan := code.Plan()
		plan.Host = NewHost[W, A]
		s.behavior = NewBehavior(s.layout(), code, plan, s.Lines.blame).(Behavior)
	})
	return s.behavior
}

func (s *Shape) layout() *state.Layout {
	t := reflect.TypeOf(s.State).Elem()
	tree := &shape.Tree{Package: s.Package, Name: s.Name, Restarts: s.Restarts, Strict: s.Strict, Nodes: make([]Node, s.Nodes[len(s.Nodes)-1].Row+1)}
	for _, n := range s.Nodes {
		tree.Nodes[n.Row] = n
	}
	tree.Nodes[0].Name = s.Name
	tree.SetLines(s.Lines.Files, s.Lines.Nodes)
	fields := map[string]reflect.StructField{}
	for field := range t.Fields() {
		fields[field.Name] = field
	}
	return state.NewLayout(tree, t, fields)
}

// blame looks for the innermost call of a leaf on the stack. So a tick pays nothing for knowing which leaf it is in.
func (l Lines) blame(noted int) int {
	here := reflect.ValueOf(l.Here).Pointer()
	file, line := runtime.FuncForPC(here).FileLine(here)
	nodes := map[int]int{}
	for call := range strings.FieldsSeq(l.Calls) {
		up, node, _ := strings.Cut(call, ":")
		distance, _ := strconv.Atoi(up)
		line -= distance
		nodes[line], _ = strconv.Atoi(node)
	}
	stack := make([]uintptr, 256)
	for n := runtime.Callers(0, stack); n == len(stack); n = runtime.Callers(0, stack) {
		stack = make([]uintptr, 4*n)
	}
	for frames, more := runtime.CallersFrames(stack), true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.File == file && nodes[frame.Line] != 0 {
			return nodes[frame.Line]
		}
	}
	return noted
}
