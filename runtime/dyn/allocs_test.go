package dyn_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// ticksOf starts a tree of each program, and returns functions that tick them for agent 5.
func ticksOf(withWorld *dyn.Program[*lab, int], without *dyn.Program[bt.NoWorld, int]) []func() (bt.Status, error) {
	one, other := dyn.NewTree(withWorld), dyn.NewTree(without)
	return []func() (bt.Status, error){
		func() (bt.Status, error) { return one.Tick(nil, 5, 0) },
		func() (bt.Status, error) { return other.Tick(bt.NoWorld{}, 5, 0) },
	}
}

// roundTrip has leaves in each usual form hand a value on, with and without a world.
func roundTrip[T any](t *testing.T, want T) {
	const body = `restarts { a := plain, b := optional, c := fallible, act(take(a)), cond(test(b) && rate(c) > 1), task(timed(a)),
		other := find(a), act(try(b)), cond(check(c) && other == 6) }`
	var got [7]T
	withWorld, err := registry{
		"plain":    func(*lab, int) T { return want },
		"optional": func(*lab, int) (T, bool) { return want, true },
		"fallible": func(*lab, int) (T, error) { return want, nil },
		"take":     func(_ *lab, _ int, x T) { got[0] = x },
		"test":     func(_ *lab, i int, x T) bool { got[1] = x; return i == 5 },
		"rate":     func(_ *lab, _ int, x T) float64 { got[2] = x; return 1.5 },
		"timed":    func(_ *lab, _ int, t bt.Task, x T) bt.Status { got[3] = x; return bt.StatusOf(t.First()) },
		"find":     func(_ *lab, i int, x T) (int, bool) { got[4] = x; return i + 1, true },
		"try":      func(_ *lab, _ int, x T) error { got[5] = x; return nil },
		"check":    func(_ *lab, _ int, x T) (bool, error) { got[6] = x; return true, nil },
	}.Load("t.bt", []byte("tree T(*lab, int) "+body))
	check(t, err)
	without, err := dyn.Registry[bt.NoWorld, int]{
		"plain":    func(int) T { return want },
		"optional": func(i int) (T, bool) { return want, i == 5 },
		"fallible": func(int) (T, error) { return want, nil },
		"take":     func(_ int, x T) { got[0] = x },
		"test":     func(i int, x T) bool { got[1] = x; return i == 5 },
		"rate":     func(_ int, x T) float64 { got[2] = x; return 1.5 },
		"timed":    func(_ int, t bt.Task, x T) bt.Status { got[3] = x; return bt.StatusOf(t.First()) },
		"find":     func(i int, x T) (int, bool) { got[4] = x; return i + 1, true },
		"try":      func(_ int, x T) error { got[5] = x; return nil },
		"check":    func(_ int, x T) (bool, error) { got[6] = x; return true, nil },
	}.Load("t.bt", []byte("tree T(int) "+body))
	check(t, err)

	for _, tick := range ticksOf(withWorld, without) {
		got = [7]T{}
		if status, err := tick(); status != bt.Success || err != nil || !reflect.DeepEqual(got, [7]T{want, want, want, want, want, want, want}) {
			t.Errorf("%T: got %v, %v and %v, want %v", want, status, err, got, want)
		}
		expectNoAllocations(t, fmt.Sprintf("%T", want), func() { _, _ = tick() })
	}
}

func TestUsualValuesPassWithoutAllocating(t *testing.T) {
	roundTrip(t, true)
	roundTrip(t, level(200))
	roundTrip(t, int16(-300))
	roundTrip(t, uint32(1<<31))
	roundTrip(t, -time.Hour)
	roundTrip(t, float32(0.1))
	roundTrip(t, 0.1)
	roundTrip(t, "rex")
	roundTrip(t, &theCamp)
	roundTrip(t, theCamp.Posts)
	roundTrip(t, Spot{-1, 2})
	roundTrip(t, struct{ ID uint64 }{9})
	roundTrip(t, struct{ Index, Generation uint32 }{1, 2})
	roundTrip(t, struct{ X, Y float32 }{1, 2})
	roundTrip(t, struct{ X, Y, Z float32 }{1, 2, 3})
	roundTrip(t, struct{ X, Y float64 }{1, 2})
	roundTrip(t, struct{ X, Y, Z float64 }{1, 2, 3})
}

