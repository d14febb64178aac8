package engine

import "slices"

// This file takes lists of agents along routes that have several legs.

func (c *Chunk) followLists() {
	for _, list := range c.sorter.lists {
		if route := &c.routes[list.group]; route.Place != 0 {
			c.follow(followers{route: route, positions: list.positions})
		} else {
			c.loop(route.Loop, list.positions)
		}
	}
}

// loop runs a loop for each of a list, which is in order. Those that it resumes are then in c.left.
func (c *Chunk) loop(loop func(*Chunk), positions []int) {
	for c.List, c.left = positions, c.left[:0]; !c.try(loop); {
		k, _ := slices.BinarySearch(c.List, c.Position)
		c.List = c.List[k+1:]
	}
}

// followers are agents that have all come along a route as far as a leg.
type followers struct {
	route     *Route
	leg       int
	positions []int // in order
}

// follow takes agents along their route, to its end or to the next batch leaf.
func (c *Chunk) follow(f followers) {
	for legs := f.route.Legs; f.leg < len(legs) && len(f.positions) > 0; f.leg++ {
		leg := &legs[f.leg]
		if c.tally != nil {
			c.tally.addAll(leg.Counts, f.positions)
		}
		if leg.Loop != nil {
			if c.loop(leg.Loop, f.positions); leg.Wait == 0 && f.leg == len(legs)-1 {
				f.positions = f.positions[len(c.left):] // only their number is still needed
			} else {
				f.positions = without(f.positions, c.left)
			}
		}
		if leg.Wait != 0 && len(f.positions) > 0 {
			c.enqueueAll(f, leg.Wait)
			return
		}
	}
	if c.tally != nil {
		c.tally.addRunning(f.route.Running, len(f.positions))
	}
}

// without removes some positions from a list. Both are in order.
func without(list, gone []int) []int {
	kept, rest := 0, list
	for _, i := range gone {
		k, _ := slices.BinarySearch(rest, i)
		kept += copy(list[kept:], rest[:k])
		rest = rest[k+1:]
	}
	if kept+len(rest) == len(list) {
		return list
	}
	return list[:kept+copy(list[kept:], rest)]
}
