package engine

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// This file takes lists of agents along routes that have several legs.

// followers are agents that have all come along a route as far as a leg.
type followers struct {
	route     *Route
	leg       *Leg       // nil at the route's end
	positions []int      // in order, until a batch leaf has taken some off the route
	next      *followers // in their queue
}

// linkLegs tells each of a route's legs which is the next.
func linkLegs(legs []Leg) {
	for k := 1; k < len(legs); k++ {
		legs[k-1].next = &legs[k]
	}
}

func (c *Chunk) followLists() {
	for _, list := range c.sorter.lists {
		if route := &c.routes[list.group]; route.Place == 0 {
			c.loop(route.Loop, list.positions)
		} else {
			c.followers = append(c.followers, followers{route: route, positions: list.positions})
			f := &c.followers[len(c.followers)-1] // only ever reached by this pointer, so the slice may move
			if len(route.Legs) > 0 {
				f.leg = &route.Legs[0]
			}
			c.follow(f)
		}
	}
}

// loop runs a loop for each of a list. Those that it resumes are then in c.left.
func (c *Chunk) loop(loop func(*Chunk), positions []int) {
	for c.List, c.left, c.Slot = positions, c.left[:0], len(c.slots); !c.try(loop); {
		c.List = c.List[slices.Index(c.List, c.Position)+1:]
	}
}

// follow takes agents along their route, to its end or to the next batch leaf.
func (c *Chunk) follow(f *followers) {
	for ; f.leg != nil && len(f.positions) > 0; f.leg = f.leg.next {
		if c.tally != nil {
			c.tally.addAll(f.leg.Counts, f.positions)
		}
		if f.leg.Loop != nil {
			if c.loop(f.leg.Loop, f.positions); f.leg.Wait == 0 && f.leg.next == nil {
				f.positions = f.positions[len(c.left):] // only their number is still needed
			} else if len(c.left) > 0 {
				f.positions = without(f.positions, c.left)
			}
		}
		if f.leg.Wait != 0 && len(f.positions) > 0 {
			c.enqueueList(f)
			return
		}
	}
	if c.tally != nil {
		c.tally.addRunning(f.route.Running, len(f.positions))
	}
}

// without removes some positions from a list, which has them in the same order. The rest
// keep their order, which would otherwise depend on whether sleepers have been ticked.
//
//go:noinline
func without(list, gone []int) []int {
	kept, rest := 0, list
	for _, i := range gone {
		k := slices.Index(rest, i)
		kept += copy(list[kept:], rest[:k])
		rest = rest[k+1:]
	}
	return list[:kept+copy(list[kept:], rest)]
}

// followAfterLeaf takes the followers of the current call further, but for those whose answers lead off their routes.
func (c *Chunk) followAfterLeaf(f *followers) {
	for from := 0; f != nil; {
		leg, next, n := f.leg, f.next, len(f.positions)
		if c.prefetches {
			c.prefetchList(f.positions)
		}
		if c.split(f, from); len(f.positions) < n && leg.locals != nil {
			c.locals.Fill(len(c.slots)-n+len(f.positions), n-len(f.positions), leg.locals)
		}
		f.leg = leg.next
		c.follow(f)
		f, from = next, from+n
	}
}

// eachByte, times an answer, is eight of it.
const eachByte = 0x0101010101010101

// split takes out the followers whose answer is not the one that their route needs, and lists them to be resumed.
// Their answers begin at an index. The last of the list takes the place of each, so those who stay cost next to nothing.
func (c *Chunk) split(f *followers, from int) {
	n, wanted := len(f.positions), uint64(f.leg.Want)*eachByte
	answers := unsafe.Pointer(&c.answers[from])
	at := (n - 1) &^ 7
	differs := (eightAt(answers, at) ^ wanted) & (math.MaxUint64 >> (-n * 8 & 63))
	for {
		for differs == 0 {
			if at -= 8; at < 0 {
				return
			}
			differs = eightAt(answers, at) ^ wanted
		}
		shift := uint(bits.Len64(differs)-1) & 56
		differs &= 1<<shift - 1
		k, last, listed := at+int(shift/8), len(f.positions)-1, len(c.resuming)
		c.resuming = c.resuming[:listed+1]
		c.resuming[listed], c.answers[c.onRoutes+listed] = c.takeSlot(f.positions[k]), c.answers[from+k]
		f.positions[k] = f.positions[last]
		f.positions = f.positions[:last]
	}
}

// eightAt returns the answers from the kth on. A chunk has room for eight more than any call has.
func eightAt(answers unsafe.Pointer, k int) uint64 {
	return binary.LittleEndian.Uint64((*[8]uint8)(unsafe.Add(answers, k))[:])
}
