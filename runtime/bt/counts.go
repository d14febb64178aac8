package bt

import (
	"cmp"
	"slices"
)

// Count is what one node returned in one tick of a population.
type Count struct {
	ID      string // tells the node from others, and stays the same from tick to tick
	Name    string
	When    string
	Source  string // guard.bt:12
	Text    string // the line at Source
	Depth   int
	Plugged string // at the top of a plugged tree, that tree's name

	// How many agents it returned each status for. If it was ticked
	// more than once for an agent, only the last result counts.
	Success, Running, Failure int
}

// Counts returns a Count of the last tick for each written node, parents first, or nil
// unless Observe is on. After a socket come the nodes of each tree that has lately run in it.
// Trees that are written alike but for their numbers are counted as one.
func (b *Batch[W, A, S, P]) Counts() []Count {
	if !b.observing {
		return nil
	}
	return b.counts()
}

func (b *Batch[W, A, S, P]) counts() []Count {
	var tallies []*tally
	for _, h := range b.crew.hands[:b.crew.busy] {
		if h.run.tally != nil {
			tallies = append(tallies, h.run.tally)
		}
	}
	shape := b.program.Shape()
	return appendCounts(make([]Count, 0, len(shape.Nodes)), site{}, shape, tallies)
}

// appendCounts adds up the tallies that several goroutines made of one tree.
func appendCounts(counts []Count, at site, shape *Shape, tallies []*tally) []Count {
	for node := 1; node < len(shape.Nodes); node++ {
		if !shape.Nodes[node].written() {
			continue
		}
		count := at.line(shape, node).count(shape.Nodes[node].Text)
		for _, t := range tallies {
			by := &t.cells[node].counts
			count.Success += int(by[Success])
			count.Running += int(by[Running])
			count.Failure += int(by[Failure])
		}
		counts = append(counts, count)
		for _, same := range pluggedInto(node, tallies) {
			counts = appendCounts(counts, at.inside(shape, node, same[0].shape), same[0].shape, same)
		}
	}
	return counts
}

func (l Line) count(text string) Count {
	return Count{ID: l.ID, Name: l.Name, When: l.When, Source: l.Source, Text: text, Depth: l.Depth, Plugged: l.Plugged}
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
			return cmp.Or(cmp.Compare(a.idle, b.idle), cmp.Compare(a.shape.digest().wording, b.shape.digest().wording))
		})
		trees = append(trees, same)
	}
	slices.SortFunc(trees, func(a, b []*tally) int {
		x, y := a[0].shape, b[0].shape
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.digest().layout, y.digest().layout))
	})
	return trees
}
