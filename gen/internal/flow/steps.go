package flow

import (
	"maps"

	"github.com/btgen/btgen/dsl/ir"
)

// stair is a Steps as one path takes it.
type stair struct {
	outer *path
	steps []*path // a step whose test is known to pass is part of the one before it
	tests []ir.Expr
	ends  []*path
}

func (w *walker) steps(s ir.Steps, paths []*path) (after []*path) {
	var stairs []*stair
	stairOf := map[*path]*stair{}
	enter := func(outer *path) *path {
		first := outer.inner(maps.Clone(outer.facts))
		stairOf[outer] = &stair{outer: outer, steps: []*path{first}}
		stairs = append(stairs, stairOf[outer])
		return first
	}
	var going []*path
	for _, p := range paths {
		going = append(going, enter(p))
	}
	goesOn := ir.Binary{X: w.Status, Op: ir.Equal, Y: s.While}
	for k, step := range s.Steps {
		ended := w.block(step, going)
		going = nil
		for _, p := range ended {
			if p.parent == nil {
				p = enter(p)
			}
			test := ir.Bool(false)
			if k < len(s.Steps)-1 {
				test = p.facts.decide(goesOn)
			}
			if next := stairOf[p.parent].descend(p, test); next != nil {
				going = append(going, next)
			}
		}
	}
	for _, st := range stairs {
		if st.outer.code = append(st.outer.code, st.code(s.While)...); st.outer.resume(st.ends) {
			after = append(after, st.outer)
		}
	}
	return after
}

// descend returns the path of the next step, or nil if test cannot pass.
func (st *stair) descend(p *path, test ir.Expr) *path {
	switch test {
	case ir.Bool(true):
		return p
	case ir.Bool(false):
		st.ends = append(st.ends, p)
		return nil
	}
	next := &path{facts: p.facts.assuming(test, true), copied: p.copied, parent: p.parent}
	p.facts.learn(test, false)
	st.steps, st.tests, st.ends = append(st.steps, next), append(st.tests, test), append(st.ends, p)
	return next
}

func (st *stair) code(while ir.Const) []ir.Stmt {
	if len(st.steps) <= 2 {
		code := st.steps[0].code
		if len(st.steps) == 2 {
			code = append(code, ir.Switch{Cases: []ir.Case{{If: st.tests[0], Body: st.steps[1].code}}})
		}
		return code
	}
	all := ir.Steps{While: while}
	for _, step := range st.steps {
		all.Steps = append(all.Steps, step.code)
	}
	return []ir.Stmt{all}
}
