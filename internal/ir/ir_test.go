package ir

import (
	"reflect"
	"testing"
)

var (
	x     = &Var{Name: "x"}
	y     = &Var{Name: "y"}
	array = &Var{Name: "array", Len: 2}
)

func TestNegate(t *testing.T) {
	both := Binary{x, And, y}
	for _, pair := range [][2]Expr{
		{Bool(true), Bool(false)},
		{x, Not{x}},
		{both, Not{both}},
		{Binary{x, Equal, y}, Binary{x, NotEqual, y}},
		{Binary{x, Less, y}, Binary{x, NotLess, y}},
		{Binary{x, Greater, y}, Binary{x, NotMore, y}},
	} {
		for k, condition := range pair {
			if got, want := Negate(condition), pair[1-k]; got != want {
				t.Errorf("Negate(%v) = %v, want %v", condition, got, want)
			}
		}
	}
}

func TestInspectReachesEveryVariable(t *testing.T) {
	for _, c := range []struct {
		expr Expr
		want []*Var
	}{
		{nil, nil},
		{Not{Binary{y, Less, x}}, []*Var{y, x}},
		{Index{array, x}, []*Var{array, x}},
		{Within{At: x}, []*Var{x}},
		{Eval{Extra: Apply{NewTask, []Expr{Now, x, y}}}, []*Var{x, y}},
		{Test{&Predicate{X: x}}, nil},
		{Callback{&Proc{Params: []*Var{x}}}, nil},
	} {
		var got []*Var
		Inspect(c.expr, func(inner Expr) {
			if v, ok := inner.(*Var); ok {
				got = append(got, v)
			}
		})
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("in %#v it found %v, want %v", c.expr, got, c.want)
		}
	}
}

func TestReadsLeavesOutWhatIsOnlyWritten(t *testing.T) {
	inner, leaf := []Stmt{Run{array}}, Eval{Extra: x}
	for _, c := range []struct {
		stmt Stmt
		want []Expr
	}{
		{Set{x, y}, []Expr{y}},
		{Set{Index{array, x}, y}, []Expr{Index{array, x}, y}},
		{Switch{[]Case{{x, inner}, {y, inner}}, inner}, []Expr{x, y}},
		{Loop{x, inner}, []Expr{x}},
		{Run{leaf}, []Expr{leaf}},
		{Call{Eval: leaf, Dst: y, OnError: inner}, []Expr{leaf}},
		{Do{&Proc{Body: inner}}, nil},
	} {
		if got := Reads(c.stmt); !reflect.DeepEqual(got, c.want) {
			t.Errorf("Reads(%#v) = %v, want %v", c.stmt, got, c.want)
		}
	}
}

func TestWalkEntersBlocksButNoProcedure(t *testing.T) {
	say := func(text Comment) []Stmt { return []Stmt{text} }
	var got Comment
	Walk([]Stmt{
		Switch{[]Case{{x, say("a")}, {y, []Stmt{Loop{x, say("b")}}}}, say("c")},
		Do{&Proc{Body: say("!")}},
		Steps{Steps: [][]Stmt{say("d"), say("e")}},
		Call{OnError: say("f")},
	}, func(s Stmt) {
		text, _ := s.(Comment)
		got += text
	})
	if got != "abcdef" {
		t.Errorf("it visited %q", got)
	}
}
