package flow

import (
	"maps"

	"github.com/btgen/btgen/dsl/ir"
)

// walker copies code, in order, onto each path that reaches it.
type walker struct {
	Code
	isWide  func(...ir.Stmt) bool
	columns Columns
	locals  []*ir.Var

	stages []*Stage // of the current loop, or of the whole procedure
	tops   []top
}

// top is the outermost path of a stage.
type top struct {
	*Stage
	*path
}

// path is a block that is being written. Without batch leaves there is only ever one.
// With them, each stage whose agents may get this far has its own.
type path struct {
	code   []ir.Stmt
	facts  facts
	copied int   // how many statements its stage has that other stages have too
	parent *path // the block around it, if that is not finished
}

func (p *path) inner(known facts) *path { return &path{facts: known, copied: p.copied, parent: p} }

// block adds statements to paths, and returns those that go on after them.
func (w *walker) block(block []ir.Stmt, paths []*path) []*path {
	for _, s := range block {
		if len(paths) == 0 {
			break
		}
		paths = w.stmt(s, w.joinBefore(s, paths))
	}
	return paths
}

func (w *walker) stmt(s ir.Stmt, paths []*path) []*path {
	for _, p := range paths[1:] {
		p.copied += w.weight(s)
	}
	switch s := s.(type) {
	case ir.Switch:
		return w.choice(s, paths)
	case ir.Steps:
		return w.steps(s, paths)
	case Send:
		for _, p := range paths {
			w.send(p, s.To, nil)
		}
		return nil
	case ir.Loop:
		if w.isWide(s) {
			return w.repeat(s, paths)
		}
	case ir.Call, ir.Do:
		if w.isWide(s) {
			return w.station(s, paths)
		}
	}
	for _, p := range paths {
		w.add(p, s)
	}
	return paths
}

// add adds a statement that every agent on the path gets past.
func (w *walker) add(p *path, s ir.Stmt) {
	if set, ok := s.(ir.Set); ok && pure(set.X) {
		if v, whole := set.Dst.(*ir.Var); whole {
			if !p.facts.assign(v, set.X) {
				p.code = append(p.code, s)
			}
			return
		}
	}
	if _, ok := s.(ir.Count); ok && !w.Counts {
		return
	}
	w.forgetEffects(p.facts, s)
	if loop, ok := s.(ir.Loop); ok {
		body := p.inner(p.facts.assuming(loop.While, true))
		w.block(loop.Body, []*path{body})
		s = ir.Loop{While: loop.While, Body: body.code}
	}
	p.code = append(p.code, s)
}

// forgetEffects forgets whatever s, or a statement inside it, may change.
func (w *walker) forgetEffects(f facts, s ir.Stmt) {
	ir.Walk([]ir.Stmt{s}, func(s ir.Stmt) {
		if v := assigned(s, w.Status); v != nil {
			f.forget(v)
		}
		_, callsOurs := s.(ir.Do)
		for _, x := range ir.Reads(s) {
			ir.Inspect(x, func(x ir.Expr) {
				_, isCallback := x.(ir.Callback)
				callsOurs = callsOurs || isCallback
			})
		}
		if callsOurs {
			f.forgetAll(isSlot)
		}
	})
}

// fork is a Switch as one path takes it.
type fork struct {
	conditions []ir.Expr
	arms       []*path // one more than conditions
}

func (w *walker) choice(s ir.Switch, paths []*path) (after []*path) {
	forks, entering := make([]fork, len(paths)), make([][]*path, len(s.Cases)+1)
	for n, p := range paths {
		f, rest, last := &forks[n], maps.Clone(p.facts), len(s.Cases)
		for k, c := range s.Cases {
			condition := rest.decide(c.If)
			if condition == ir.Bool(true) {
				last = k
				break
			}
			if condition != ir.Bool(false) {
				arm := p.inner(rest.assuming(condition, true))
				f.conditions, f.arms, entering[k] = append(f.conditions, condition), append(f.arms, arm), append(entering[k], arm)
				rest.learn(condition, false)
			}
		}
		arm := p.inner(rest)
		f.arms, entering[last] = append(f.arms, arm), append(entering[last], arm)
	}

	var begun []*path
	ends := map[*path][]*path{}
	for k, body := range ir.Blocks(s) {
		for _, p := range w.block(body, entering[k]) {
			if p.parent == nil {
				begun = append(begun, p)
			} else {
				ends[p.parent] = append(ends[p.parent], p)
			}
		}
	}
	for n, p := range paths {
		if p.code = append(p.code, forks[n].code()...); p.resume(ends[p]) {
			after = append(after, p)
		}
	}
	return append(after, begun...)
}

// resume goes on after the inner blocks that have ended so, and reports whether there are any.
func (p *path) resume(ends []*path) bool {
	if len(ends) == 0 {
		return false
	}
	for _, end := range ends {
		p.copied = max(p.copied, end.copied)
	}
	p.facts = meet(ends)
	return true
}

func (f fork) code() []ir.Stmt {
	otherwise := f.arms[len(f.conditions)].code
	var cases []ir.Case
	for k, condition := range f.conditions {
		cases = append(cases, ir.Case{If: condition, Body: f.arms[k].code})
	}
	switch {
	case len(cases) == 0:
		return otherwise
	case len(cases) > 1:
	case Leaves(cases[0].Body):
		return append([]ir.Stmt{ir.Switch{Cases: cases}}, otherwise...)
	case Leaves(otherwise):
		return append([]ir.Stmt{ir.Switch{Cases: []ir.Case{{If: ir.Negate(cases[0].If), Body: otherwise}}}}, cases[0].Body...)
	}
	return []ir.Stmt{ir.Switch{Cases: cases, Default: otherwise}}
}
