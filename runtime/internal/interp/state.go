package interp

import (
	"math"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// How much of a state is kept in the State itself. It is all that a small tree needs.
const (
	nearNumbers = 4
	nearTimes   = 2
)

// rootNumber says where the root rests, since that is a program's first slot.
// A tree with too many places has no near numbers, so its agents are all in one group.
const rootNumber = 0

// State is one agent's state, for any program. Its zero value has not started.
// A copy shares memory with the original: copy states slot by slot.
type State struct {
	numbers [nearNumbers]uint16
	times   [nearTimes]bt.Time
	far     *far
}

// far is the part of a state whose size depends on the tree.
type far struct {
	numbers []uint32
	times   []bt.Time
	words   []int64
	objects []any // pointers to the user's structs, to sockets and to slices of bytes
	plugs   bt.Plugs
}

func (s *State) time(k int) *bt.Time {
	if uint(k) < nearTimes {
		return &s.times[k]
	}
	return &s.far.times[k-nearTimes]
}

// area is one of the arrays that a state consists of.
type area uint8

const (
	near    area = iota // the first few numbers
	numbers             // the other places and single bytes
	times
	words // counts and lengths
	objects
	plugs
	areas
)

// home is where a slot is kept.
type home struct {
	area  area
	index int
}

func (h home) address(s *State) any {
	switch h.area {
	case near:
		return &s.numbers[h.index]
	case numbers:
		return &s.far.numbers[h.index]
	case times:
		return s.time(h.index)
	case words:
		return &s.far.words[h.index]
	case plugs:
		return &s.far.plugs
	}
	return s.far.objects[h.index]
}

// layout says where a program's slots are kept.
type layout struct {
	homes  []home // by slot
	sizes  [areas]int
	makers []func() any // of each object
	spills bool         // a state needs its far part
}

func newLayout[W, A any](source *ir.Program) (l layout) {
	placesFit := len(source.Shape.Nodes) <= math.MaxUint16
	for _, slot := range source.Slots {
		h := home{area: objects}
		switch t := slot.Type; {
		case slot.Len > 0:
			l.makers = append(l.makers, func() any { return new(make([]uint8, slot.Len)) })
		case t == ir.PlaceType || t == ir.ByteType:
			if h.area = numbers; placesFit && l.sizes[near] < nearNumbers {
				h.area = near
			}
		case t == ir.TimeType:
			h.area = times
		case t == ir.ValueType:
			l.makers = append(l.makers, leafOf[W, A](slot.Value).Struct.New)
		case t == ir.SocketType:
			l.makers = append(l.makers, func() any { return new(bt.Socket[W, A]) })
		case t == ir.PlugsType:
			h.area = plugs
		default:
			h.area = words
		}
		h.index = l.sizes[h.area]
		l.sizes[h.area]++
		l.homes = append(l.homes, h)
	}
	l.sizes[near], l.sizes[times] = 0, max(0, l.sizes[times]-nearTimes)
	l.spills = l.sizes != [areas]int{}
	return l
}

// furnish gives a new state all the memory that it will need, so that no later tick allocates.
func (l *layout) furnish(s *State) {
	if l.spills && s.far == nil {
		s.far = l.newFar()
	}
}

func (l *layout) newFar() *far {
	f := &far{
		numbers: make([]uint32, l.sizes[numbers]), times: make([]bt.Time, l.sizes[times]),
		words: make([]int64, l.sizes[words]), objects: make([]any, len(l.makers)),
	}
	for k, maker := range l.makers {
		f.objects[k] = maker()
	}
	return f
}
