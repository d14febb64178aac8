package follow

import "slices"

// Plan says how to get from one order to the next.
type Plan struct {
	Len int
	// Stretches are agents that stay together, and in the same order as the other stretches.
	Stretches []Stretch
	// Strays are at the other new positions.
	Strays []Stray
	Gone   []int // old positions, in ascending order
}

// Stretch is Len agents that go from one position on to another.
type Stretch struct{ From, To, Len int }

// Stray is one agent. From is Newcomer if it had no position.
type Stray struct{ From, To int }

// Newcomer is the From of an agent that is new.
const Newcomer = -1

// Apply puts a column into the plan's new order, with zero values for newcomers. It moves only
// what must move. spare is room that it keeps for the next call.
func Apply[T any](plan *Plan, column, spare *[]T) {
	values, aside := *column, (*spare)[:0]
	for _, s := range plan.Strays {
		if s.From != Newcomer {
			aside = append(aside, values[s.From])
		}
	}
	if more := plan.Len - len(values); more > 0 {
		values = slices.Grow(values, more)[:plan.Len]
	}
	// In these orders no stretch lands on one that has yet to move.
	for _, s := range plan.Stretches {
		if s.To < s.From {
			copy(values[s.To:s.To+s.Len], values[s.From:])
		}
	}
	for _, s := range slices.Backward(plan.Stretches) {
		if s.To > s.From {
			copy(values[s.To:s.To+s.Len], values[s.From:])
		}
	}
	next := 0
	for _, s := range plan.Strays {
		if s.From == Newcomer {
			values[s.To] = *new(T)
		} else {
			values[s.To] = aside[next]
			next++
		}
	}
	clear(aside) // these let the dead be collected
	clear(values[plan.Len:])
	*column, *spare = values[:plan.Len], aside
}
