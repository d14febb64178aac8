package bt

// Groups deals agents into lists by the place where each rests. It is for generated code.
//
// Agents that rest in one place mostly take the same path through the tree. Ticking them one after
// another lets the processor predict its branches, which are otherwise most of a tick's cost.
//
// It is one slice, so that it stays in registers: a cursor for each place, and then the lists.
// A cursor holds the index of its list's end, above roomBits that count the room left, less one.
type Groups []int

const (
	roomBits = 10
	roomMask = 1<<roomBits - 1
)

// Add puts an agent on the list of its place, and reports whether that list is now full.
func (g Groups) Add(place, position int) bool {
	cursor := g[place]
	g[place], g[cursor>>roomBits] = cursor+1<<roomBits-1, position
	return cursor&roomMask == 0
}

const (
	// All lists together have about listsRoom positions, so that they stay in cache.
	// Their lengths are no powers of two, or their ends would compete for a few cache sets.
	listsRoom, minListRoom, maxListRoom = 20_000, 24, 520
	// Each block of agents is finished before the next, for the same reason.
	blockPerList, minBlock, maxBlock = 1 << 7, 1 << 11, 1 << 15
	// With fewer agents than these, grouping costs more than it saves.
	minGrouped, minPerList = 64, 4
)

// lists owns the Groups of a hand. Its sizes, and so the order of a tick, follow from the shape and the number of agents alone.
type lists struct {
	groups Groups
	places []int // those where an agent can rest
	room   int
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
		l.room, l.groups = room, sized(l.groups, len(shape.Nodes)+room*len(l.places), 0)
		for k, place := range l.places {
			l.groups[place] = (len(shape.Nodes)+k*room)<<roomBits + room - 1
		}
	}
	return true
}

func (l *lists) block() int { return min(maxBlock, max(minBlock, blockPerList*len(l.places))) }

// take empties the list of a place, and returns what it held.
func (l *lists) take(place int) []int {
	cursor := l.groups[place] + 1
	end := cursor >> roomBits
	start := end + cursor&roomMask - l.room
	l.groups[place] = start<<roomBits + l.room - 1
	return l.groups[start:end]
}
