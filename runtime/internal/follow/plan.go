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

// Apply puts a column into the plan's new order, with zero values for newcomers. It moves only what must move.
func (plan *Plan) Apply(column Column) {
	for _, s := range plan.Strays {
		if s.From != Newcomer {
			column.SetAside(s.From)
		}
	}
	column.Resize(max(column.Len(), plan.Len))
	// In these orders no stretch lands on one that has yet to move.
	for _, s := range plan.Stretches {
		if s.To < s.From {
			column.Move(s.To, s.From, s.Len)
		}
	}
	for _, s := range slices.Backward(plan.Stretches) {
		if s.To > s.From {
			column.Move(s.To, s.From, s.Len)
		}
	}
	for _, s := range slices.Backward(plan.Strays) {
		if s.From == Newcomer {
			column.Clear(s.To, 1)
		} else {
			column.TakeBack(s.To)
		}
	}
	column.Resize(plan.Len)
}
