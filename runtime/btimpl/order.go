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

// WeightlessFirst puts the branches of weight 0 first and the others after them, all as written.
// It returns how many have weight 0.
func WeightlessFirst(order []uint8, weights []float64) (count uint8) {
	for k, weight := range weights {
		if order[k] = uint8(k); weight == 0 {
			moveForward(order[count : k+1])
			count++
		}
	}
	return count
}

// Draw moves the branch that roll picks, among those from place k on, to place k. The others stay as written.
func Draw(order []uint8, weights []float64, k uint8, roll float64) {
	left := order[k:]
	var total, sum float64
	for _, branch := range left {
		total += weights[branch]
	}
	if math.IsNaN(roll) {
		roll = 0
	}
	picked := 0
	for ; picked < len(left)-1; picked++ {
		if sum += weights[left[picked]]; sum > roll*total {
			break
		}
	}
	moveForward(left[:picked+1])
}

// moveForward moves the last element to the front.
func moveForward(list []uint8) {
	last := list[len(list)-1]
	copy(list[1:], list)
	list[0] = last
}
