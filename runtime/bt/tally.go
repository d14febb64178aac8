package bt

// linger is how many ticks a plugged tree stays among the counts after it last ran: long
// enough that a panel does not flicker, and not for ever, since programs load new trees.
const linger = 600

// tally counts what each node of one shape returned in one tick, on one goroutine.
type tally struct {
	shape *Shape
	cells []cell
	// interleaved says that one agent's visits to a node need not follow one another.
	interleaved bool
	idle        int // for a plugged tree, the ticks since it last ran
}

type cell struct {
	counts [Running + 1]int32 // by status; the first takes what is taken back from nobody

	// Only an agent's last result counts, so a second visit takes the first back.
	position int32
	last     Status
	lasts    []Status // by position, if the node repeats and visits interleave
	repeats  bool

	plugged map[uint64]*tally // for a socket, by the digest of their layout
	recent  *tally            // the last of them to run in this tick
}

func newTally(shape *Shape, interleaved, repeats bool) *tally {
	t := &tally{shape: shape, cells: make([]cell, len(shape.Nodes)), interleaved: interleaved}
	for id, n := range shape.Nodes {
		t.cells[id].repeats = repeats || n.Flags&Repeats != 0
	}
	return t
}

func (t *tally) add(node, position int, status Status) {
	c := &t.cells[node]
	c.counts[status&3]++
	if c.repeats {
		c.replace(position, status, t.interleaved)
	}
}

// addRunning counts n agents as running at a node and at all above it.
func (t *tally) addRunning(node, n int) {
	for ; node != 0; node = t.shape.Nodes[node].Parent {
		t.cells[node].counts[Running] += int32(n)
	}
}

func (c *cell) replace(position int, status Status, interleaved bool) {
	last := &c.last
	if interleaved {
		if position >= len(c.lasts) {
			c.lasts = append(c.lasts, make([]Status, position+1-len(c.lasts))...)
		}
		last = &c.lasts[position]
	} else if c.position != int32(position) {
		c.position, c.last = int32(position), 0
	}
	c.counts[*last&3]--
	*last = status
}

// inside returns the tally of a tree that is plugged into a socket.
func (t *tally) inside(socket int, shape *Shape) *tally {
	c := &t.cells[socket]
	if c.recent != nil && c.recent.shape == shape {
		return c.recent
	}
	digest := shape.digest()
	inner := c.plugged[digest.layout]
	switch {
	case inner == nil:
		if c.plugged == nil {
			c.plugged = map[uint64]*tally{}
		}
		inner = newTally(shape, t.interleaved, c.repeats)
		c.plugged[digest.layout] = inner
	case inner.idle > 0 || digest.wording < inner.shape.digest().wording:
		// The rows are worded after a tree that ran in this tick, whatever the order of the agents.
		inner.shape, inner.idle = shape, 0
	}
	c.recent = inner
	return inner
}

func (t *tally) reset() {
	t.idle++
	for id := range t.cells {
		c := &t.cells[id]
		clear(c.lasts)
		*c = cell{lasts: c.lasts, repeats: c.repeats, plugged: c.plugged}
		for layout, inner := range c.plugged {
			if inner.reset(); inner.idle > linger {
				delete(c.plugged, layout)
			}
		}
	}
}
