package flow

import (
	"slices"

	"github.com/btgen/btgen/internal/ir"
)

const (
	// maxInPlace is the most statements that a function takes in from its procedures. Go compiles
	// large functions slowly, and stops inlining leaves into them.
	maxInPlace = 300
	// tiny procedures are written out at each use, since a call would be no shorter.
	tiny = 3
	// small procedures, such as the ticks of leaves, are taken in even past maxInPlace if they have one use. That
	// is only reached under a node with dozens of children, where a function for each would double the code.
	small = 16
	// medium procedures stay in place if it is enough to take out those that are larger.
	medium = 64
)

// plan decides which procedures become functions. The others are written in place.
type plan struct {
	uses, sizes map[*ir.Proc]int
	isFunction  map[*ir.Proc]bool
	batches     map[*ir.Proc]bool // it calls a batch leaf
	waits       map[*ir.Proc]bool // and not only by way of procedures that run Alone
	gathered    map[*ir.Proc]bool // the tick reaches it, other than by way of those
}

func newPlan(roots ...*ir.Proc) *plan {
	p := &plan{
		uses: map[*ir.Proc]int{}, sizes: map[*ir.Proc]int{}, isFunction: map[*ir.Proc]bool{},
		batches: map[*ir.Proc]bool{}, waits: map[*ir.Proc]bool{}, gathered: map[*ir.Proc]bool{},
	}
	for _, root := range roots {
		p.countUses(root)
	}
	for _, root := range roots {
		p.place(root)
	}
	return p
}

// callees returns the procedures that proc runs, once for each Do, and those that it passes on.
func callees(proc *ir.Proc) (run, passed []*ir.Proc) {
	ir.Walk(proc.Body, func(s ir.Stmt) {
		if do, ok := s.(ir.Do); ok {
			run = append(run, do.Proc)
		}
		passed = append(passed, callbacks(ir.Reads(s)...)...)
	})
	return run, passed
}

func callbacks(exprs ...ir.Expr) (procs []*ir.Proc) {
	for _, x := range exprs {
		ir.Inspect(x, func(x ir.Expr) {
			if callback, ok := x.(ir.Callback); ok {
				procs = append(procs, callback.Proc)
			}
		})
	}
	return procs
}

func (p *plan) countUses(proc *ir.Proc) {
	if p.uses[proc]++; p.uses[proc] == 1 {
		run, passed := callees(proc)
		for _, callee := range slices.Concat(run, passed) {
			p.countUses(callee)
		}
	}
}

func isBatch(s ir.Call) bool { return s.Method == "" && s.Operand.Batch }

// place places the callees of proc, and notes how many statements it then has.
func (p *plan) place(proc *ir.Proc) {
	if _, placed := p.sizes[proc]; placed {
		return
	}
	size := 0
	ir.Walk(proc.Body, func(s ir.Stmt) {
		switch s := s.(type) {
		case ir.Comment, ir.Count:
			return
		case ir.Call:
			if isBatch(s) {
				p.batches[proc], p.waits[proc], size = true, true, size+tiny
			}
		}
		size++
	})
	run, passed := callees(proc)
	for _, callee := range slices.Concat(run, passed) {
		p.place(callee)
		p.batches[proc] = p.batches[proc] || p.batches[callee]
		p.waits[proc] = p.waits[proc] || p.waits[callee] && !callee.Alone
	}
	// Callees go by their own size, not by what is left of the room: then a new node seldom moves its neighbours.
	inPlace := func(callee *ir.Proc, largest int) bool {
		apart := callee.Alone && !proc.Alone && p.batches[callee]
		return !callee.Rare && !apart && (p.sizes[callee] <= tiny || p.uses[callee] == 1 && p.sizes[callee] <= largest)
	}
	own, largest := size, 0
	for _, largest = range []int{maxInPlace, medium, small} {
		size = own
		for _, callee := range run {
			if inPlace(callee, largest) {
				size += p.sizes[callee] - 1
			}
		}
		if size <= maxInPlace {
			break
		}
	}
	for _, callee := range run {
		p.isFunction[callee] = p.isFunction[callee] || !inPlace(callee, largest)
	}
	p.sizes[proc] = size
}

func (p *plan) gather(proc *ir.Proc) {
	if proc.Alone || p.gathered[proc] {
		return
	}
	p.gathered[proc] = true
	run, _ := callees(proc)
	for _, callee := range run {
		p.gather(callee)
	}
}
