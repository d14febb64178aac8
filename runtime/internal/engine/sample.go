package engine

// sample keeps the last few positions that it was given. An act leaves no trace
// in an agent's state, so this is the only way to find an agent that has run one.
type sample struct {
	added     uint32
	positions [sampleSize]int32
}

const sampleSize = 16

func (s *sample) add(position int) {
	s.positions[s.added%sampleSize] = int32(position)
	s.added++
}

// ended returns the sample of the node at the end of the path. The tally may be nil.
func (p *nodePath) ended(t *tally) (positions []int) {
	if t == nil || p.node < 1 || p.node >= len(t.cells) {
		return nil
	}
	c := &t.cells[p.node]
	if p.inner == nil {
		for _, i := range c.ended.positions[:min(c.ended.added, sampleSize)] {
			positions = append(positions, int(i))
		}
		return positions
	}
	for _, inner := range c.plugged {
		if treeID(inner.layout) == p.tree {
			return p.inner.ended(inner)
		}
	}
	return nil
}
