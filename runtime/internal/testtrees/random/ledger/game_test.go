package ledger

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

var seeds = flag.Int("seeds", 12, "how many random games to play for each way of following agents")

// following is how a batch tells its agents apart.
type following string

const byValue, byID, byPosition following = "value", "id", "position"

func TestRandomCallsOnABatchDoWhatTheyDoOnSingleTrees(t *testing.T) {
	pointers, ints := newKit[*Agent](t, "*Agent"), newKit[int](t, "int")
	for seed := range *seeds {
		t.Run(fmt.Sprint("pointers by value ", seed), func(t *testing.T) { play(t, pointers, byValue, seed) })
		t.Run(fmt.Sprint("pointers by id ", seed), func(t *testing.T) { play(t, pointers, byID, seed) })
		t.Run(fmt.Sprint("ints by id ", seed), func(t *testing.T) { play(t, ints, byID, seed) })
		t.Run(fmt.Sprint("ints by position ", seed), func(t *testing.T) { play(t, ints, byPosition, seed) })
	}
}

// game is a batch, and for each of its agents a twin in another world that has a tree of its own.
type game[A comparable] struct {
	*testing.T
	*rand.Rand
	*kit[A]
	following following
	version   int
	batch     batch[A]
	spare     batch[A]  // for rollback
	trees     []tree[A] // by id
	world     World
	mirror    World // the twins'
	now       time.Duration
	audited   bool

	lost       map[int]int // by id, how many tokens migrations have said are lost
	lostOnLeft int         // the same, of agents that had left
	moves      []string
}

func play[A comparable](t *testing.T, k *kit[A], f following, seed int) {
	g := &game[A]{T: t, Rand: rand.New(rand.NewPCG(uint64(seed), 1)), kit: k, following: f, lost: map[int]int{}}
	defer func() {
		if t.Failed() {
			t.Logf("version %d, after %q", g.version, g.moves[max(0, len(g.moves)-12):])
		}
	}()
	g.version = g.anyVersion()
	g.batch = g.newBatch(g.version)
	g.populate([]int{3, 20, 70, 300}[seed%4])
	moves := g.allMoves()
	for range 100 {
		m := moves[g.IntN(len(moves))]
		g.moves = append(g.moves, m.name)
		m.do()
		g.compare()
	}
	g.moves = append(g.moves, "end")
	g.endEverything()
}

func (g *game[A]) anyVersion() int {
	if _, pointers := any(g.kit).(*kit[*Agent]); pointers && g.IntN(3) == 0 {
		return generated
	}
	return g.IntN(len(g.versions))
}

func (g *game[A]) check(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

// checkTick allows what the audit finds, since no signal follows the conditions here.
func (g *game[A]) checkTick(err error) {
	g.Helper()
	if !errors.Is(err, bt.ErrMissedSignal) {
		g.check(err)
	}
}

func (g *game[A]) size() int { return len(g.world.ByPosition) }

// agent returns what the leaves of a world are given for a position.
func (g *game[A]) agent(w *World, i int) A {
	if a, ok := any(w.ByPosition[i]).(A); ok {
		return a
	}
	return any(i).(A)
}

func (g *game[A]) tree(i int) tree[A] { return g.trees[g.world.ByPosition[i].ID] }

// arrange puts the agents with these ids in both worlds, in this order.
func (g *game[A]) arrange(ids []uint64) {
	for _, w := range []*World{&g.world, &g.mirror} {
		w.ByPosition = make([]*Agent, len(ids))
		for i, id := range ids {
			w.ByPosition[i] = w.ByID[id]
		}
	}
}

func (g *game[A]) ids() (ids []uint64) {
	for _, a := range g.world.ByPosition {
		ids = append(ids, uint64(a.ID))
	}
	return ids
}

// newcomer returns the id of a new agent, which has no position yet.
func (g *game[A]) newcomer() uint64 {
	id := len(g.trees)
	g.trees = append(g.trees, g.newTree(g.version))
	for _, w := range []*World{&g.world, &g.mirror} {
		w.ByID = append(w.ByID, &Agent{ID: id, Held: map[int]bool{}})
	}
	return uint64(id)
}

// survive runs f, and reports whether a fuse blew in it.
func (g *game[A]) survive(f func()) (blown bool) {
	defer func() {
		value := recover()
		if p, ok := value.(*bt.Panic); ok && errors.Is(p, ErrFuse) {
			blown = true
		} else if value != nil {
			panic(value)
		}
	}()
	f()
	return false
}

// both makes a call on the batch and on twins, and checks that either both panic or neither.
func (g *game[A]) both(onBatch func(), positions []int, onTwin func(i int)) (blown bool) {
	g.Helper()
	blown, want := g.survive(onBatch), false
	for _, i := range positions {
		want = g.survive(func() { onTwin(i) }) || want
	}
	if blown != want {
		g.Fatalf("the batch panicked: %v, and the twins: %v", blown, want)
	}
	return blown
}

func (g *game[A]) everyone() []int {
	all := make([]int, g.size())
	for i := range all {
		all[i] = i
	}
	return all
}

func (g *game[A]) compare() {
	g.Helper()
	if g.batch.Len() != g.size() {
		g.Fatalf("the batch has %d agents, want %d", g.batch.Len(), g.size())
	}
	for i, a := range g.world.ByPosition {
		twin, tree := g.mirror.ByPosition[i], g.tree(i)
		if !slices.Equal(a.Log, twin.Log) || len(a.Faults)+len(twin.Faults) > 0 {
			g.Fatalf("agent %d made the calls %q, and its twin %q; their faults are %q and %q", a.ID, a.Log, twin.Log, a.Faults, twin.Faults)
		}
		if g.batch.Outcome(i) != tree.Outcome() || g.batch.Broken(i) != tree.Broken() {
			g.Fatalf("agent %d has the outcome %v, and its twin %v", a.ID, g.batch.Outcome(i), tree.Outcome())
		}
		a.Log, twin.Log = a.Log[:0], twin.Log[:0]
	}
	for _, i := range g.few() {
		if got, want := g.batch.Trace(i), g.tree(i).String(); got != want {
			g.Fatalf("the agent at %d is in\n%s\nand its twin in\n%s", i, got, want)
		}
	}
}

// few returns up to five positions.
func (g *game[A]) few() []int { return g.Perm(g.size())[:min(g.size(), 1+g.IntN(5))] }

// endEverything cancels all agents, and checks that only those tokens are left that a migration has listed as lost.
func (g *game[A]) endEverything() {
	for i, a := range g.world.ByPosition {
		a.Fuse = 0
		g.batch.Cancel(&g.world, i)
	}
	g.sync()
	g.checkTick(tickBatch(g.batch, &g.world, nil, g.now))
	unlisted := 0
	for _, a := range g.world.ByID {
		if len(a.Faults) > 0 || len(a.Held) < g.lost[a.ID] {
			g.Fatalf("agent %d has the faults %q, and %d tokens of which %d were said to be lost", a.ID, a.Faults, len(a.Held), g.lost[a.ID])
		}
		unlisted += len(a.Held) - g.lost[a.ID]
	}
	if unlisted != g.lostOnLeft {
		g.Fatalf("%d tokens were never given back, of which %d were said to be lost", unlisted, g.lostOnLeft)
	}
}
