package engine

import (
	"encoding/binary"
	"math"
	"math/bits"
	"time"
	"unsafe"

	"github.com/btgen/btgen/runtime/internal/state"
)

// This file puts a batch's agents to sleep after their tick, and wakes them. The ticks in between pass them over.

// wake must come before any change to an agent outside its own tick.
func (b *Batch) wake(i int) {
	if b.program.Sleeps() {
		b.catchUp(i)
		b.Sleepers.Wake(i)
	}
}

// catchUp must come before anything sees the jobs of the agent at position i.
func (b *Batch) catchUp(i int) {
	if b.Layout.MayHaveJobs() && b.Sleepers.Has(i) && int(b.Index.Of.Items[i]) != b.Layout.Idle {
		b.Layout.CatchUp(b.States.At(i), b.Clocks.Of(i).Get())
	}
}

func (b *Batch) catchUpAll() {
	for i := 0; b.Layout.MayHaveJobs() && i < b.Sleepers.Len(); i++ {
		b.catchUp(i)
	}
}

func (b *Batch) wakeAll() {
	b.catchUpAll()
	b.Sleepers.WakeAll()
}

// wakeReported wakes those whose jobs have had a report.
func (b *Batch) wakeReported() {
	if s := &b.Sleepers; s.Reported.Load() {
		s.Reported.Store(false)
		for block, unsure := range s.Unsure {
			for word := unsure & s.Asleep[block]; word != 0; word &= word - 1 {
				b.wake(block*state.Block + bits.TrailingZeros64(word))
			}
		}
	}
}

// wakeDue wakes those for whom a tick at now would do anything. It comes before the clocks are set to that.
func (b *Batch) wakeDue(now time.Duration) {
	s := &b.Sleepers
	if b.wakeReported(); now < s.Soonest {
		return
	}
	s.Soonest = state.Never
	for k, soonest := range s.Wide {
		if soonest <= now {
			soonest = state.Never
			for span := k * state.Span; span < min((k+1)*state.Span, len(s.Spans)); span++ {
				if s.Spans[span] <= now {
					s.Spans[span] = b.wakeSpan(span, now)
				}
				soonest = min(soonest, s.Spans[span])
			}
			s.Wide[k] = soonest
		}
		s.Soonest = min(s.Soonest, soonest)
	}
}

// sleepersOf returns the first position of a span, and a bit for each of its sleepers.
func (b *Batch) sleepersOf(span int) (first int, asleep uint64) {
	first = span * state.Span
	return first, b.Sleepers.Asleep[uint(first)/state.Block] >> (uint(first) % state.Block) & (1<<state.Span - 1)
}

// fewDeadlines is how many times in a state are quicker to read than it is to find out which of them matter.
const fewDeadlines = 4

// wakeSpan is wakeDue for one span, and returns its new time.
func (b *Batch) wakeSpan(span int, now time.Duration) time.Duration {
	first, asleep := b.sleepersOf(span)
	soonest := state.Never
	b.debt += looksPerSpan
	if l := b.Layout; len(l.Deadlines) <= fewDeadlines && len(l.Sockets) == 0 {
		var passed uint64
		for _, offset := range l.Deadlines {
			column := unsafe.Add(b.States.At(first), offset)
			some, next := scanTimes(column, b.States.Size, asleep, b.Sleepers.Spans[span], now)
			passed, soonest = passed|some, min(soonest, next)
		}
		asleep &= passed
	}
	for ; asleep != 0; asleep &= asleep - 1 {
		i := first + bits.TrailingZeros64(asleep)
		b.debt++
		if until := b.until(i, now); until <= now {
			b.wake(i)
		} else {
			soonest = min(soonest, until)
		}
	}
	return soonest
}

// scanTimes reads those of some times, size bytes apart, that have a bit in word. It returns the bits of those from since to now, and the first after now.
// Any time before since means nothing to a sleeper.
func scanTimes(times state.Pointer, size uintptr, word uint64, since, now time.Duration) (passed uint64, next time.Duration) {
	// Counted from just after now, later times are small, and those that have just passed wrap around to the largest.
	origin := state.Rank(now) + 1
	recent, least := state.Rank(since)-origin, state.Rank(state.Never)-origin
	for ; word != 0; word &= word - 1 {
		ahead := binary.LittleEndian.Uint64((*state.Time)(unsafe.Add(times, uintptr(bits.TrailingZeros64(word))*size))[:]) - origin
		if least = min(least, ahead); ahead >= recent {
			passed |= word & -word
		}
	}
	return passed, now + 1 + time.Duration(least)
}

// until returns the time before which the agent at position i is asleep.
func (b *Batch) until(i int, now time.Duration) time.Duration {
	switch group := int(b.Index.Of.Items[i]); {
	case group == b.Layout.Idle:
		return state.Never
	case !b.program.maySleep[group] || b.Controls.Items[i] != 0:
		return math.MinInt64
	}
	return b.program.until(b.quiet, b.States.At(i), now)
}

// Falling asleep and waking cost as much as dozens of ticks of an agent that only waits. So that short sleeps cannot make a large batch
// slower than polling, it keeps an account of that work, in looks at one agent, and of what sleep has saved. In debt it puts nobody to sleep.
const (
	looksPerSpan      = 2
	skipsPerLook      = 24
	agentsPerFreeLook = 512 // on every tick, so that it tries again
	mostDebt          = 16  // for each agent, so that a passing rush does not count
	smallBatch        = 4096
)

// putToSleep follows a tick. It looks only at those for whom something has changed, since the others are as awake as they were.
func (b *Batch) putToSleep(some bool, now time.Duration) {
	s, n := &b.Sleepers, b.Len()
	skipped := n - b.awake
	if some {
		skipped = b.chosen.count - b.awake
	}
	if b.debt = max(0, b.debt-skipped/skipsPerLook-n/agentsPerFreeLook); n <= smallBatch {
		b.debt = 0
	} else if b.debt > mostDebt*n {
		return
	}
	for k, stirring := range s.Stirring {
		if stirring == 0 {
			continue
		}
		first := k * state.Block
		for block, unsure := range s.Unsure[first:min(first+state.Block, len(s.Unsure))] {
			if unsure != 0 && b.putBlockToSleep(first+block, some, now) {
				s.Stirring[k] &^= 1 << (uint(block) % state.Block)
			}
		}
	}
}

// putBlockToSleep reports whether all of the block is then asleep.
func (b *Batch) putBlockToSleep(block int, some bool, now time.Duration) bool {
	s, groups, maySleep := &b.Sleepers, b.Index.Of.Items[block*state.Block:], b.program.maySleep
	word := s.Unsure[block] &^ s.Asleep[block]
	if some {
		word &= b.chosen.words[block]
	}
	for s.Unsure[block] &^= word; word != 0; word &= word - 1 {
		k := bits.TrailingZeros64(word)
		if !maySleep[groups[k]] || groups[k] == state.General && b.Controls.Items[block*state.Block+k] != 0 {
			continue
		}
		b.debt++
		if until := b.until(block*state.Block+k, now); until > now {
			s.Sleep(block*state.Block+k, until)
		}
	}
	return s.Asleep[block] == s.Agents(block)
}
