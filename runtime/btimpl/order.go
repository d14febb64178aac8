package btimpl

import "math"

// NoScore is the score of a branch that goes last.
func NoScore() float64 { return math.NaN() }

// AsWritten sets order to 0, 1, 2 and so on.
func AsWritten(order []uint8) {
	for k := range order {
		order[k] = uint8(k)
	}
}

// Rank orders branches from the highest score down, with ties as written and NaN last.
func Rank(order []uint8, scores []float64) {
	for k, score := range scores {
		at := k
		for ; at > 0 && outranks(score, scores[order[at-1]]); at-- {
			order[at] = order[at-1]
		}
		order[at] = uint8(k)
	}
}

func outranks(a, b float64) bool { return a > b || math.IsNaN(b) && !math.IsNaN(a) }

// Shuffle swaps place k with the place at or before it that roll picks.
func Shuffle(order []uint8, k uint8, roll float64) {
	other := 0
	if roll > 0 {
		other = int(min(roll*float64(k+1), float64(k)))
	}
	order[k], order[other] = order[other], order[k]
}
