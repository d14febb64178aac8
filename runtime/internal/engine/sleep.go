package engine

import (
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
	soonest, since, deadlines := state.Never, b.Sleepers.Spans[span], b.Layout.Deadlines
	unread := len(deadlines) > fewDeadlines || len(b.Layout.Sockets) > 0
	for first, word := b.sleepersOf(span); word != 0; word &= word - 1 {
		i := first + bits.TrailingZeros64(word)
		s, passed, until := b.States.At(i), unread, state.Never
		for k := 0; k < len(deadlines) && !passed; k++ {
			// A time before the span's own means nothing to a sleeper.
			if deadline := (*state.Time)(unsafe.Add(s, deadlines[k])).Get(); deadline > now {
				until = min(until, deadline)
			} else {
				passed = deadline >= since
			}
		}
		if passed {
			if until = b.until(i, now); until <= now {
				b.wake(i)
				continue
			}
		}
		soonest = min(soonest, until)
	}
	return soonest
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

// putToSleep follows a tick. It looks only at those for whom something has changed, since the others are as awake as they were.
func (b *Batch) putToSleep(some bool, now time.Duration) {
	s := &b.Sleepers
	for k, stirring := range s.Stirring {
		for ; stirring != 0; stirring &= stirring - 1 {
			block := k*state.Block + bits.TrailingZeros64(stirring)
			if block < len(s.Unsure) && s.Unsure[block] == 0 {
				continue
			}
			if block >= len(s.Unsure) || b.putBlockToSleep(block, some, now) {
				s.Stirring[k] &^= stirring & -stirring
			}
		}
	}
}

// putBlockToSleep reports whether all of the block is then asleep.
func (b *Batch) putBlockToSleep(block int, some bool, now time.Duration) bool {
	s := &b.Sleepers
	word := s.Unsure[block] &^ s.Asleep[block]
	if some {
		word &= b.chosen.words[block]
	}
	for s.Unsure[block] &^= word; word != 0; word &= word - 1 {
		i := block*state.Block + bits.TrailingZeros64(word)
		if until := b.until(i, now); until > now {
			s.Sleep(i, until)
		}
	}
	return s.Asleep[block] == s.Agents(block)
}

// Due returns the earliest time at which a tick could do anything, if there is one.
func (b *Batch) Due() (time.Duration, bool) {
	last := lastTick(b.Clocks.Latest)
	switch {
	case b.program == nil:
		return 0, false
	case b.busy || len(b.departed) > 0:
		return last, true
	case !b.program.Sleeps() || b.audit:
		for _, group := range b.Index.Of.Items {
			if int(group) != b.Layout.Idle {
				return last, true
			}
		}
		return 0, false
	}
	b.wakeReported()
	s, soonest := &b.Sleepers, state.Never
	for block := s.NextStirring(0); block < len(s.Asleep); block = s.NextStirring(block + 1) {
		for word := s.Agents(block) &^ s.Asleep[block]; word != 0; word &= word - 1 {
			i := block*state.Block + bits.TrailingZeros64(word)
			if soonest = min(soonest, b.until(i, b.Clocks.Of(i).Get())); soonest == math.MinInt64 {
				return last, true
			}
		}
	}
	return dueAt(min(soonest, b.firstToWake()), last)
}

// firstToWake returns the first deadline of a sleeper. It corrects the times of spans that are too early, as far as it must.
func (b *Batch) firstToWake() time.Duration {
	s, first := &b.Sleepers, state.Never
	for k := range s.Wide {
		if s.Wide[k] >= first {
			continue
		}
		s.Wide[k] = state.Never
		for span := k * state.Span; span < min((k+1)*state.Span, len(s.Spans)); span++ {
			if s.Spans[span] < first {
				s.Spans[span] = state.Never
				for base, word := b.sleepersOf(span); word != 0; word &= word - 1 {
					i := base + bits.TrailingZeros64(word)
					s.Spans[span] = min(s.Spans[span], b.until(i, b.Clocks.Of(i).Get()))
				}
			}
			s.Wide[k], first = min(s.Wide[k], s.Spans[span]), min(first, s.Spans[span])
		}
	}
	s.Soonest = first
	return first
}

// Awake returns how many agents the last tick had to visit.
func (b *Batch) Awake() int { return b.awake }

// countAwake returns how many agents a tick that is about to begin has to visit.
func (b *Batch) countAwake(some bool) (n int) {
	s, groups := &b.Sleepers, b.Index.Of.Items
	for block := s.NextStirring(0); block < len(s.Asleep); block = s.NextStirring(block + 1) {
		word := s.Agents(block) &^ s.Asleep[block]
		if some {
			word &= b.chosen.words[block]
		}
		for ; word != 0; word &= word - 1 {
			if int(groups[block*state.Block+bits.TrailingZeros64(word)]) != b.Layout.Idle {
				n++
			}
		}
	}
	return n
}

// SetAudit turns the audit on or off. While it is on, nobody sleeps.
func (b *Batch) SetAudit(on bool) {
	b.nextAudit = on
	if !b.busy {
		b.applyAudit()
	}
}

func (b *Batch) applyAudit() {
	if b.audit != b.nextAudit && b.program != nil {
		b.wakeAll()
	}
	b.audit = b.nextAudit
}
