package flow

import (
	"slices"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
)

// noStatus is what a quiet function returns for an agent that is awake.
var noStatus = ir.Const{Type: ir.IndexType}

// Rest says how an agent can sleep at one node.
type Rest struct {
	Node   int
	Sleeps bool      // in some state
	Wakes  []ir.Wake // what may keep it awake, in the order of a tick
}

// Rests returns a Rest for each node of a program at which an agent can rest.
func Rests(program *ir.Program) (rests []Rest) {
	g := newGraph(program)
	quiet := g.buildQuiet()
	for id := range g.Shape.Nodes {
		if g.Shape.Nodes[id].Is(shape.Rests) {
			w := g.walkAt(id)
			rests = append(rests, Rest{id, w.sleeps(quiet.Blocks[0]), w.wakes})
		}
	}
	return rests
}

func (g *Graph) buildQuiet() *Func {
	first, quiet := len(g.Funcs), g.function(g.Program.Quiet)
	g.buildFrom(first, newPlan(quiet.Proc))
	return quiet
}

// findSleep finds the places where an agent can sleep, and keeps of the quiet functions only the ways to those.
func (g *Graph) findSleep() {
	first, quiet, needed := len(g.Funcs), g.buildQuiet(), map[*Block]bool{}
	for _, place := range g.Shape.Places() {
		w := g.walkAt(place)
		if !w.sleeps(quiet.Blocks[0]) {
			continue
		}
		g.Quiet = quiet
		g.Shape.Nodes[place].Flags |= shape.Sleeps
		w.mark(quiet.Blocks[0], needed)
	}
	kept := slices.DeleteFunc(g.Funcs[first:], func(f *Func) bool { return !needed[f.Blocks[0]] })
	g.Funcs = g.Funcs[:first+len(kept)]
	for _, f := range kept {
		awake := &Block{Title: "awake", Node: f.Node, Result: noStatus}
		for _, b := range f.Blocks {
			if b.Yes != nil && !needed[b.Yes] {
				b.Yes = awake
			}
			if b.No != nil && !needed[b.No] {
				b.No = awake
			}
		}
		f.Blocks = append(f.Blocks, awake)
		f.dropUnreached()
		f.simplify(g)
	}
}

// walk goes every way through the quiet functions that an agent at one node can.
type walk struct {
	known  facts
	asleep map[*Block]bool // for each block so far, whether it can lead to sleep
	marked map[*Block]bool
	wakes  []ir.Wake
}

func (g *Graph) walkAt(node int) *walk {
	w := &walk{known: facts{}, asleep: map[*Block]bool{}, marked: map[*Block]bool{}}
	for id, place := node, exactly(int64(node)); ; id = g.Shape.Nodes[id].Parent {
		row := &g.Shape.Nodes[id]
		if row.At == "" {
			continue
		}
		if w.known[g.slots[row.At]] = place; id == 0 {
			return w
		}
		place = g.placesOf(row.Parent)
	}
}

// placesOf returns where "at" may be for a node whose children run side by side: at itself, or in the one child that shares it.
func (g *Graph) placesOf(parent int) bounds {
	places, shares := exactly(int64(parent)), map[int]bool{parent: true}
	for id := parent + 1; id < len(g.Shape.Nodes); id++ {
		row := &g.Shape.Nodes[id]
		if !row.IsGap() && row.Parent < parent {
			break
		}
		if shares[id] = shares[row.Parent] && row.At == ""; shares[id] && row.Is(shape.Rests) {
			places.hi = int64(id)
		}
	}
	return places
}

// ways returns the blocks that may follow one.
func (w *walk) ways(b *Block) []*Block {
	if c, known := w.known.reduce(b.If).(ir.Const); known && c.Value != 0 {
		return []*Block{b.Yes}
	} else if known {
		return []*Block{b.No}
	}
	return b.Next()
}

func (w *walk) sleeps(b *Block) bool {
	if sleeps, seen := w.asleep[b]; seen {
		return sleeps
	}
	if w.asleep[b] = false; b.wake != nil {
		if b.wake.Node != 0 && !slices.Contains(w.wakes, *b.wake) {
			w.wakes = append(w.wakes, *b.wake)
		}
		return false
	}
	if call, ok := b.last().(*Invoke); ok && !w.sleeps(call.Func.Blocks[0]) {
		return false
	}
	sleeps := b.Yes == nil
	for _, next := range w.ways(b) {
		sleeps = w.sleeps(next) || sleeps
	}
	w.asleep[b] = sleeps
	return sleeps
}

// mark adds the blocks from b on that lead to sleep.
func (w *walk) mark(b *Block, needed map[*Block]bool) {
	if !w.asleep[b] || w.marked[b] {
		return
	}
	w.marked[b], needed[b] = true, true
	if call, ok := b.last().(*Invoke); ok {
		w.mark(call.Func.Blocks[0], needed)
	}
	for _, next := range w.ways(b) {
		w.mark(next, needed)
	}
}
