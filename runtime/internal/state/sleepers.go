package state

import (
	"math"
	"math/bits"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/follow"
)

// Never is the deadline of an agent that no time wakes.
const Never = time.Duration(math.MaxInt64)

// Span is how many agents share a deadline, and how many of those deadlines share another.
const Span = 16

// Sleepers knows who is asleep, in less than a byte for each agent. It is a follow.Column, and empty for a tree that cannot sleep.
//
// The states have the deadlines themselves. Here each span of agents has only a time before which none of its sleepers
// wakes. When that comes, their states are looked at. So a time that is too early does no harm, and none is ever removed.
type Sleepers struct {
	// These have a word for each Block, with a bit for each agent. One that is Unsure may fall asleep after its
	// next tick. One that is also Asleep has had a job's report, and is to be woken.
	Asleep, Unsure []uint64
	Reported       atomic.Bool // some agent is both
	Stirring       []uint64    // a bit for each Block in which anyone may be awake

	Spans, Wide []time.Duration
	Soonest     time.Duration

	len   int
	aside []time.Duration
}

// Len is part of follow.Column.
func (s *Sleepers) Len() int { return s.len }

// Has reports whether the agent at position i is asleep.
func (s *Sleepers) Has(i int) bool {
	return uint(i) < uint(s.len) && s.Asleep[uint(i)/Block]&bitOf(i) != 0
}

func bitOf(i int) uint64 { return 1 << (uint(i) % Block) }

// Agents returns a bit for each agent of a block.
func (s *Sleepers) Agents(block int) uint64 { return math.MaxUint64 >> max(0, (block+1)*Block-s.len) }

// Wake makes ticks visit the agent at position i, until one finds it asleep.
func (s *Sleepers) Wake(i int) {
	block := uint(i) / Block
	s.Asleep[block] &^= bitOf(i)
	s.Unsure[block] |= bitOf(i)
	s.Stirring[block/Block] |= bitOf(int(block))
}

// WakeAll is Wake for everyone.
func (s *Sleepers) WakeAll() {
	clear(s.Asleep)
	for block := range s.Unsure {
		s.Unsure[block] = s.Agents(block)
		s.Stirring[block/Block] |= bitOf(block)
	}
}

// Sleep makes ticks pass over the agent at position i until a time.
func (s *Sleepers) Sleep(i int, until time.Duration) {
	s.Asleep[uint(i)/Block] |= bitOf(i)
	s.Unsure[uint(i)/Block] &^= bitOf(i)
	span, wide := &s.Spans[uint(i)/Span], &s.Wide[uint(i)/Span/Span]
	*span, *wide, s.Soonest = min(*span, until), min(*wide, until), min(s.Soonest, until)
}

// Report notes that a job of the agent at position i has had its report. Several goroutines may call it at once.
func (s *Sleepers) Report(i int) {
	atomic.OrUint64(&s.Unsure[uint(i)/Block], bitOf(i))
	s.Reported.Store(true)
}

// NextStirring returns the first block from this one on in which anyone may be awake, or else a number past the last.
func (s *Sleepers) NextStirring(block int) int {
	k, from := uint(block)/Block, uint64(math.MaxUint64)<<(uint(block)%Block)
	for ; k < uint(len(s.Stirring)); k, from = k+1, math.MaxUint64 {
		if word := s.Stirring[k] & from; word != 0 {
			return int(k)*Block + bits.TrailingZeros64(word)
		}
	}
	return math.MaxInt
}

func parts(n, each int) int { return (n + each - 1) / each }

// Resize is part of follow.Column. Newcomers are awake.
func (s *Sleepers) Resize(n int) {
	old, blocks := s.len, parts(n, Block)
	s.len, s.Asleep, s.Unsure = n, follow.Resized(s.Asleep, blocks), follow.Resized(s.Unsure, blocks)
	s.Stirring = follow.Resized(s.Stirring, parts(blocks, Block))
	s.Spans, s.Wide = resizedTimes(s.Spans, parts(n, Span)), resizedTimes(s.Wide, parts(n, Span*Span))
	if n < old && n > 0 {
		s.Asleep[blocks-1] &= s.Agents(blocks - 1)
		s.Unsure[blocks-1] &= s.Agents(blocks - 1)
	}
	for block := min(old, max(n-1, 0)) / Block; block < blocks; block++ {
		s.Stirring[block/Block] |= bitOf(block)
	}
}

