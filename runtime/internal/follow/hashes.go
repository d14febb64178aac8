package follow

import "math/bits"

// hashes is a multiset of the hashes of a population's keys, with linear probing.
//
// A map would do, but each birth and death would wait for its own cache misses,
// which took most of the time. Here warm lets them overlap.
type hashes struct {
	slots []uint64 // zero is empty
	count int
	sink  uint64
}

// tableSize returns a power of two that keeps a table of n entries at most half full.
func tableSize(n int) int { return 2 << bits.Len(uint(n)) }

// reserve makes room for n more.
func (s *hashes) reserve(n int) {
	if 2*(s.count+n) >= len(s.slots) {
		s.rebuild(s.count + n)
	}
}

// rebuild moves the hashes to a table for n.
func (s *hashes) rebuild(n int) {
	old := s.slots
	s.slots, s.count = make([]uint64, tableSize(n)), 0
	for _, h := range old {
		if h != 0 {
			s.add(h)
		}
	}
}

func (s *hashes) home(h uint64) int { return int(h>>1) & (len(s.slots) - 1) }
func (s *hashes) next(at int) int   { return (at + 1) & (len(s.slots) - 1) }

// warm reads where these belong.
func (s *hashes) warm(all []uint64) {
	for _, h := range all {
		s.sink += s.slots[s.home(h)]
	}
}

// add adds h, which is not zero, and reports whether it was there already.
func (s *hashes) add(h uint64) (again bool) {
	at := s.home(h)
	for ; s.slots[at] != 0; at = s.next(at) {
		again = again || s.slots[at] == h
	}
	s.slots[at] = h
	s.count++
	return again
}

// remove removes one h, and closes the gap so that later probes need not step over it.
func (s *hashes) remove(h uint64) {
	gap := s.home(h)
	for ; s.slots[gap] != h; gap = s.next(gap) {
		if s.slots[gap] == 0 {
			return
		}
	}
	mask := len(s.slots) - 1
	for at := s.next(gap); s.slots[at] != 0; at = s.next(at) {
		if (at-s.home(s.slots[at]))&mask >= (at-gap)&mask {
			s.slots[gap], gap = s.slots[at], at
		}
	}
	s.slots[gap] = 0
	s.count--
}
