package emit

import (
	"cmp"
	"slices"

	"github.com/btgen/btgen/dsl/ir"
)

const (
	// maxInPlace is the most statements that a function takes in from its procedures. Go compiles
	// large functions slowly, and stops inlining leaves into them.
	maxInPlace = 120
	// tiny procedures are written out at each use, since a call would be no shorter.
	tiny = 3
)

// plan decides which procedures become functions. The others are written in place.
type plan struct {
	uses              map[*ir.Proc]int
	sizes             map[*ir.Proc]int
	isFunction        map[*ir.Proc]bool
	bodies            map[*ir.Proc][]ir.Stmt
	wide, callsForOne map[*ir.Proc]bool
}

func newPlan(roots ...*ir.Proc) *plan {
	p := &plan{
		uses: map[*ir.Proc]int{}, sizes: map[*ir.Proc]int{}, isFunction: map[*ir.Proc]bool{},
		bodies: map[*ir.Proc][]ir.Stmt{}, wide: map[*ir.Proc]bool{}, callsForOne: map[*ir.Proc]bool{},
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
		for _, x := range ir.Reads(s) {
			ir.Inspect(x, func(x ir.Expr) {
				if callback, ok := x.(ir.Callback); ok {
					passed = append(passed, callback.Proc)
				}
			})
		}
	})
	return run, passed
}

func (p *plan) countUses(proc *ir.Proc) {
	if p.uses[proc]++; p.uses[proc] == 1 {
		run, passed := callees(proc)
		for _, callee := range slices.Concat(run, passed) {
			p.countUses(callee)
		}
	}
}

// place places the callees of proc, and notes how many statements it then has.
func (p *plan) place(proc *ir.Proc) {
	if _, placed := p.sizes[proc]; placed {
		return
	}
	size := 0
	ir.Walk(proc.Body, func(s ir.Stmt) {
		switch s.(type) {
		case ir.Comment, ir.Count:
		default:
			size++
		}
	})
	run, passed := callees(proc)
	for _, callee := range slices.Concat(run, passed) {
		p.place(callee)
	}
	slices.SortStableFunc(run, func(a, b *ir.Proc) int { return cmp.Compare(p.sizes[a], p.sizes[b]) })
	for _, callee := range run {
		extra := p.sizes[callee] - 1
		if callee.Rare || p.sizes[callee] > tiny && (p.uses[callee] > 1 || size+extra > maxInPlace) {
			p.isFunction[callee] = true
		} else {
			size += extra
		}
	}
	p.sizes[proc] = size
}

// body returns proc's statements, in which every Do that is left calls a function.
func (p *plan) body(proc *ir.Proc) []ir.Stmt {
	if _, ok := p.bodies[proc]; !ok {
		p.bodies[proc] = ir.Rewrite(proc.Body, func(s ir.Stmt) []ir.Stmt {
			if do, ok := s.(ir.Do); ok && !p.isFunction[do.Proc] {
				return p.body(do.Proc)
			}
			return []ir.Stmt{s}
		})
	}
	return p.bodies[proc]
}

// isWide reports whether a batch leaf can be reached from these statements.
func (p *plan) isWide(block ...ir.Stmt) (wide bool) {
	ir.Walk(block, func(s ir.Stmt) {
		switch s := s.(type) {
		case ir.Call:
			wide = wide || s.Method == "" && s.Operand.Batch
		case ir.Do:
			if _, known := p.wide[s.Proc]; !known {
				p.wide[s.Proc] = p.isWide(s.Proc.Body...)
			}
			wide = wide || p.wide[s.Proc]
		}
	})
	return wide
}

// needsOne reports whether proc, written for one agent, calls a batch leaf. That includes
// the children of a custom node, which are ticked one agent at a time in a batch too.
func (p *plan) needsOne(proc *ir.Proc) bool {
	if _, known := p.callsForOne[proc]; !known {
		run, passed := callees(proc)
		p.callsForOne[proc] = p.isWide(proc.Body...) || slices.ContainsFunc(slices.Concat(run, passed), p.needsOne)
	}
	return p.callsForOne[proc]
}
