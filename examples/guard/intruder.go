package main

import "cmp"

// The yard is one row of cells, with crates to hide behind.
const yard = "........................#.......#......."

// A move is a step of the intruder's plan: go somewhere, and stay for some ticks.
type move struct{ x, stay int }

type intruder struct {
	x, health int
	plan      []move
}

func (in *intruder) present() bool { return in.health > 0 && in.x < len(yard) }
func (in *intruder) visible() bool { return in.present() && yard[in.x] != '#' }

func (in *intruder) step() {
	if len(in.plan) == 0 {
		return
	}
	next := &in.plan[0]
	if in.x != next.x {
		in.x += cmp.Compare(next.x, in.x)
	} else if next.stay--; next.stay <= 0 {
		in.plan = in.plan[1:]
	}
}
