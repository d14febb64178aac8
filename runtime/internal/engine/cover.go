package engine

import (
	"sync"
	"sync/atomic"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Covered says how much of one tree the program has reached.
type Covered struct {
	Shape *shape.Tree
	Nodes []Reached // by row
}

// Reached is how often a written node has returned, and how often its when has given each answer.
type Reached struct{ Ticks, Yes, No int64 }

type reached struct{ ticks, yes, no atomic.Int64 }

// covered has the trees that have been reached. It does not keep their code.
var covered struct {
	sync.Mutex
	shapes []*shape.Tree
	nodes  [][]reached
}

// Cover makes every later tick of every tree count for Coverage. Nothing may be ticked while it is called.
func Cover() { state.Cover() }

func covering() bool { return state.Covering() }

// Coverage returns the totals so far, for each tree that has been ticked. A text that was loaded twice is there twice.
func Coverage() []Covered {
	covered.Lock()
	defer covered.Unlock()
	all := make([]Covered, len(covered.shapes))
	for k, nodes := range covered.nodes {
		all[k] = Covered{covered.shapes[k], make([]Reached, len(nodes))}
		for id := range nodes {
			all[k].Nodes[id] = Reached{nodes[id].ticks.Load(), nodes[id].yes.Load(), nodes[id].no.Load()}
		}
	}
	return all
}

func (p *Program) coverage() []reached {
	p.coverOnce.Do(func() {
		p.reached = make([]reached, len(p.layout.Nodes))
		covered.Lock()
		defer covered.Unlock()
		covered.shapes, covered.nodes = append(covered.shapes, p.layout.Shape), append(covered.nodes, p.reached)
	})
	return p.reached
}

func (p *Program) coverPart(node, k int, yes bool) {
	part := p.layout.Shape.Nodes[node].Parts[k]
	switch decides, passes := part.Decides(yes); {
	case !decides || part.Is(shape.Own):
	case passes:
		p.coverage()[node].yes.Add(1)
	default:
		p.coverage()[node].no.Add(1)
	}
}

func (p *Program) coverError(node int) {
	if p.layout.Shape.Nodes[node].ErrorDecides(false) {
		p.coverage()[node].no.Add(1)
	}
}
