package bt

import "slices"

// Queue holds the positions of the agents that wait for a batch leaf. It is for generated code.
type Queue struct{ positions []int }

// Add adds an agent.
func (q *Queue) Add(position int) { q.positions = append(q.positions, position) }

// AddAll adds several.
func (q *Queue) AddAll(positions []int) { q.positions = append(q.positions, positions...) }

// Take empties the queue and returns what it held, which later additions overwrite from the start.
func (q *Queue) Take() []int {
	positions := q.positions
	q.positions = positions[:0]
	return positions
}

// splitStride bounds the room that Split needs in a queue beyond what it adds.
const splitStride = 512

// Split adds each agent to one of two queues, without a branch to mispredict. It is for generated code.
func Split[B ~bool](positions []int, passes []B, passed, failed *Queue) {
	for len(positions) > 0 {
		n := min(len(positions), splitStride)
		yes, no := slices.Grow(passed.positions, n), slices.Grow(failed.positions, n)
		k := split(positions[:n], passes[:n], yes[len(yes):len(yes)+n], no[len(no):len(no)+n])
		passed.positions, failed.positions = yes[:len(yes)+k], no[:len(no)+n-k]
		positions, passes = positions[n:], passes[n:]
	}
}

func split[B ~bool](positions []int, passes []B, yes, no []int) (passed int) {
	passes = passes[:len(positions)]
	for k, i := range positions {
		yes[passed], no[k-passed] = i, i
		passed += Bit(bool(passes[k]))
	}
	return passed
}