// passConstant gives a constant to a leaf in each role, with and without a world.
func passConstant[T any](t *testing.T, text string, want T) {
	body := strings.ReplaceAll("restarts { act(take(?)), cond(!test(?)), act(agree(?)), task(work(?)) }", "?", text)
	var got [4]T
	withWorld, err := registry{
		"take":  func(_ *lab, _ int, x T) { got[0] = x },
		"test":  func(_ *lab, i int, x T) bool { got[1] = x; return i != 5 },
		"agree": func(_ *lab, i int, x T) bool { got[2] = x; return i == 5 },
		"work":  func(_ *lab, i int, x T) bt.Status { got[3] = x; return bt.StatusOf(i == 5) },
	}.Load("t.bt", []byte("tree T(*lab, int) "+body))
	check(t, err)
	without, err := dyn.Registry[bt.NoWorld, int]{
		"take":  func(_ int, x T) { got[0] = x },
		"test":  func(i int, x T) bool { got[1] = x; return i != 5 },
		"agree": func(i int, x T) bool { got[2] = x; return i == 5 },
		"work":  func(i int, x T) bt.Status { got[3] = x; return bt.StatusOf(i == 5) },
	}.Load("t.bt", []byte("tree T(int) "+body))
	check(t, err)
	for _, tick := range ticksOf(withWorld, without) {
		for range 2 { // the first tick of a tree goes another way
			got = [4]T{}
			if status, err := tick(); status != bt.Success || err != nil || !reflect.DeepEqual(got, [4]T{want, want, want, want}) {
				t.Errorf("%T: got %v, %v and %v, want %v", want, status, err, got, want)
			}
		}
	}
}

func TestConstantsReachLeaves(t *testing.T) {
	passConstant(t, "true", true)
	passConstant(t, "200", level(200))
	passConstant(t, "-300", int16(-300))
	passConstant(t, "1 << 31", uint32(1<<31))
	passConstant(t, "2s", 2*time.Second)
	passConstant(t, "0.1", float32(0.1))
	passConstant(t, "0.1", 0.1)
	passConstant(t, `"rex"`, "rex")
	passConstant[any](t, "3", 3)
}

func TestALeafWithoutAResultDoesNotAllocateWhateverItTakes(t *testing.T) {
	var got string
	p, err := registry{"aim": func(_ *lab, _, _ int, _ float64, word string) { got = word }}.
		Load("t.bt", []byte(`tree T(*lab, int) restarts { act(aim(1, 2.5, "far")) }`))
	check(t, err)
	tree := dyn.NewTree(p)
	if _, err := tree.Tick(nil, 0, 0); err != nil || got != "far" {
		t.Errorf("got %q and %v", got, err)
	}
	expectNoAllocations(t, "a tree", func() { _, _ = tree.Tick(nil, 0, 0) })
}

func TestExpressionsDoNotAllocate(t *testing.T) {
	names := valueNames().Trusted()
	names["named"] = dyn.WithArg(func(_ *lab, _ int, c Camp) string { return c.Name })
	p, err := names.Load("t.bt", valueFile(`Forever => { Select => {
		when(x := foe, health < 0.3 && x/id > 1) => ForEach(p := posts) => {
			s := task(Walk{Steps: min(p.X, 2), Pace: 2 * pause}),
			cond(over(s.Steps - 1) && named(*w.Camp(i)) == "base"),
		},
	} }`))
	check(t, err)
	l, batch := &lab{quiet: true}, dyn.NewBatch(p)
	expectNoAllocations(t, "a batch", func() { check(t, batch.Tick(l, 100, 0)) })
}
