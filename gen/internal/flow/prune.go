package flow

import (
	"maps"
	"slices"

	"github.com/btgen/btgen/dsl/ir"
)

// variables is a set.
type variables map[*ir.Var]bool

func (vs variables) add(others variables) {
	for v, in := range others {
		vs[v] = vs[v] || in
	}
}

// pruner drops assignments to locals and columns that nothing reads, and choices that are then empty.
type pruner struct{ status *ir.Var }

// stages gives each stage its Body. A loop's stages need what each other needs, so it goes round until that settles.
func (p pruner) stages(tops []top, result variables) {
	for settled := false; !settled; {
		settled = true
		for _, t := range slices.Backward(tops) {
			live := maps.Clone(result)
			t.Body = p.block(t.code, live)
			maps.DeleteFunc(live, func(v *ir.Var, in bool) bool { return !in || v.Slot != Column })
			settled = settled && maps.Equal(live, t.needs)
			t.needs = live
		}
	}
}

// block turns live from the variables that are read after the block into those read from its start on.
func (p pruner) block(block []ir.Stmt, live variables) (kept []ir.Stmt) {
	for _, s := range slices.Backward(block) {
		if s = p.stmt(s, live); s != nil {
			p.noteReads(s, live)
			kept = append(kept, s)
		}
	}
	slices.Reverse(kept)
	return kept
}

func (p pruner) noteReads(s ir.Stmt, live variables) {
	if _, ok := s.(ir.Count); ok {
		live[p.status] = true
	}
	for _, x := range ir.Reads(s) {
		ir.Inspect(x, func(x ir.Expr) {
			if v, ok := x.(*ir.Var); ok {
				live[v] = true
			}
		})
	}
}

// stmt returns what is left of s, or nil. It leaves what s itself reads to the caller.
func (p pruner) stmt(s ir.Stmt, live variables) ir.Stmt {
	switch s := s.(type) {
	case Send:
		clear(live)
		live.add(s.To.needs)
	case ir.Set:
		if v, ok := s.Dst.(*ir.Var); ok && !isSlot(v) && !live[v] && pure(s.X) {
			return nil
		}
	case ir.Call:
		onError := maps.Clone(live)
		s.OnError = p.block(s.OnError, onError)
		delete(live, s.Dst)
		live.add(onError)
		return s
	case ir.Switch:
		return p.choice(s, live)
	case ir.Steps:
		after, steps := maps.Clone(live), make([][]ir.Stmt, len(s.Steps))
		for k, step := range slices.Backward(s.Steps) {
			if steps[k] = p.block(step, live); k > 0 {
				live.add(after)
				live[p.status] = true
			}
		}
		return ir.Steps{While: s.While, Steps: steps}
	case ir.Loop:
		p.noteReads(s, live)
		body := maps.Clone(live)
		ir.Walk(s.Body, func(s ir.Stmt) { p.noteReads(s, body) })
		body[p.status] = true // a Steps may read it
		s.Body = p.block(s.Body, body)
		live.add(body)
		return s
	}
	delete(live, assigned(s, p.status))
	return s
}

func (p pruner) choice(s ir.Switch, live variables) ir.Stmt {
	after := maps.Clone(live)
	kept := ir.Switch{Default: p.block(s.Default, live)}
	if isEmpty(kept.Default) {
		kept.Default = nil
	}
	for _, c := range slices.Backward(s.Cases) {
		arm := maps.Clone(after)
		c.Body = p.block(c.Body, arm)
		if live.add(arm); kept.Cases != nil || kept.Default != nil || !isEmpty(c.Body) || !pure(c.If) {
			kept.Cases = slices.Insert(kept.Cases, 0, c)
		}
	}
	switch {
	case len(kept.Cases) == 0:
		return nil
	case len(kept.Cases) == 1 && isEmpty(kept.Cases[0].Body) && kept.Default != nil:
		return ir.Switch{Cases: []ir.Case{{If: ir.Negate(kept.Cases[0].If), Body: kept.Default}}}
	}
	return kept
}

func isEmpty(block []ir.Stmt) bool {
	return !slices.ContainsFunc(block, func(s ir.Stmt) bool { return !isComment(s) })
}
