package lower

import "github.com/btgen/btgen/internal/ir"

// span is a range of places. The zero value is empty.
type span struct{ lo, hi int }

func (s span) empty() bool { return s.lo == 0 }

func (s span) join(t span) span {
	switch {
	case s.empty():
		return t
	case t.empty():
		return s
	}
	return span{min(s.lo, t.lo), max(s.hi, t.hi)}
}

func (s span) has(at *ir.Var) ir.Expr {
	if s.empty() {
		return no
	}
	return ir.Within{At: at, Lo: s.lo, Hi: s.hi}
}

// reach is the node's span with the gap before it.
func (n *node) reach() span { return n.span.join(span{n.gap, n.gap}) }

// stopping returns the part of the node's span in which it takes any code to stop it.
func (n *node) stopping() span { return n.canceling().join(n.holding()) }

// canceling returns the part of the node's span in which it takes code to cancel it.
func (n *node) canceling() span { return n.whereItActs(n.cancel) }

func (n *node) whereItActs(code []ir.Stmt) (s span) {
	for _, stmt := range code {
		choice, chooses := stmt.(ir.Switch)
		if do, runs := stmt.(ir.Do); runs {
			s = s.join(n.whereItActs(do.Proc.Body))
		} else if !chooses || len(choice.Default) > 0 {
			return n.span
		}
		for _, c := range choice.Cases {
			s = s.join(n.whereItPasses(c.If))
		}
	}
	return s
}

// holding returns the part of the node's span in which it may hold.
func (n *node) holding() span { return n.whereItPasses(n.holds) }

func (n *node) whereItPasses(condition ir.Expr) span {
	switch x := condition.(type) {
	case ir.Within:
		if x.At == n.at {
			return span{x.Lo, x.Hi}
		}
	case ir.Test:
		return n.whereItPasses(x.X)
	case ir.Binary:
		if x.Op == ir.Or {
			return n.whereItPasses(x.X).join(n.whereItPasses(x.Y))
		}
	}
	if never(condition) {
		return span{}
	}
	return n.span
}
