package flow

import (
	"maps"
	"slices"

	"github.com/btgen/btgen/dsl/ir"
)

// maxCopied is how many statements a stage may have in common with others. Copies spare agents
// a visit to a stage that only joins them, but without a limit the code would grow as a square.
const maxCopied = 14

// open adds a stage, and returns its path.
func (w *walker) open(stage *Stage, known facts) *path {
	p := &path{facts: known}
	w.stages, w.tops = append(w.stages, stage), append(w.tops, top{stage, p})
	return p
}

// station ends paths at a batch leaf, or at a procedure that has some, and returns the one after it.
func (w *walker) station(s ir.Stmt, paths []*path) []*path {
	stage := &Stage{Station: s, Title: takeTitle(paths)}
	_, isCall := s.(ir.Call)
	if !isCall {
		for _, p := range paths {
			w.forgetEffects(p.facts, s)
		}
	}
	after := []*path{w.gather(stage, paths, agreed(paths))}
	if !isCall {
		return after
	}
	return w.block(stage.TakeResult(), after)
}

// TakeResult gives the stage of a batch leaf its Result and Raised, and returns the code that reads them for one agent.
func (s *Stage) TakeResult() (take []ir.Stmt) {
	call := s.Station.(ir.Call)
	if call.Dst != nil {
		s.Result = &ir.Var{Type: call.Dst.Type, Slot: Outside}
		take = []ir.Stmt{ir.Set{Dst: call.Dst, X: s.Result}}
	}
	if call.Operand.Fallible {
		s.Raised = &ir.Var{Type: ir.BoolType, Slot: Outside}
		take = []ir.Stmt{ir.Switch{Cases: []ir.Case{{If: s.Raised, Body: call.OnError}}, Default: take}}
	}
	return take
}

// takeTitle removes the comments at the ends of paths, which are about what comes next.
func takeTitle(paths []*path) (title []ir.Stmt) {
	for _, p := range paths {
		end := len(p.code)
		for end > 0 && isComment(p.code[end-1]) {
			end--
		}
		if len(p.code)-end > len(title) {
			title = slices.Clone(p.code[end:])
		}
		p.code = p.code[:end]
	}
	return title
}

// agreed returns what is known on all paths, and will still be in a later stage.
func agreed(paths []*path) facts {
	common := meet(paths)
	common.forgetAll(func(v *ir.Var) bool { return v.Slot < ir.Local })
	return common
}

// gather sends the agents of paths to a new stage, and returns its path.
func (w *walker) gather(stage *Stage, paths []*path, known facts) *path {
	for _, p := range paths {
		w.send(p, stage, known)
	}
	p := w.open(stage, maps.Clone(known))
	for _, local := range w.locals {
		var x ir.Expr
		switch v, ok := known[local]; {
		case !ok:
			x, p.facts[local] = w.columns.of(local), value{source: w.columns.of(local)}
		case v.source != nil:
			x = v.source
		default:
			x = ir.Const{Type: local.Type, Value: v.number}
		}
		p.code = append(p.code, ir.Set{Dst: local, X: x})
	}
	return p
}

// send stores the locals that a stage cannot know, and ends the path. Most stores are pruned later.
func (w *walker) send(p *path, to *Stage, known facts) {
	do, _ := to.Station.(ir.Do)
	for _, local := range w.locals {
		if _, ok := known[local]; !ok && (do.Proc == nil || local != assigned(do, w.Status)) {
			w.store(p, local)
		}
	}
	p.code = append(p.code, Send{To: to})
}

func (w *walker) store(p *path, local *ir.Var) {
	if column := w.columns.of(local); p.facts.of(local) != p.facts.of(column) {
		p.code = append(p.code, ir.Set{Dst: column, X: local})
	}
}

// repeat turns a loop into stages that run until no agent is sent back to the first.
func (w *walker) repeat(s ir.Loop, paths []*path) []*path {
	first := &Stage{Repeat: []*Stage{}}
	enter := []ir.Stmt{ir.Switch{Cases: []ir.Case{{If: s.While, Body: []ir.Stmt{Send{To: first}}}}}}
	after := w.block(enter, paths)

	outer := w.stages
	w.stages = nil
	body := w.gather(first, nil, facts{})
	body.facts.learn(s.While, true)
	after = append(after, w.block(enter, w.block(s.Body, []*path{body}))...)
	first.Repeat, w.stages = w.stages[1:], outer
	w.stages = append(w.stages, first)
	return after
}

// joinBefore returns paths, or one stage for them all if they would copy too much.
func (w *walker) joinBefore(s ir.Stmt, paths []*path) []*path {
	if len(paths) == 1 {
		return paths
	}
	ahead, _ := w.leadIn([]ir.Stmt{s})
	if !slices.ContainsFunc(paths[1:], func(p *path) bool { return ahead > 0 && p.copied+ahead > maxCopied }) {
		return paths
	}
	return []*path{w.gather(&Stage{Title: takeTitle(paths)}, paths, agreed(paths))}
}

// weight is what a statement adds to a stage's size, without the blocks inside it.
func (w *walker) weight(s ir.Stmt) int {
	switch s := s.(type) {
	case ir.Comment, ir.Count, ir.Steps, Send:
		return 0
	case ir.Call, ir.Do:
		if w.isWide(s) {
			return 0
		}
	}
	return 1
}

// leadIn returns the weight of the statements that an agent can reach in a block
// before it meets a station, and whether it can get through the block so.
func (w *walker) leadIn(block []ir.Stmt) (weight int, through bool) {
	for _, s := range block {
		weight += w.weight(s)
		switch s := s.(type) {
		case ir.Call, ir.Do:
			through = !w.isWide(s)
		case ir.Steps:
			var inner int
			inner, through = w.leadIn(slices.Concat(s.Steps...))
			weight += inner
		case ir.Switch:
			through = false
			for _, arm := range ir.Blocks(s) {
				inner, open := w.leadIn(arm)
				weight, through = weight+inner, through || open
			}
		case ir.Loop:
			if through = true; !w.isWide(s) {
				inner, _ := w.leadIn(s.Body)
				weight += inner
			}
		default:
			through = true
		}
		if !through {
			return weight, false
		}
	}
	return weight, true
}
