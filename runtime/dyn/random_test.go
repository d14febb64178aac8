package dyn_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/btgen/btgen/runtime/dyn"
)

var expressions = flag.Int("expressions", 3000, "how many random expressions to load")

// In these, each ? stands for an expression.
var (
	expressionForms = strings.Split("? + ?;? / ?;? << ?;? == ?;? < ?;? && ?;? != nil;!?;-?;*?;& ?;(?);?();?(?);?(?, ?);?[?];?.X;?.Name;?.Posts;?.Chief;"+
		"?.String();?.Greeting(?);len(?);min(?, ?);int(?);any(?);level(?);show(?);each(?, ?);count(?, ?);Walk{Steps: ?};Place{?, ?};[]any{?};[]Place{{X: ?}}", ";")
	nodeForms = strings.Split("cond(?);act(?);act(show(?));task(?);task(idle, halt: ?);Wait(?);Custom(?);State(?) => { Fail };y := ?, act(show(y));"+
		"ForEach(y := ?) => { act(show(y)) };Select => { when(y := ?) => act(show(y)) };Random(?) => { weight(?) => Fail, Fail };"+
		"Select => { when(true, times: ?, force: ?) => Fail };@ doubt(?);@ minus(?)", ";")
)

// Mutating bytes seldom gives an expression that parses, so the fuzzer hardly gets as far as their types.
func TestNoExpressionPanics(t *testing.T) {
	names, r := valueNames().Trusted(), rand.New(rand.NewPCG(1, 2))
	names["nilLeaf"], names["nilArg"], names["noStruct"] = (func(*lab, int) int)(nil), dyn.WithArg[*lab, int, int, bool](nil), dyn.Value{}
	atoms := slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(name string) bool { return strings.ContainsAny(name, "<.") })
	atoms = append(atoms, "x", "w", "i", "0", "2", "1.5", `"a"`, "true", "nil", "len", "int", "time", "time.Second", "id", "name", "camp", "1i")
	var fill func(form string, depth int) string
	fill = func(form string, depth int) string {
		for strings.Contains(form, "?") {
			part := atoms[r.IntN(len(atoms))]
			if depth > 0 && r.IntN(3) > 0 {
				part = fill(expressionForms[r.IntN(len(expressionForms))], depth-1)
			}
			form = strings.Replace(form, "?", part, 1)
		}
		return form
	}
	loaded := 0
	for range *expressions {
		body := "x := foe, " + fill(nodeForms[r.IntN(len(nodeForms))], r.IntN(3))
		ran, err := loadAndTick(names, body)
		if err != nil && strings.Contains(err.Error(), "goroutine") {
			t.Errorf("%s: %v", body, err)
		}
		if ran {
			loaded++
		}
	}
	if loaded < *expressions/20 {
		t.Errorf("only %d of %d loaded", loaded, *expressions)
	}
}

// loadAndTick returns any panic as an error with its stack, as a tick does.
func loadAndTick(names registry, body string) (loaded bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v\n%s", cause, debug.Stack())
		}
	}()
	p, err := names.Load("t.bt", valueFile(body))
	if err != nil {
		return false, err
	}
	l, batch := new(lab), dyn.NewBatch(p)
	err = batch.Tick(l, 3, 0)
	batch.Cancel(l, 1)
	return true, err
}
