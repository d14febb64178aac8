package dyn_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// Those who go on with work pass a batch leaf, then a leaf for one agent, and then a batch leaf again.
const shiftText = `tree Shift(*shift, int) restarts {
    ReactiveFallback => {
        ReactiveSequence => { cond(hungry), task(eat) },
        ReactiveSequence => { cond(tired), task(rest) },
        task(work),
    }
}`

// shift notes the calls of the current tick.
type shift struct {
	tick  int
	order []int
	calls []string // by agent
	fatal int      // the agent for which tired panics, or -1
}

func (s *shift) call(leaf byte, i int) (rare bool) {
	s.order, s.calls[i] = append(s.order, i), s.calls[i]+string(leaf)
	return rand.NewPCG(uint64(i), uint64(s.tick)<<8|uint64(leaf)).Uint64()%8 == 0
}

func shiftProgram(t *testing.T) *dyn.Program[*shift, int] {
	task := func(leaf byte) func(*shift, []int, []bt.Status) {
		return func(s *shift, agents []int, out []bt.Status) {
			for k, i := range agents {
				if out[k] = bt.Running; s.call(leaf, i) {
					out[k] = bt.Success
				}
			}
		}
	}
	p, err := dyn.Registry[*shift, int]{
		"hungry": func(s *shift, agents []int, out []bool) {
			for k, i := range agents {
				out[k] = s.call('h', i)
			}
		},
		"tired": func(s *shift, i int) bool {
			if i == s.fatal {
				panic("exhausted")
			}
			return s.call('t', i)
		},
		"eat": task('e'), "rest": task('r'), "work": task('w'),
	}.Load("shift.bt", []byte(shiftText))
	check(t, err)
	return p
}

func newShift(n, tick int) *shift { return &shift{tick: tick, calls: make([]string, n), fatal: -1} }

func TestListsOfAnyLengthGiveEachAgentItsOwnAnswers(t *testing.T) {
	p := shiftProgram(t)
	for _, n := range []int{1, 7, 8, 9, 16, 17, 64, 65, 2500} {
		b, trees := dyn.NewBatch(p), make([]dyn.Tree[*shift, int], n)
		for i := range trees {
			trees[i] = dyn.NewTree(p)
		}
		for tick := range 12 {
			together, alone := newShift(n, tick), newShift(n, tick)
			check(t, b.Tick(together, n, time.Duration(tick)))
			for i := range trees {
				_, err := trees[i].Tick(alone, i, time.Duration(tick))
				if check(t, err); together.calls[i] != alone.calls[i] {
					t.Fatalf("tick %d, agent %d of %d: the calls are %q, and alone %q", tick, i, n, together.calls[i], alone.calls[i])
				}
			}
		}
	}
}

func TestAgentsAreExplainedInListsThatAreOutOfOrder(t *testing.T) {
	const n = 2500
	p := shiftProgram(t)
	plain, explained, alone := dyn.NewBatch(p), dyn.NewBatch(p), map[int]*dyn.Tree[*shift, int]{}
	explained.Spawn(n)
	for i := 1500; i < 2048; i += 7 { // none of the first thousand, and some at the end of their lists
		alone[i] = new(dyn.NewTree(p))
		alone[i].Explain(true)
		explained.Explain(i, true)
	}
	for tick := range 8 {
		want, got, now := newShift(n, tick), newShift(n, tick), time.Duration(tick)
		check(t, plain.Tick(want, n, now))
		if check(t, explained.Tick(got, n, now)); !slices.Equal(got.order, want.order) {
			t.Fatalf("explaining has changed the order of tick %d", tick)
		}
		for i, tree := range alone {
			_, err := tree.Tick(got, i, now)
			if check(t, err); fmt.Sprint(explained.Why(i)) != fmt.Sprint(tree.Why()) {
				t.Fatalf("tick %d, agent %d:\n%v\nand alone:\n%v", tick, i, explained.Why(i), tree.Why())
			}
		}
	}
}

func TestAPanicInAListThatIsOutOfOrderCostsOneAgent(t *testing.T) {
	const n = 60
	p := shiftProgram(t)
	for fatal := range n {
		sound, hit := dyn.NewBatch(p), dyn.NewBatch(p)
		check(t, sound.Tick(newShift(n, 0), n, 0))
		check(t, hit.Tick(newShift(n, 0), n, 0))
		want, got := newShift(n, 1), newShift(n, 1)
		check(t, sound.Tick(want, n, 1))
		func() {
			defer func() { _ = recover() }()
			got.fatal = fatal
			check(t, hit.Tick(got, n, 1))
		}()
		asked := want.calls[fatal] != "he"
		if asked {
			want.calls[fatal] = "h"
		}
		if hit.Broken(fatal) != asked || !slices.Equal(got.calls, want.calls) {
			t.Fatalf("agent %d, broken %v: the calls are\n%q, want\n%q", fatal, hit.Broken(fatal), got.calls, want.calls)
		}
	}
}
