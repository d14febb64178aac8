package lower

import (
	"slices"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// The builders here fold constants, so that a rule can be written for the general
// case and a tree still pays only for what it uses.

var (
	status = &ir.Var{Name: "status", Type: ir.StatusType, Slot: ir.Local}

	windingDown ir.Expr = ir.WindingDown

	yes, no = ir.Bool(true), ir.Bool(false)
	nowhere = place(0)

	success = ir.StatusConst(bt.Success)
	failure = ir.StatusConst(bt.Failure)
	running = ir.StatusConst(bt.Running)
)

func place(id int) ir.Expr { return ir.Const{Type: ir.PlaceType, Value: int64(id)} }
func number(n int) ir.Expr { return ir.Const{Type: ir.IndexType, Value: int64(n)} }

func boolean(b bool) ir.Expr { return ir.Bool(b) }

// always reports whether x is the constant true.
func always(x ir.Expr) bool { return x == yes }

// never reports whether x is the constant false.
func never(x ir.Expr) bool { return x == no }

func binary(x ir.Expr, op ir.Op, y ir.Expr) ir.Expr { return ir.Binary{X: x, Op: op, Y: y} }

func is(s bt.Status) ir.Expr { return binary(status, ir.Equal, ir.StatusConst(s)) }

func not(x ir.Expr) ir.Expr { return ir.Negate(x) }

// and may leave x out when y is false, so x must have no effect then.
func and(x, y ir.Expr) ir.Expr {
	switch {
	case never(x) || always(y):
		return x
	case always(x) || never(y):
		return y
	}
	return binary(x, ir.And, y)
}

func or(x, y ir.Expr) ir.Expr {
	switch {
	case always(x) || never(y):
		return x
	case never(x) || always(y):
		return y
	}
	return binary(x, ir.Or, y)
}

func apply(f ir.Func, args ...ir.Expr) ir.Expr { return ir.Apply{Func: f, Args: args} }

func block(parts ...[]ir.Stmt) []ir.Stmt { return slices.Concat(parts...) }

func set(dst, x ir.Expr) []ir.Stmt { return []ir.Stmt{ir.Set{Dst: dst, X: x}} }

func add(v *ir.Var, op ir.Op, n int) []ir.Stmt { return set(v, binary(v, op, number(n))) }

func run(x ir.Expr) []ir.Stmt { return []ir.Stmt{ir.Run{X: x}} }

func do(p *ir.Proc) []ir.Stmt { return []ir.Stmt{ir.Do{Proc: p}} }

// only returns the code if it is wanted.
func only(wanted bool, code ...[]ir.Stmt) []ir.Stmt { return when(boolean(wanted), code...) }

func when(condition ir.Expr, then ...[]ir.Stmt) []ir.Stmt {
	return ifElse(condition, block(then...), nil)
}

// ifElse leaves the condition out if there is nothing to do either way.
func ifElse(condition ir.Expr, then, otherwise []ir.Stmt) []ir.Stmt {
	if len(then) == 0 {
		condition, then, otherwise = not(condition), otherwise, nil
	}
	if len(then) == 0 {
		return nil
	}
	return choose([]ir.Case{{If: condition, Body: then}}, otherwise)
}

func choose(cases []ir.Case, otherwise []ir.Stmt) []ir.Stmt {
	cases = slices.DeleteFunc(cases, func(c ir.Case) bool { return never(c.If) })
	if k := slices.IndexFunc(cases, func(c ir.Case) bool { return always(c.If) }); k >= 0 {
		cases, otherwise = cases[:k], cases[k].Body
	}
	if len(cases) == 0 {
		return otherwise
	}
	return []ir.Stmt{ir.Switch{Cases: cases, Default: otherwise}}
}

func loop(condition ir.Expr, body ...[]ir.Stmt) []ir.Stmt {
	return []ir.Stmt{ir.Loop{While: condition, Body: block(body...)}}
}

// chain is a list of steps, each of which runs if the last left a certain status.
type chain struct {
	steps [][]ir.Stmt
	open  bool // the last step always leaves that status, so the next needs no test
}

func (c *chain) add(alwaysGoesOn bool, code ...[]ir.Stmt) {
	if !c.open {
		c.steps = append(c.steps, nil)
	}
	last := &c.steps[len(c.steps)-1]
	*last, c.open = append(*last, block(code...)...), alwaysGoesOn
}

func (c *chain) while(goOn bt.Status) []ir.Stmt {
	switch len(c.steps) {
	case 0:
		return nil
	case 1:
		return c.steps[0]
	case 2:
		return block(c.steps[0], when(is(goOn), c.steps[1]))
	}
	return []ir.Stmt{ir.Steps{While: ir.StatusConst(goOn), Steps: c.steps}}
}
