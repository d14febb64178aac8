package interp

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// sieve asks agents of the current cohort in turn, until one does not give the expected answer,
// and returns how many did. Neighbours mostly agree, and a loop that stores nothing is the fastest.
type sieve[W, A any] func(f *frame[W, A], agents []lane, expected bool) int

// filter returns a filter that passes the agents whose answer is want, and splits the cohorts that disagree.
func (ask sieve[W, A]) filter(want bool) filter[W, A] {
	return func(f *frame[W, A], list []lane) int {
		passed, failed := 0, 0
		for rest := list; len(rest) > 0; {
			cohort := f.next(&rest)
			yes, no := passed, failed
			for answer, asked := false, 0; len(cohort) > 0; answer, asked = !answer, 1 {
				n := asked + ask(f, cohort[asked:], answer)
				if answer == want {
					passed += copy(list[passed:], cohort[:n])
				} else {
					failed += copy(f.spare[failed:], cohort[:n])
				}
				cohort = cohort[n:]
			}
			f.part(list[yes:passed])
			f.part(f.spare[no:failed])
		}
		f.rejoin(list, passed)
		return passed
	}
}

func scalarSieve[W, A any](test scalar[W, A]) sieve[W, A] {
	return func(f *frame[W, A], agents []lane, expected bool) int {
		for k, l := range agents {
			if (test(f, l) != 0) != expected {
				return k
			}
		}
		return len(agents)
	}
}

func leafSieve[W, A any](test func(W, A) bool) sieve[W, A] {
	return func(f *frame[W, A], agents []lane, expected bool) int {
		w, byLane, rest := f.world, f.agents, agents
		// Each call spills the loop's variables. Four at a time pay for that once.
		for ; len(rest) >= 4; rest = rest[4:] {
			switch a, b, c, d := byLane[rest[0]], byLane[rest[1]], byLane[rest[2]], byLane[rest[3]]; !expected {
			case test(w, a):
				return len(agents) - len(rest)
			case test(w, b):
				return len(agents) - len(rest) + 1
			case test(w, c):
				return len(agents) - len(rest) + 2
			case test(w, d):
				return len(agents) - len(rest) + 3
			}
		}
		for len(rest) > 0 && test(w, byLane[rest[0]]) == expected {
			rest = rest[1:]
		}
		return len(agents) - len(rest)
	}
}

// endSieve ticks a task and asks whether it has ended. If so, its status is the agent's value.
func endSieve[W, A any](tick func(W, A) bt.Status) sieve[W, A] {
	return func(f *frame[W, A], agents []lane, expected bool) int {
		w, byLane := f.world, f.agents
		for k, l := range agents {
			status := tick(w, byLane[l])
			if status != bt.Running {
				f.values[agents[k]] = Word(status)
			}
			if (status != bt.Running) != expected {
				return k
			}
		}
		return len(agents)
	}
}

// deadlineSieve asks whether one of a state's times is still to come.
func deadlineSieve[W, A any](index int) sieve[W, A] {
	return func(f *frame[W, A], agents []lane, expected bool) int {
		return f.waiting(agents, index, f.now, expected)
	}
}

func (w *whereabouts) waiting(agents []lane, index int, now time.Duration, expected bool) int {
	for k, l := range agents {
		if (now < w.state(l).time(index).Get()) != expected {
			return k
		}
	}
	return len(agents)
}

// valueSieve asks whether an agent's value is this one.
func valueSieve[W, A any](value Word) sieve[W, A] {
	return scalarSieve(func(f *frame[W, A], l lane) Word { return BoolWord(f.values[l] == value) })
}
