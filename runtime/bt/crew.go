package bt

import (
	"runtime"
	"sync"
)

// minShare is the fewest agents that are worth starting a goroutine for.
const minShare = 64

// crew shares a tick out among goroutines. None of them outlives the tick.
type crew[W, A, S any] struct {
	size  int
	hands []*hand[W, A, S]
	busy  int // how many took part in the last tick
	done  sync.WaitGroup
}

// share is a part of a tick's agents: positions lo to hi or, if some, that part of positions.
type share struct {
	lo, hi    int
	positions []int
	some      bool
}

// tick ticks all and returns the leaves' errors. A leaf's panic reaches its caller once all have stopped.
func (c *crew[W, A, S]) tick(program Program[W, A, S], crowd Crowd[W, A, S], all share, observing bool) *errorLog {
	c.busy = max(1, min(c.size, all.hi/minShare))
	for len(c.hands) < c.busy {
		h := newHand(program)
		h.start = func() { h.tickAside(&c.done) } // made once, since a go statement with arguments allocates
		c.hands = append(c.hands, h)
	}
	hands := c.hands[:c.busy]
	for k, h := range hands {
		part := all
		part.lo, part.hi = all.hi/c.busy*k, all.hi/c.busy*(k+1)
		if k == c.busy-1 {
			part.hi = all.hi
		}
		h.prepare(crowd, part, observing)
	}
	if c.busy == 1 {
		hands[0].tick()
	} else {
		c.tickTogether(hands)
	}
	var errors *errorLog
	for _, h := range hands {
		errors = errors.merge(h.run.errors)
		h.run.errors, h.crowd = nil, Crowd[W, A, S]{}
	}
	return errors
}

func (c *crew[W, A, S]) tickTogether(hands []*hand[W, A, S]) {
	// The caller only waits: a goroutine started by one that runs on is slow to be taken by another core.
	c.done.Add(len(hands))
	for _, h := range hands {
		go h.start()
	}
	c.done.Wait()
	for _, h := range hands {
		switch {
		case h.panicked != nil:
			panic(h.panicked)
		case !h.returned:
			runtime.Goexit()
		}
	}
}

func (h *hand[W, A, S]) tickAside(done *sync.WaitGroup) {
	defer done.Done()
	defer func() { h.panicked = recover() }()
	h.returned = false
	h.tick()
	h.returned = true
}
