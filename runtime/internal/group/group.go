// Package group sorts a block of agents by the place where each rests.
package group

const (
	// With few groups each has room for a whole block, and one pass fills them.
	fewGroups = 16
	fewBlock  = 2048
	// With more it takes two passes, and a larger block to make each group worth its first misprediction.
	manyBlock = 16384
)

// Sorter sorts one block at a time, and keeps its memory from block to block.
type Sorter struct {
	groupOf []uint16
	places  []uint16
	sorted  []int
	ends    []int32
	lists   [][]int
}

// NewSorter returns a Sorter for places that fall into groups as groupOf says.
func NewSorter(groupOf []uint16, groups int) *Sorter {
	return &Sorter{groupOf: groupOf, ends: make([]int32, groups), lists: make([][]int, 0, fewGroups)}
}

// Block returns the most agents to sort at once: enough to fill the groups, and few enough to stay in cache.
func (s *Sorter) Block() int {
	if len(s.ends) <= fewGroups {
		return fewBlock
	}
	return manyBlock
}

// Places returns room for the places of a block of n agents.
func (s *Sorter) Places(n int) []uint16 {
	if n > cap(s.places) {
		s.places = make([]uint16, min(n+n/4, s.Block()))
		s.sorted = make([]int, cap(s.places))
		if len(s.ends) <= fewGroups {
			s.sorted = make([]int, len(s.ends)*(cap(s.places)+8))
		}
	}
	s.places = s.places[:n]
	return s.places
}

// Sort returns the block's positions, which begin at first, in lists that keep each group
// together and in ascending order. The lists last until the next call.
func (s *Sorter) Sort(first int) [][]int {
	s.lists = s.lists[:0]
	if len(s.ends) > fewGroups {
		s.countingSort(first)
		return append(s.lists, s.sorted[:len(s.places)])
	}
	room := int32(cap(s.places) + 8) // the odd size keeps the groups' ends out of each other's cache sets
	for g := range s.ends {
		s.ends[g] = int32(g) * room
	}
	s.deal(first)
	for g := len(s.ends) - 1; g >= 0; g-- {
		if start := int32(g) * room; s.ends[g] > start {
			s.lists = append(s.lists, s.sorted[start:s.ends[g]])
		}
	}
	return s.lists
}

func (s *Sorter) countingSort(first int) {
	ends, groupOf := s.ends, s.groupOf
	clear(ends)
	for _, place := range s.places {
		ends[groupOf[place]]++
	}
	var total int32
	for g, size := range ends {
		ends[g] = total
		total += size
	}
	s.deal(first)
}

// deal puts each position at the end of its group.
func (s *Sorter) deal(first int) {
	ends, groupOf, sorted := s.ends, s.groupOf, s.sorted
	for k, place := range s.places {
		end := &ends[groupOf[place]]
		sorted[*end] = first + k
		*end++
	}
}
