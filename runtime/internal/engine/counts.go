package engine

import (
	"cmp"
	"slices"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Counts returns the counts of the last tick, or nil unless Observe is on.
func (b *Batch) Counts() []bt.Count {
	if !b.observing || b.program == nil {
		return nil
	}
	return b.counts()
}

func (b *Batch) counts() []bt.Count {
	var tallies []*tally
	for _, c := range b.pool.chunks[:b.pool.busy] {
		if c.tally != nil {
			tallies = append(tallies, c.tally)
		}
	}
	return appendCounts(make([]bt.Count, 0, len(b.Layout.Nodes)), site{}, b.Layout, tallies)
}

// appendCounts adds up the tallies that several goroutines made of one tree.
func appendCounts(counts []bt.Count, at site, l *state.Layout, tallies []*tally) []bt.Count {
	for node := 1; node < len(l.Nodes); node++ {
		if !l.Shape.Nodes[node].Written() {
			continue
		}
		count := newCount(at.line(l, node), l.Shape.Nodes[node].Text)
		for _, t := range tallies {
			by := &t.cells[node].counts
			count.Success += int(by[bt.Success])
			count.Running += int(by[bt.Running])
			count.Failure += int(by[bt.Failure])
		}
		counts = append(counts, count)
		for _, same := range pluggedInto(node, tallies) {
			counts = appendCounts(counts, at.inside(l, node, same[0].layout), same[0].layout, same)
		}
	}
	return counts
}

func newCount(l bt.Line, text string) bt.Count {
	return bt.Count{ID: l.ID, Name: l.Name, When: l.When, Source: l.Source, Text: text, Depth: l.Depth, Plugged: l.Plugged}
}

// pluggedInto returns the tallies of each tree in a socket, with the one that words its rows
// first. Neither that nor the order of the trees depends on how the agents were shared out.
func pluggedInto(socket int, tallies []*tally) [][]*tally {
	byLayout := map[uint64][]*tally{}
	for _, t := range tallies {
		for layout, inner := range t.cells[socket].plugged {
			byLayout[layout] = append(byLayout[layout], inner)
		}
	}
	var trees [][]*tally
	for _, same := range byLayout {
		slices.SortFunc(same, func(a, b *tally) int {
			return cmp.Or(cmp.Compare(a.idle, b.idle), cmp.Compare(a.layout.Digest().Wording, b.layout.Digest().Wording))
		})
		trees = append(trees, same)
	}
	slices.SortFunc(trees, func(a, b []*tally) int {
		x, y := a[0].layout, b[0].layout
		return cmp.Or(cmp.Compare(x.Shape.Name, y.Shape.Name), cmp.Compare(x.Digest().Layout, y.Digest().Layout))
	})
	return trees
}
