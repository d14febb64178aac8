package bt

// Groups deals agents into lists by the place where each rests. It is for generated code.
//
// Agents that rest in one place mostly take the same path through the tree. Ticking them one after
// another lets the processor predict its branches, which are otherwise most of a tick's cost.
//
// It is one slice, so that it stays in registers: a cursor for each place, and then the lists.
// Agents are dealt four at a time, with all loads ahead of the stores. Processors that will not
// move a load past a store whose address is unknown would otherwise take twice as long.
type Groups []int

// A cursor is the index of its list's end, above countBits that count up to fullBit.
const (
	countBits = 11
	fullBit   = 1 << (countBits - 1)
)

// Next returns the cursor of a place, and moves it on.
func (g Groups) Next(place int) int {
	cursor := g[place]
	g[place] = cursor + 1<<countBits + 1
	return cursor
}

// Put puts four agents, from position first on, at their cursors. It reports whether a list is now full.
func (g Groups) Put(a, b, c, d, first int) bool {
	g[a>>countBits], g[b>>countBits], g[c>>countBits], g[d>>countBits] = first, first+1, first+2, first+3
	return (a|b|c|d)&fullBit != 0
}

const (
	// All lists together have about listsRoom positions, so that they stay in cache.
	// Their lengths are no powers of two, or their ends would compete for a few cache sets.
	listsRoom, minListRoom, maxListRoom = 60_000, 24, 520
	// Each block of agents is finished before the next, for the same reason.
	blockPerList, minBlock, maxBlock = 384, 1 << 12, 1 << 16
	// With fewer agents than these, grouping costs more than it saves.
	minGrouped, minPerList = 64, 4
)

// lists owns the Groups of a hand. Its sizes, and so the order of a tick, follow from the shape and the number of agents alone.
type lists struct {
	groups       Groups
	places       []int // those where an agent can rest
	header, room int   // the length of the cursors, and of each list
}

// prepare makes empty lists for n agents, and reports whether they are worth using.
func (l *lists) prepare(shape *Shape, n int) bool {
	if l.places == nil {
		for place := len(shape.Nodes) - 1; place >= 0; place-- {
			if node := shape.Nodes[place]; place == 0 || node.Flags&Rests != 0 && node.At == shape.Nodes[0].At {
				l.places = append(l.places, place)
			}
		}
	}
	if n < max(minGrouped, minPerList*len(l.places)) || len(l.places) == 1 {
		return false
	}
	room := max(minListRoom, min(maxListRoom, min(listsRoom, n)/len(l.places)&^15|8))
	if room != l.room {
		l.header, l.room = len(shape.Nodes), room
		l.groups = sized(l.groups, l.header+room*len(l.places), 0)
		for k, place := range l.places {
			l.groups[place] = l.emptyAt(l.header + k*room)
		}
	}
	return true
}

func (l *lists) block() int { return min(maxBlock, max(minBlock, blockPerList*len(l.places))) }

// emptyAt returns the cursor of an empty list. It will be full while four agents still fit.
func (l *lists) emptyAt(start int) int { return start<<countBits | (fullBit - (l.room - 4)) }

// full returns the place whose list a cursor was taken from, and whether that list is full.
func (l *lists) full(cursor int) (place int, full bool) {
	if cursor&fullBit == 0 {
		return 0, false
	}
	return l.places[(cursor>>countBits-l.header)/l.room], true
}

// take empties the list of a place, and returns what it held.
func (l *lists) take(place int) []int {
	cursor := l.groups[place]
	end := cursor >> countBits
	start := end - (cursor-l.emptyAt(0))&(1<<countBits-1)
	l.groups[place] = l.emptyAt(start)
	return l.groups[start:end]
}
