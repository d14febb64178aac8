package emit

import (
	"maps"
	"slices"

	"github.com/btgen/btgen/dsl/ir"
)

// locals is a set of local variables.
type locals map[*ir.Var]bool

func union(sets ...locals) locals {
	all := locals{}
	for _, s := range sets {
		maps.Copy(all, s)
	}
	return all
}

// effect is what a stretch of code does to locals.
type effect struct {
	reads  locals // before it sets them, on some path
	sets   locals // on every path
	maySet locals
}

func newEffect() effect { return effect{locals{}, locals{}, locals{}} }

// liveBefore returns the locals whose values matter before the code, given those that matter after it.
func (e effect) liveBefore(after locals) locals {
	live := maps.Clone(e.reads)
	for v := range after {
		if !e.sets[v] {
			live[v] = true
		}
	}
	return live
}

// then adds code that follows, and that runs on every path if certain.
func (e effect) then(next effect, certain bool) {
	for v := range next.reads {
		if !e.sets[v] {
			e.reads[v] = true
		}
	}
	maps.Copy(e.maySet, next.maySet)
	if certain {
		maps.Copy(e.sets, next.sets)
	}
}

func (e effect) set(v *ir.Var) {
	if v != nil && v.Slot == ir.Local {
		e.sets[v], e.maySet[v] = true, true
	}
}

func readsOf(exprs ...ir.Expr) locals {
	reads := locals{}
	for _, x := range exprs {
		ir.Inspect(x, func(x ir.Expr) {
			if v, ok := x.(*ir.Var); ok && v.Slot == ir.Local {
				reads[v] = true
			}
		})
	}
	return reads
}

func (t *tree) effectOf(block ...ir.Stmt) effect {
	e := newEffect()
	for _, s := range block {
		e.then(t.stmtEffect(s), true)
	}
	return e
}

func (t *tree) stmtEffect(s ir.Stmt) effect {
	e := effect{readsOf(ir.Reads(s)...), locals{}, locals{}}
	switch s := s.(type) {
	case ir.Set:
		if element, ok := s.Dst.(ir.Index); ok {
			e.set(element.Array)
		} else {
			e.set(s.Dst.(*ir.Var))
		}
	case ir.Count:
		e.reads[t.Status] = true
	case ir.Do:
		if s.Proc.Result {
			e.set(t.Status)
		}
	case ir.Call:
		e.then(t.effectOf(s.OnError...), false)
		e.set(s.Dst) // or else its value has no meaning
	case ir.Loop:
		e.then(t.effectOf(s.Body...), false)
	case ir.Steps:
		e.then(t.effectOf(s.Steps[0]...), true)
		e.then(effect{reads: locals{t.Status: true}}, false)
		for _, step := range s.Steps[1:] {
			e.then(t.effectOf(step...), false)
		}
	case ir.Switch:
		common := t.effectOf(s.Default...)
		e.then(common, false)
		for _, c := range s.Cases {
			arm := t.effectOf(c.Body...)
			e.then(arm, false)
			maps.DeleteFunc(common.sets, func(v *ir.Var, _ bool) bool { return !arm.sets[v] })
		}
		e.sets = common.sets
	}
	return e
}

// withoutDeadSets drops the block's own statements that set a local to a constant that nothing reads.
func (t *tree) withoutDeadSets(block []ir.Stmt, live locals) (kept []ir.Stmt) {
	for _, s := range slices.Backward(block) {
		if set, ok := s.(ir.Set); ok {
			v, _ := set.Dst.(*ir.Var)
			if _, constant := set.X.(ir.Const); constant && v != nil && v.Slot == ir.Local && !live[v] {
				continue
			}
		}
		kept, live = append(kept, s), t.effectOf(s).liveBefore(live)
	}
	slices.Reverse(kept)
	return kept
}
