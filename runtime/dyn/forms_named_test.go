package dyn_test

import (
	"math"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

type (
	alert   bool
	volley  uint16
	seconds float32
	species uint8
)

func TestResultsOfAnyTypeKeepTheirValues(t *testing.T) {
	const counted = "Repeat(f) => { act(shoot) }"
	for name, c := range map[string]struct {
		body  string
		leaf  any
		shots int // by agents 0 and 1, in two seconds
	}{
		"a uint16 count":      {counted, func(int) uint16 { return 300 }, 600},
		"a named count":       {counted, func(i int) (volley, error) { return volley(i + 2), nil }, 5},
		"an int8 count":       {counted, func(int) int8 { return 3 }, 6},
		"a named bool":        {"cond(f), act(shoot)", func(i int) alert { return i == 1 }, 1},
		"named bools":         {"cond(f), act(shoot)", func(_ []int, out []alert) { out[0] = true }, 1},
		"no world, written":   {"act(f), act(shoot)", func(bt.NoWorld, []int) {}, 2},
		"named seconds":       {"Wait(f), act(shoot)", func(i int) seconds { return 1.5 + seconds(i) }, 1},
		"the largest uint64":  {"Wait(f), act(shoot)", func(i int) uint64 { return math.MaxUint64 * uint64(i) }, 1},
		"a kind of named int": {`cond(is_kind("b")), act(shoot)`, func(i int) species { return species(i) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			shots := 0
			names := dyn.Registry[bt.NoWorld, int]{"f": c.leaf, "shoot": func(int) { shots++ }}
			p, err := names.Load("t.bt", []byte("kinds K(f) { a, b }\ntree T(int) { "+c.body+" }"))
			check(t, err)
			b := dyn.NewBatch(p)
			check(t, b.Tick(bt.NoWorld{}, 2, 0))
			check(t, b.Tick(bt.NoWorld{}, 2, 2*time.Second))
			if shots != c.shots {
				t.Errorf("%d shots, want %d", shots, c.shots)
			}
		})
	}
}

func TestALeafWithANamedResultIsCalledWithoutAllocating(t *testing.T) {
	leaf := dyn.Untyped{Form: func(int) alert { return true }}
	p, err := dyn.BuildRestarting("T", dyn.Repeat(func(int) uint16 { return 2 }, dyn.Cond[bt.NoWorld, int](leaf)))
	check(t, err)
	b := dyn.NewBatch(p)
	if n := testing.AllocsPerRun(10, func() { check(t, b.Tick(bt.NoWorld{}, 100, 0)) }); n != 0 {
		t.Errorf("a tick made %v allocations", n)
	}
}