func resizedTimes(times []time.Duration, n int) []time.Duration {
	old := len(times)
	times = follow.Resized(times, n)
	for k := old; k < n; k++ {
		times[k] = Never
	}
	return times
}

// awake stands for the deadline of an agent that is not asleep.
const awake = time.Duration(math.MinInt64)

func (s *Sleepers) get(i int) time.Duration {
	if !s.Has(i) {
		return awake
	}
	return s.Spans[i/Span]
}

func (s *Sleepers) put(i int, until time.Duration) {
	if until == awake {
		s.Wake(i)
	} else {
		s.Sleep(i, until)
	}
}

// Move is part of follow.Column. It takes one span at a time, in the order in which nothing is overwritten before it is read.
func (s *Sleepers) Move(to, from, n int) {
	for n > 0 {
		if to < from {
			part := min(n, Span-to%Span, Span-from%Span)
			s.movePart(to, from, part)
			to, from, n = to+part, from+part, n-part
		} else {
			part := min(n, (to+n-1)%Span+1, (from+n-1)%Span+1)
			n -= part
			s.movePart(to+n, from+n, part)
		}
	}
}

// movePart moves agents from within one span to within one.
func (s *Sleepers) movePart(to, from, n int) {
	mask := uint64(1)<<n - 1
	move := func(words []uint64) uint64 {
		moved := words[from/Block] >> (from % Block) & mask
		words[to/Block] = words[to/Block]&^(mask<<(to%Block)) | moved<<(to%Block)
		return moved
	}
	move(s.Unsure)
	asleep := move(s.Asleep)
	if asleep != mask {
		s.Stirring[to/Block/Block] |= bitOf(to / Block)
	}
	if until := s.Spans[from/Span]; asleep != 0 {
		s.Spans[to/Span], s.Wide[to/Span/Span] = min(s.Spans[to/Span], until), min(s.Wide[to/Span/Span], until)
	}
}

// Clear is part of follow.Column.
func (s *Sleepers) Clear(from, n int) {
	for i := from; i < from+n; i++ {
		s.Wake(i)
	}
}

// SetAside is part of follow.Column. No agent may be Reported.
func (s *Sleepers) SetAside(i int) { s.aside = append(s.aside, s.get(i)) }

// TakeBack is part of follow.Column.
func (s *Sleepers) TakeBack(i int) {
	s.put(i, s.aside[len(s.aside)-1])
	s.aside = s.aside[:len(s.aside)-1]
}

// Trim is part of follow.Column.
func (s *Sleepers) Trim() {
	s.Asleep, s.Unsure, s.Stirring = slices.Clone(s.Asleep), slices.Clone(s.Unsure), slices.Clone(s.Stirring)
	s.Spans, s.Wide, s.aside = slices.Clone(s.Spans), slices.Clone(s.Wide), nil
}

// Assign makes s a copy of src.
func (s *Sleepers) Assign(src *Sleepers) {
	s.Resize(src.len)
	copy(s.Asleep, src.Asleep)
	copy(s.Unsure, src.Unsure)
	copy(s.Stirring, src.Stirring)
	copy(s.Spans, src.Spans)
	copy(s.Wide, src.Wide)
	s.Soonest = src.Soonest
	s.Reported.Store(src.Reported.Load())
}

func (l *Layout) listDeadlines(fields map[string]reflect.StructField) {
	starts := map[string]bool{}
	for _, row := range l.Shape.Nodes {
		for _, p := range row.Keeps {
			starts[p.Fields[0]] = p.Name == shape.StartedPiece && p.Type == shape.Time
		}
	}
	for name, field := range fields {
		if field.Type == reflect.TypeFor[Time]() && !starts[name] {
			l.Deadlines = append(l.Deadlines, field.Offset)
		}
	}
	slices.Sort(l.Deadlines)
}

// MayHaveJobs reports whether the tree, or one that is plugged into it, may have a job.
func (l *Layout) MayHaveJobs() bool { return len(l.Jobs)+len(l.Sockets) > 0 }

// CatchUp makes the jobs of a sleeper as old as the ticks that it has slept through would have.
func (l *Layout) CatchUp(s Pointer, last time.Duration) {
	for _, p := range l.Jobs {
		if slot := p.jobSlot(); slot.Running(s) {
			slot.CatchUp(s, last)
		}
	}
	for _, p := range l.Sockets {
		if socket := Field[Socket](p, 0, s); socket.State != nil {
			socket.Behavior.Layout().CatchUp(socket.State, last)
		}
	}
}
