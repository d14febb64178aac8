package interp

import (
	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// How much of a state is kept in the State itself. It is all that a small tree needs.
const (
	nearNumbers = 4
	nearTimes   = 2
)

// rootNumber says where the root rests: that is a program's first slot.
const rootNumber = 0

// State is one agent's state, for any program. Its zero value has not started.
// A copy shares memory with the original: copy states slot by slot.
type State struct {
	numbers [nearNumbers]uint32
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

func (s *State) number(k int) *uint32 {
	if uint(k) < nearNumbers {
		return &s.numbers[k]
	}
	return &s.far.numbers[k-nearNumbers]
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
	numbers area = iota // places and single bytes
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
	case numbers:
		return s.number(h.index)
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

func newLayout[W, A any](slots []*ir.Var) (l layout) {
	for _, slot := range slots {
		h := home{area: objects}
		switch t := slot.Type; {
		case slot.Len > 0:
			l.makers = append(l.makers, func() any { return new(make([]uint8, slot.Len)) })
		case t == ir.PlaceType || t == ir.ByteType:
			h.area = numbers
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
	l.sizes[numbers], l.sizes[times] = max(0, l.sizes[numbers]-nearNumbers), max(0, l.sizes[times]-nearTimes)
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
