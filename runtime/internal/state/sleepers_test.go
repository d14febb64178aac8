package state

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/internal/follow"
)

// However agents come, go and move, each keeps its bit, and no span's time is later than a deadline in it.
func TestSleepersMoveWithTheirAgents(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var (
		s        Sleepers
		tracker  follow.Tracker[int]
		agents   []int
		born     int
		deadline = map[int]time.Duration{} // of the sleepers
	)
	for round := range 400 {
		next := slices.Clone(agents)
		for range random.IntN(6) {
			at := random.IntN(len(next) + 1)
			next = slices.Delete(next, at, min(len(next), at+random.IntN(24)))
		}
		for range random.IntN(70) {
			born++
			next = slices.Insert(next, random.IntN(len(next)+1), born)
		}
		for k := random.IntN(4); k > 0 && len(next) > 0; k-- {
			i, j := random.IntN(len(next)), random.IntN(len(next))
			next[i], next[j] = next[j], next[i]
		}
		plan, err := tracker.Follow(agents, next)
		if err != nil {
			t.Fatal(err)
		}
		if agents = next; plan != nil {
			plan.Apply(&s)
		}
		for i, agent := range agents {
			if at, found := tracker.Find(agents, agent); at != i || !found {
				t.Fatalf("round %d: the agent at %d is found at %d", round, i, at)
			}
			until, asleep := deadline[agent]
			switch {
			case s.Has(i) != asleep:
				t.Fatalf("round %d: the agent at %d is asleep: %t, want %t", round, i, s.Has(i), asleep)
			case asleep && max(s.Spans[i/Span], s.Wide[i/Span/Span], s.Soonest) > until:
				t.Fatalf("round %d: the agent at %d would wake late", round, i)
			case !asleep && s.NextStirring(i/Block) != i/Block:
				t.Fatalf("round %d: ticks would pass over the agent at %d", round, i)
			case !asleep && random.IntN(2) == 0:
				deadline[agent] = time.Duration(random.IntN(1000))
				s.Sleep(i, deadline[agent])
			}
		}
		for block := range s.Asleep {
			if s.Asleep[block] == s.Agents(block) {
				s.Stirring[block/Block] &^= bitOf(block)
			}
		}
	}
}

func TestSleepersTakeLessThanAByteForEachAgent(t *testing.T) {
	var s Sleepers
	for n := 10_000; n < 300_000; n += 997 {
		if s.Resize(n); 8*(cap(s.Asleep)+cap(s.Unsure)+cap(s.Stirring)+cap(s.Spans)+cap(s.Wide)) > n {
			t.Fatalf("they take more for %d agents", n)
		}
	}
}
