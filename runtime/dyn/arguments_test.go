package dyn_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

type (
	level uint8
	Spot  struct{ X, Y int }
)

// noting returns a leaf that notes its argument.
func noting[X any](x X) func(*lab, int) {
	return func(l *lab, i int) { l.note(i, fmt.Sprintf("%T %[1]v", x)) }
}

// fullNames adds values, types and leaves with arguments to labNames.
func fullNames() registry {
	names := labNames()
	for name, v := range (registry{
		"Reach": 2.0, "Three": 3, "Word": "woof", "Yes": true, "Recoil": 800 * time.Millisecond, "High": level(9), "Far": math.Inf(1),
		"home": &Spot{1, 2}, "geo.Mile": 1609, "nothing": nil,
		"level": reflect.TypeFor[level](), "Spot": dyn.Struct(Spot{Y: 5}),

		"number": noting[float64], "whole": noting[int], "text": noting[string], "flag": noting[bool], "length": noting[time.Duration],
		"rank": noting[level], "spot": noting[Spot], "visit": noting[*Spot], "anything": noting[any],
		"words": func(n int, words ...string) func(*lab, int) { return noting(fmt.Sprint(n, words)) },
		"say":   dyn.ActWithArg((*lab).note),
		"over":  dyn.WithArg(func(_ *lab, i, limit int) bool { return i > limit }),

		"Stroll": dyn.Fresh(func() Walk { return Walk{Steps: 4} }),
		"NewWalk": func(steps int) (dyn.Value, error) {
			if steps > 9 {
				return dyn.Value{}, errJam
			}
			return dyn.Struct(Walk{Steps: 8 / steps, hidden: true}), nil
		},
	}) {
		names[name] = v
	}
	return names
}

func TestArguments(t *testing.T) {
	const subtrees = `
subtree outer(n float64, d time.Duration) { @ inner(n / 2, d * 2) }
subtree inner(Reach float64, d time.Duration) { act(number(Reach + 1)), act(length(d)) }
subtree typed(l level, _ int, p *Spot) { act(rank(l + 1)), act(visit(p)) }
subtree doing(w Walk) { task(w) }`
	for body, want := range map[string]string{
		"act(number(1.5)), act(number(2))":             "float64 1.5, float64 2",
		"act(whole(0x10)), act(whole('a'))":            "int 16, int 97",
		"act(text(`a\\n`)), act(flag(false))":          `string a\n, bool false`,
		"act(length(1m30s)), act(length(0))":           "time.Duration 1m30s, time.Duration 0s",
		"act(whole(7 / 2)), act(number(7 / 2.0))":      "int 3, float64 3.5",
		"act(whole(1 << 70 >> 68)), act(whole(-(1)))":  "int 4, int -1",
		"act(whole(max(Three, len(Word))))":            "int 4",
		"act(number(Reach / 4)), act(number(Three))":   "float64 0.5, float64 3",
		`act(text(Word + "!")), act(flag(!Yes))`:       "string woof!, bool false",
		"act(length(Recoil + 2*time.Second))":          "time.Duration 2.8s",
		"act(length(time.Duration(Three) * Recoil))":   "time.Duration 2.4s",
		"act(rank(High - 1)), act(rank(level(2)))":     "dyn_test.level 8, dyn_test.level 2",
		"act(number(float64(High))), act(number(Far))": "float64 9, float64 +Inf",
		"act(say(Word))":                               "woof",
		"act(whole(g.Mile))":                           "int 1609",
		"act(visit(home)), act(visit(nil))":            "*dyn_test.Spot &{1 2}, *dyn_test.Spot <nil>",
		"act(spot(Spot{X: 1})), act(spot(Spot{3, 4}))": "dyn_test.Spot {1 5}, dyn_test.Spot {3 4}",
		"act(anything(home)), act(anything(nil))":      "*dyn_test.Spot &{1 2}, <nil> <nil>",
		"act(anything(2)), act(anything(Reach))":       "int 2, float64 2",
		"act(anything(High)), act(anything(2s))":       "dyn_test.level 9, time.Duration 2s",
		`act(words(1)), act(words(2, "a", Word))`:      "string 1 [], string 2 [a woof]",
		"cond(over(-1) && Yes), act(ping())":           "ping",
		"@ outer(Three, 1s)":                           "float64 2.5, time.Duration 2s",
		"@ typed(High, 0, home)":                       "dyn_test.level 10, *dyn_test.Spot &{1 2}",
		"@ doing(Walk{Steps: 5})":                      "start{5 0s false}",
		"task(Walk{Pace: 2ms})":                        "start{2 2ms false}",
		"task(Stroll)":                                 "start{4 0s false}",
		"task(NewWalk(Three - 1))":                     "start{4 0s true}",
	} {
		t.Run(body, func(t *testing.T) {
			p, err := fullNames().Load("t.bt", []byte("import g \"example.com/geo\"\n"+file(body)+subtrees))
			check(t, err)
			l, tree := new(lab), dyn.NewTree(p)
			_, err = tree.Tick(l, 0, 0)
			check(t, err)
			l.expect(t, strings.Split("0:"+strings.ReplaceAll(want, ", ", ", 0:"), ", ")...)
		})
	}
}

func TestConstantLengths(t *testing.T) {
	for length, want := range map[string]time.Duration{
		"5": 5 * time.Second, "0.1": 100 * time.Millisecond, "Reach": 2 * time.Second,
		"Recoil / 2": 400 * time.Millisecond, "1h": time.Hour, "Three * time.Minute": 3 * time.Minute,
	} {
		p, err := fullNames().Load("t.bt", []byte(file("Wait("+length+")")))
		check(t, err)
		tree := dyn.NewTree(p)
		for _, now := range []time.Duration{0, want - 1, want} {
			if status, err := tree.Tick(nil, 0, now); (status == bt.Success) != (now == want) || err != nil {
				t.Errorf("Wait(%s) at %v: got %v, %v", length, now, status, err)
			}
		}
	}
}

func TestEachRunAndEachAgentHasItsOwnStruct(t *testing.T) {
	l, b := new(lab), dyn.NewBatch(load(t, "task(Walk{Steps: 1}), task(Walk)"))
	check(t, b.Tick(l, 2, 0))
	l.expect(t, "0:start{1 0s false}", "0:succeeded", "0:start{2 0s false}", "1:start{1 0s false}", "1:succeeded", "1:start{2 0s false}")
}
