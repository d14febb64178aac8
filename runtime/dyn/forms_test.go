package dyn_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// A spy is what a leaf of any signature answers, and what it was given.
type spy struct {
	result any
	err    error
	agents []int
	nows   []time.Duration
}

// leaf returns a function with these parameters and results that answers as s says.
func (s *spy) leaf(in, out []reflect.Type) any {
	return reflect.MakeFunc(reflect.FuncOf(in, out, false), func(args []reflect.Value) (results []reflect.Value) {
		for _, arg := range args {
			s.take(arg)
		}
		for _, t := range out {
			if t == reflect.TypeFor[error]() {
				results = append(results, reflect.ValueOf(&s.err).Elem())
			} else {
				results = append(results, reflect.ValueOf(s.result))
			}
		}
		return results
	}).Interface()
}

// agent is no int, so that a leaf's agents differ in type from its results.
type agent int

func (s *spy) take(arg reflect.Value) {
	switch v := arg.Interface().(type) {
	case agent:
		s.agents = append(s.agents, int(v))
	case bt.Task:
		s.nows = append(s.nows, v.Now())
	case *lab:
	default:
		if arg.Kind() != reflect.Slice {
			arg.Set(reflect.ValueOf(s.result))
			return
		}
		for _, element := range arg.Seq2() {
			s.take(element)
		}
	}
}

// A place is somewhere in a tree for a leaf, with a result and the status that it leads to.
type place struct {
	body                 string
	result               any
	want                 bt.Status
	batch, timed, noFail bool
}

// signatures returns the parameters and results of each form that a place takes, without the world.
func (p place) signatures() (forms [][2][]reflect.Type) {
	one, many := []reflect.Type{reflect.TypeFor[agent]()}, []reflect.Type{reflect.TypeFor[[]agent]()}
	if p.timed {
		one, many = append(one, reflect.TypeFor[bt.Task]()), append(many, reflect.TypeFor[[]bt.Task]())
	}
	var result []reflect.Type
	if p.result != nil {
		result = append(result, reflect.TypeOf(p.result))
	}
	forms = append(forms, [2][]reflect.Type{one, result})
	if p.batch {
		forms = append(forms, [2][]reflect.Type{many, result})
	}
	if p.batch && p.result != nil {
		forms = append(forms, [2][]reflect.Type{append(slices.Clip(many), reflect.SliceOf(result[0])), nil})
	}
	if !p.noFail {
		for _, form := range forms {
			forms = append(forms, [2][]reflect.Type{form[0], append(slices.Clip(form[1]), reflect.TypeFor[error]())})
		}
	}
	return forms
}

func TestEveryLeafForm(t *testing.T) {
	const scored = "Scored => { score(0.5) => Wait(1s), score(f) => Succeed }"
	const counted = "Repeat(f) => { Wait(1s) }"
	for _, p := range []place{
		{body: "cond(f)", result: true, want: bt.Success, batch: true},
		{body: "Select => { when(!f) => Wait(1s) }", result: false, want: bt.Running, batch: true},
		{body: "act(f)", want: bt.Success, batch: true},
		{body: "act(f)", result: false, want: bt.Failure, batch: true},
		{body: "task(f)", result: bt.Running, want: bt.Running, batch: true},
		{body: "task(f)", result: bt.Success, want: bt.Success, batch: true, timed: true},
		{body: "Race => { task(bt.Running, halt: f), Succeed }", want: bt.Success, batch: true, noFail: true},
		{body: scored, result: 0.75, want: bt.Success, batch: true},
		{body: scored, result: float32(0.25), want: bt.Running, batch: true},
		{body: "Wait(f)", result: time.Second, want: bt.Running},
		{body: "Wait(f)", result: 0.5, want: bt.Running},
		{body: "Wait(f)", result: float32(0), want: bt.Success},
		{body: "Wait(f)", result: 3, want: bt.Running},
		{body: counted, result: 1, want: bt.Running},
		{body: counted, result: int32(0), want: bt.Success},
		{body: counted, result: int64(2), want: bt.Running},
		{body: `is_kind("b")`, result: uint8(1), want: bt.Success, batch: true},
		{body: `is_kind("b")`, result: 0, want: bt.Failure, batch: true},
	} {
		for _, form := range p.signatures() {
			t.Run(fmt.Sprint(p.body, form), func(t *testing.T) {
				tryForm(t, p, "*lab, agent", new(lab), append([]reflect.Type{reflect.TypeFor[*lab]()}, form[0]...), form[1])
				tryForm(t, p, "agent", bt.NoWorld{}, form[0], form[1])
			})
		}
	}
}

