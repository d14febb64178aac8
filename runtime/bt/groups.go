package bt

import "math/bits"

// Groups deals agents into lists by the place where each rests. It is for generated code.
//
// Agents that rest in one place mostly take the same path through the tree. Ticking them one after
// another lets the processor predict its branches, which are otherwise most of a tick's cost.
type Groups struct {
	positions []int    // a list of the same room for each place that has one
	starts    []uint32 // by place
	ends      []uint32
	places    []int  // those that have a list
	mask      uint32 // the room of a list, less one
	full      int    // the place whose list the last Add filled
}

const (
	// All lists together have about listsRoom positions, so that they stay in cache.
	listsRoom, minListRoom, maxListRoom = 1 << 15, 16, 1 << 9
	// Each block of agents is finished before the next, for the same reason.
	blockPerList, minBlock, maxBlock = 1 << 7, 1 << 11, 1 << 15
)

// Add puts an agent on the list of its place, and reports whether that list is now full.
func (g *Groups) Add(place, position int) bool {
	end := g.ends[place]
	g.ends[place] = end + 1
	g.positions[end] = position
	if end&g.mask != g.mask {
		return false
	}
	g.full = place
	return true
}

// prepare makes the lists, no longer than n agents need.
func (g *Groups) prepare(shape *Shape, n int) {
	if g.starts == nil {
		g.starts, g.ends = make([]uint32, len(shape.Nodes)), make([]uint32, len(shape.Nodes))
		for place := len(shape.Nodes) - 1; place >= 0; place-- {
			if node := shape.Nodes[place]; place == 0 || node.Flags&Rests != 0 && node.At == shape.Nodes[0].At {
				g.places = append(g.places, place)
			}
		}
	}
	// A list that has room for more than n never fills, so the order of ticks does not depend on n's past.
	room := min(maxListRoom, max(minListRoom, 1<<bits.Len(uint(listsRoom/len(g.places)/2))), 1<<bits.Len(uint(n)))
	if len(g.positions) >= room*len(g.places) {
		return
	}
	g.positions, g.mask = make([]int, room*len(g.places)), uint32(room-1)
	for k, place := range g.places {
		g.starts[place], g.ends[place] = uint32(k*room), uint32(k*room)
	}
}

func (g *Groups) block() int { return min(maxBlock, max(minBlock, blockPerList*len(g.places))) }

// take empties the list of a place, and returns what it held.
func (g *Groups) take(place int) []int {
	list := g.positions[g.starts[place]:g.ends[place]]
	g.ends[place] = g.starts[place]
	return list
}
