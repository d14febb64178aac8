package engine

import (
	"math"
	"math/bits"
	"time"

	"github.com/btgen/btgen/runtime/internal/state"
)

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