// tryForm ticks agent 7 by itself, and 8 and 9 as a batch.
func tryForm[W any](t *testing.T, p place, header string, w W, in, out []reflect.Type) {
	t.Helper()
	const now = time.Minute
	s := &spy{result: p.result}
	text := fmt.Sprintf("import %q\nkinds K(f) { a, b }\ntree T(%s) { %s }", reflect.TypeFor[bt.Task]().PkgPath(), header, p.body)
	program, err := dyn.Registry[W, agent]{"f": s.leaf(in, out)}.Load("t.bt", []byte(text))
	check(t, err)

	tree, batch := dyn.NewTree(program), dyn.NewAgentBatch(program)
	status, err := tree.Tick(w, 7, now)
	check(t, errors.Join(err, batch.Tick(w, []agent{8, 9}, now)))
	if got := append([]bt.Status{status}, batch.Statuses()...); !slices.Equal(got, []bt.Status{p.want, p.want, p.want}) {
		t.Errorf("got %v, want %v for each", got, p.want)
	}
	if !slices.Equal(s.agents, []int{7, 8, 9}) || p.timed && !slices.Equal(s.nows, []time.Duration{now, now, now}) {
		t.Errorf("the leaf was given agents %v and times %v", s.agents, s.nows)
	}

	if slices.Contains(out, reflect.TypeFor[error]()) {
		s.err = errJam
		if err := dyn.NewAgentBatch(program).Tick(w, []agent{8, 9}, now); !errors.Is(err, errJam) {
			t.Errorf("got %v, want the leaf's error", err)
		}
	}
}

type namedLeaf func(*lab, int) bool

func TestLeafOfANamedFunctionType(t *testing.T) {
	p, err := registry{"f": namedLeaf((*lab).odd)}.Load("t.bt", []byte(file("cond(f)")))
	check(t, err)
	tree := dyn.NewTree(p)
	if status, err := tree.Tick(new(lab), 1, 0); status != bt.Success || err != nil {
		t.Errorf("got %v, %v, want success", status, err)
	}
}

// Structs for a tree without a world, whose agent takes the notes.
type (
	plainTask    struct{}
	timedTask    struct{ plainTask }
	jammedTask   struct{ plainTask }
	jammedTimed  struct{ plainTask }
	jammedStart  struct{ plainTask }
	plainState   struct{}
	jammedState  struct{ plainState }
	holdingNode  struct{ plainTask }
	jammedCustom struct{ plainTask }
)

func (plainTask) Start(l *lab)                                 { l.note(0, "start") }
func (plainTask) End(l *lab, o bt.Outcome)                     { l.note(0, o.String()) }
func (plainTask) Tick(*lab) bt.Status                          { return bt.Success }
func (timedTask) Tick(_ *lab, t bt.Task) bt.Status             { return bt.StatusOf(t.First()) }
func (jammedTask) Tick(*lab) (bt.Status, error)                { return bt.Running, errJam }
func (jammedTimed) Tick(*lab, bt.Task) (bt.Status, error)      { return bt.Running, errJam }
func (jammedStart) Start(*lab) error                           { return errJam }
func (plainState) Enter(l *lab)                                { l.note(0, "enter") }
func (plainState) Exit(l *lab)                                 { l.note(0, "exit") }
func (jammedState) Enter(*lab) error                           { return errJam }
func (holdingNode) Tick(*lab, bt.Children) bt.Status           { return bt.Running }
func (holdingNode) Holds() bool                                { return true }
func (jammedCustom) Tick(*lab, bt.Children) (bt.Status, error) { return bt.Running, errJam }

func TestEveryStructForm(t *testing.T) {
	for _, c := range []struct {
		body  string
		value dyn.Value
		want  bt.Status
		calls []string
	}{
		{"task(S)", dyn.Struct(plainTask{}), bt.Success, []string{"0:start", "0:succeeded"}},
		{"task(S{})", dyn.Fresh(func() timedTask { return timedTask{} }), bt.Success, []string{"0:start", "0:succeeded"}},
		{"task(S)", dyn.Struct(jammedTask{}), bt.Failure, []string{"0:start", "0:failed"}},
		{"task(S)", dyn.Struct(jammedTimed{}), bt.Failure, []string{"0:start", "0:failed"}},
		{"task(S)", dyn.Struct(jammedStart{}), bt.Failure, nil},
		{"State(S) => { Succeed }", dyn.Struct(plainState{}), bt.Success, []string{"0:enter", "0:exit"}},
		{"State(S) => { Succeed }", dyn.Struct(jammedState{}), bt.Failure, nil},
		{"Custom(S)", dyn.Struct(holdingNode{}), bt.Running, []string{"0:start"}},
		{"Custom(S)", dyn.Struct(jammedCustom{}), bt.Failure, []string{"0:start", "0:failed"}},
	} {
		p, err := dyn.Registry[bt.NoWorld, *lab]{"S": c.value}.Load("t.bt", []byte("tree T(*lab) { "+c.body+" }"))
		check(t, err)
		l, tree := new(lab), dyn.NewTree(p)
		status, err := tree.Tick(bt.NoWorld{}, l, 0)
		if status != c.want || errors.Is(err, errJam) != (c.want == bt.Failure) || tree.Outline()[0].Holding != (c.want == bt.Running) {
			t.Errorf("%s: got %v, %v, want %v:\n%v", c.body, status, err, c.want, tree)
		}
		l.expect(t, c.calls...)
	}
}
