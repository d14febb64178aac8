package engine

import (
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// linger is how many ticks a plugged tree stays among the counts after it last ran: long
// enough that a panel does not flicker, and not for ever, since programs load new trees.
const linger = 600

// tally counts what each node of one tree returned in one tick, on one goroutine.
type tally struct {
	layout *state.Layout
	cells  []cell
	// interleaved says that one agent's visits to a node need not follow one another.
	interleaved bool
	idle        int // for a plugged tree, the ticks since it last ran
}

type cell struct {
	counts [bt.Running + 1]int32 // by status; the first takes what is taken back from nobody

	// Only an agent's last result counts, so a second visit takes the first back.
	position int32
	last     bt.Status
	lasts    []bt.Status // by position, if the node repeats and visits interleave
	repeats  bool
	above    int32 // the nearest written node

	ended sample // of those that it returned success or failure for

	plugged map[uint64]*tally // for a socket, by the digest of their layout
	recent  *tally            // the last of them to run in this tick
}

func newTally(l *state.Layout, interleaved, repeats bool) *tally {
	t := &tally{layout: l, cells: make([]cell, len(l.Nodes)), interleaved: interleaved}
	for id, n := range l.Shape.Nodes {
		t.cells[id].repeats, t.cells[id].above = repeats || n.Is(shape.Repeats), int32(l.Shape.WrittenParent(id))
	}
	return t
}

func (r *Run) count(node, top int, status bt.Status) {
	if r.heard != nil {
		if r.hearCount(node, top, status); r.tally == uncounted {
			return
		}
	}
	r.tally.add(node, top, r.Position, status)
}

// add counts a node and the written nodes above it, up to top, which may be 0 for all.
func (t *tally) add(node, top, position int, status bt.Status) {
	for node != 0 {
		c := &t.cells[node]
		if c.counts[status&3]++; c.repeats {
			c.replace(position, status, t.interleaved)
		}
		if status < bt.Running {
			c.ended.add(position)
		}
		if node == top {
			return
		}
		node = int(c.above)
	}
}

func (t *tally) addAll(counts []Count, positions []int) {
	for _, count := range counts {
		for _, i := range positions {
			t.add(count.From, count.To, i, count.Status)
		}
	}
}

// addRunning counts n agents as running at a node and at all above it.
func (t *tally) addRunning(node, n int) {
	for ; node > 0; node = int(t.cells[node].above) {
		t.cells[node].counts[bt.Running] += int32(n)
	}
}

func (c *cell) replace(position int, status bt.Status, interleaved bool) {
	last := &c.last
	if interleaved {
		if position >= len(c.lasts) {
			c.lasts = append(c.lasts, make([]bt.Status, position+1-len(c.lasts))...)
		}
		last = &c.lasts[position]
	} else if c.position != int32(position) {
		c.position, c.last = int32(position), 0
	}
	c.counts[*last&3]--
	*last = status
}

// inside returns the tally of a tree that is plugged into a socket.
func (t *tally) inside(socket int, l *state.Layout) *tally {
	c := &t.cells[socket]
	if c.recent != nil && c.recent.layout == l {
		return c.recent
	}
	digest := l.Digest()
	inner := c.plugged[digest.Layout]
	switch {
	case inner == nil:
		if c.plugged == nil {
			c.plugged = map[uint64]*tally{}
		}
		inner = newTally(l, t.interleaved, c.repeats)
		c.plugged[digest.Layout] = inner
	case inner.idle > 0 || digest.Wording < inner.layout.Digest().Wording:
		// The rows are worded after a tree that ran in this tick, whatever the order of the agents.
		inner.layout, inner.idle = l, 0
	}
	c.recent = inner
	return inner
}

func (t *tally) reset() {
	t.idle++
	for id := range t.cells {
		c := &t.cells[id]
		clear(c.lasts)
		*c = cell{lasts: c.lasts, repeats: c.repeats, above: c.above, plugged: c.plugged}
		for layout, inner := range c.plugged {
			if inner.reset(); inner.idle > linger {
				delete(c.plugged, layout)
			}
		}
	}
}

// trim lets go of the room that it has for each agent. The tally may be nil.
func (t *tally) trim() {
	if t == nil {
		return
	}
	for id := range t.cells {
		t.cells[id].lasts = nil
		for _, inner := range t.cells[id].plugged {
			inner.trim()
		}
	}
}
