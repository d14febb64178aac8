package lower

import (
	"slices"

	"github.com/btgen/btgen/internal/ir"
)

// fixed makes copies of code in which ir.WindingDown is a constant.
type fixed struct {
	*lowering
	windsDown bool
}

type fixedKey struct {
	proc      *ir.Proc
	windsDown bool
}

func (l *lowering) fixing(windsDown bool) fixed { return fixed{l, windsDown} }

func (f fixed) proc(p *ir.Proc) *ir.Proc {
	if !p.Result { // it is no part of a node's tick
		return p
	}
	if copied := f.fixedProcs[fixedKey{p, f.windsDown}]; copied != nil {
		return copied
	}
	copied := new(*p)
	copied.Body, f.starts[copied] = f.block(p.Body), f.starts[p]
	if f.windsDown && p.Verb == "tick" {
		copied.Verb, copied.Doc = "windDown", procDocs["windDown"]
	}
	if standIn, has := f.standIns[p]; has {
		f.standIns[copied] = f.block(standIn)
	}
	for _, key := range []fixedKey{{p, f.windsDown}, {copied, false}, {copied, true}} {
		f.fixedProcs[key] = copied
	}
	return copied
}

func (f fixed) block(code []ir.Stmt) (copied []ir.Stmt) {
	for _, s := range code {
		copied = append(copied, f.stmt(s)...)
	}
	return copied
}

func (f fixed) stmt(s ir.Stmt) []ir.Stmt {
	switch s := s.(type) {
	case ir.Switch:
		var cases []ir.Case
		for _, c := range s.Cases {
			if c.If = f.expr(c.If); always(c.If) {
				return choose(cases, f.block(c.Body))
			} else if !never(c.If) {
				cases = append(cases, ir.Case{If: c.If, Body: f.block(c.Body)})
			}
		}
		return choose(cases, f.block(s.Default))
	case ir.Steps:
		s.Steps = slices.Clone(s.Steps)
		for k, step := range s.Steps {
			s.Steps[k] = f.block(step)
		}
		return []ir.Stmt{s}
	case ir.Loop:
		return loop(s.While, f.block(s.Body))
	case ir.Do:
		return do(f.proc(s.Proc))
	case ir.Set:
		return set(s.Dst, f.expr(s.X))
	case ir.Call:
		s.Extra = f.expr(s.Extra)
		return []ir.Stmt{s}
	}
	return []ir.Stmt{s}
}

func (f fixed) expr(x ir.Expr) ir.Expr {
	switch x := x.(type) {
	case *ir.Var:
		if x == ir.WindingDown {
			return boolean(f.windsDown)
		}
	case ir.Not:
		return not(f.expr(x.X))
	case ir.Binary:
		if x.Op == ir.And {
			return and(f.expr(x.X), f.expr(x.Y))
		}
		if x.Op == ir.Or {
			return or(f.expr(x.X), f.expr(x.Y))
		}
	case ir.Eval:
		x.Extra = f.expr(x.Extra)
		return x
	case ir.Apply:
		x.Args = slices.Clone(x.Args)
		for k, arg := range x.Args {
			x.Args[k] = f.expr(arg)
		}
		return x
	case ir.Callback:
		return ir.Callback{Proc: f.proc(x.Proc)}
	}
	return x
}
