package bt

import "encoding/binary"

// hand ticks one share of a population, on one goroutine.
type hand[W, A, S any] struct {
	program Program[W, A, S]
	shape   *Shape
	run     Run
	crowd   Crowd[W, A, S]
	share   share

	lists lists
	awake []int

	start    func()
	returned bool
	panicked any
}

func newHand[W, A, S any](program Program[W, A, S]) *hand[W, A, S] {
	shape := program.Shape()
	return &hand[W, A, S]{program: program, shape: shape, run: Run{shape: shape, room: new(room)}}
}

func (h *hand[W, A, S]) prepare(crowd Crowd[W, A, S], part share, observing bool) {
	h.crowd, h.share = crowd, part
	h.crowd.Run, h.run.population = &h.run, len(crowd.States)
	switch {
	case !observing:
		h.run.tally = nil
	case h.run.tally == nil:
		h.run.tally = newTally(h.shape, h.shape.Wide || h.shape.Interpreted, false)
	default:
		h.run.tally.reset()
	}
}

func (h *hand[W, A, S]) tick() {
	lo, hi, asleep := h.share.lo, h.share.hi, false
	h.awake = h.awake[:0]
	switch {
	case h.share.some:
		h.awake = append(h.awake, h.share.positions[lo:hi]...)
		for _, i := range h.awake {
			if h.crowd.controls[i] != 0 && h.wakeRange(i, i+1) {
				asleep = true
			}
		}
	default:
		if h.lists.prepare(h.shape, hi-lo) {
			for hi-lo >= 4 {
				block := min(h.lists.block(), (hi-lo)&^3)
				h.deal(lo, lo+block)
				lo += block
			}
		}
		asleep = h.wakeRange(lo, hi)
		for i := lo; i < hi; i++ {
			h.awake = append(h.awake, i)
		}
	}
	h.tickAll(h.onlyAwake(h.awake, asleep))
}

// deal hands on each group as it fills, and then what is left of all.
func (h *hand[W, A, S]) deal(lo, hi int) {
	asleep := h.wakeRange(lo, hi)
	for lo < hi {
		added, cursors := h.program.Group(h.lists.groups, h.crowd.States[lo:hi], lo)
		lo += added
		for _, cursor := range cursors {
			if place, full := h.lists.full(cursor); full {
				h.handOn(place, asleep)
			}
		}
	}
	for _, place := range h.lists.places {
		h.handOn(place, asleep)
	}
}

// handOn ticks a group now or, since batch leaves need all agents at once, lines it up for later.
func (h *hand[W, A, S]) handOn(place int, someAsleep bool) {
	switch positions := h.onlyAwake(h.lists.take(place), someAsleep); {
	case h.shape.Wide:
		h.awake = append(h.awake, positions...)
	case len(positions) > 0:
		h.tickGroup(place, positions)
	}
}

func (h *hand[W, A, S]) tickAll(positions []int) {
	if len(positions) > 0 {
		h.program.TickAll(&h.crowd, positions)
	}
}

// wakeRange begins the tick of positions lo to hi, and reports whether any of them sits it out.
func (h *hand[W, A, S]) wakeRange(lo, hi int) bool {
	controls, restarts := h.crowd.controls[lo:hi], h.shape.Restarts
	var asleep uint64
	k := 0
	for ; k <= len(controls)-8; k += 8 {
		if eight := binary.LittleEndian.Uint64(controls[k : k+8]); eight != 0 {
			eight = wake(eight, restarts)
			binary.LittleEndian.PutUint64(controls[k:k+8], eight)
			asleep |= eight
		}
	}
	for ; k < len(controls); k++ {
		controls[k] = byte(wake(uint64(controls[k]), restarts))
		asleep |= uint64(controls[k])
	}
	return asleep != 0
}

// onlyAwake removes the agents that are paused or finished, for whom time only passes.
func (h *hand[W, A, S]) onlyAwake(positions []int, someAsleep bool) []int {
	if !someAsleep {
		return positions
	}
	clock, controls, n := h.shape.layout().clock, h.crowd.controls, 0
	for _, i := range positions {
		positions[n] = i
		n += Bit(controls[i] == 0)
		if clock >= 0 && controls[i] != 0 {
			h.program.Slot(&h.crowd.States[i], clock).(*Time).Set(h.crowd.Now)
		}
	}
	return positions[:n]
}

// nextFlagged returns the first position from i whose control byte is not zero, or len(controls).
func nextFlagged(controls []byte, i int) int {
	for i+8 <= len(controls) && binary.LittleEndian.Uint64(controls[i:]) == 0 {
		i += 8
	}
	for i < len(controls) && controls[i] == 0 {
		i++
	}
	return i
}
