package flow

import (
	"cmp"
	"maps"
	"slices"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// facts is what is known of variables at one point in the code.
type facts map[*ir.Var]bounds

// bounds says that a variable is from lo to hi.
type bounds struct {
	lo, hi int64
	except uint8 // of a status: a bit for each value that it is not
	// unstored marks a constant that the code has yet to assign. Most are never needed.
	unstored bool
}

func exactly(value int64) bounds { return bounds{lo: value, hi: value} }

func (b bounds) allows(value int64) bool {
	return b.lo <= value && value <= b.hi && (value >= 8 || b.except&(1<<value) == 0)
}

// without returns the bounds of a status that is not this value.
func (b bounds) without(value int64) bounds {
	for b.except |= 1 << value; b.lo < b.hi && !b.allows(b.lo); {
		b.lo++
	}
	for b.lo < b.hi && !b.allows(b.hi) {
		b.hi--
	}
	return b
}

// The bounds of the result of a function, and of a task that has ended.
var (
	anyStatus   = bounds{lo: int64(bt.Success), hi: int64(bt.Running)}
	endedStatus = bounds{lo: int64(bt.Success), hi: int64(bt.Failure)}
)

func (f facts) constant(v *ir.Var) (int64, bool) {
	b, ok := f[v]
	return b.lo, ok && b.lo == b.hi
}

// assign notes that v is set to x, which has been reduced, and reports whether that changes nothing.
func (f facts) assign(v *ir.Var, x ir.Expr) (needless bool) {
	c, known := x.(ir.Const)
	if old, ok := f.constant(v); known && ok && old == c.Value || x == ir.Expr(v) {
		return true
	}
	if delete(f, v); known && v.Type != ir.TimeType {
		f[v] = exactly(c.Value)
	} else if apply, _ := x.(ir.Apply); apply.Func == ir.Checked || apply.Func == ir.StatusOf {
		f[v] = endedStatus
	} else if apply.Func == ir.TickSocket || apply.Func == ir.PollJob {
		f[v] = anyStatus
	} else if from, ok := x.(*ir.Var); ok && v.Type == ir.StatusType && f[from] != (bounds{}) {
		f[v] = f[from]
	}
	return false
}

func (f facts) forgetSlots() {
	maps.DeleteFunc(f, func(v *ir.Var, _ bounds) bool { return v.Slot >= 0 })
}

// assuming returns the facts where a condition has passed, or has not.
func (f facts) assuming(condition ir.Expr, passed bool) facts {
	f = maps.Clone(f)
	f.learn(condition, passed)
	return f
}

func (f facts) learn(condition ir.Expr, passed bool) {
	switch x := condition.(type) {
	case *ir.Var:
		f.assign(x, ir.Bool(passed))
	case ir.Not:
		f.learn(x.X, !passed)
	case ir.Noted:
		f.learn(x.X, passed)
	case ir.Within:
		if b, ok := f[x.At]; passed && ok {
			f[x.At] = bounds{lo: max(b.lo, int64(x.Lo)), hi: min(b.hi, int64(x.Hi))}
		} else if passed {
			f[x.At] = bounds{lo: int64(x.Lo), hi: int64(x.Hi)}
		}
	case ir.Binary:
		switch v, isVar := x.X.(*ir.Var); {
		case x.Op == ir.And && passed, x.Op == ir.Or && !passed:
			f.learn(x.X, passed)
			f.learn(x.Y, passed)
		case isVar && isConst(x.Y) && (x.Op == ir.Equal && passed || x.Op == ir.NotEqual && !passed):
			f.assign(v, x.Y)
		case isVar && isConst(x.Y) && (x.Op == ir.Equal || x.Op == ir.NotEqual) && v.Type == ir.StatusType:
			if b, ok := f[v]; ok {
				f[v] = b.without(x.Y.(ir.Const).Value)
			}
		}
	}
}

// meet returns what is known on all ways.
func meet(ways []way) facts {
	common := maps.Clone(ways[0].facts)
	for _, w := range ways[1:] {
		for v, b := range common {
			if other, ok := w.facts[v]; ok && other.lo == b.lo && other.hi == b.hi {
				common[v] = bounds{b.lo, b.hi, b.except & other.except, b.unstored || other.unstored}
			} else if ok && (v.Type == ir.PlaceType || v.Type == ir.StatusType) {
				common[v] = bounds{lo: min(b.lo, other.lo), hi: max(b.hi, other.hi)}
			} else {
				delete(common, v)
			}
		}
	}
	return common
}

// reduce returns an expression without the parts that the facts settle. It may become a constant.
func (f facts) reduce(x ir.Expr) ir.Expr {
	switch x := x.(type) {
	case *ir.Var:
		if c, ok := f.constant(x); ok {
			return ir.Const{Type: x.Type, Value: c}
		}
	case ir.Index:
		return ir.Index{Array: x.Array, At: f.reduce(x.At)}
	case ir.Not:
		return ir.Negate(f.reduce(x.X))
	case ir.Noted:
		x.X = f.reduce(x.X)
		return x
	case ir.Within:
		if b, ok := f[x.At]; ok && (b.hi < int64(x.Lo) || b.lo > int64(x.Hi)) {
			return ir.Bool(false)
		} else if ok && int64(x.Lo) <= b.lo && b.hi <= int64(x.Hi) {
			return ir.Bool(true)
		}
	case ir.Test:
		if f.knowsPlace() {
			if c, known := f.reduce(x.X).(ir.Const); known {
				return c
			}
		}
	case ir.Binary:
		if v, ok := x.X.(*ir.Var); ok && isConst(x.Y) && (x.Op == ir.Equal || x.Op == ir.NotEqual) {
			if b, ok := f[v]; ok && !b.allows(x.Y.(ir.Const).Value) {
				return ir.Bool(x.Op == ir.NotEqual)
			}
		}
		return fold(f.reduce(x.X), x.Op, f.reduce(x.Y))
	case ir.Eval:
		x.Extra = f.reduce(x.Extra)
		return x
	case ir.Apply:
		x.Args = slices.Clone(x.Args)
		for k, arg := range x.Args {
			x.Args[k] = f.reduce(arg)
		}
		return foldApply(x)
	}
	return x
}

// knowsPlace reports whether some place is known exactly. If not, it is not worth looking into a predicate.
func (f facts) knowsPlace() bool {
	for v, b := range f {
		if v.Type == ir.PlaceType && b.lo == b.hi {
			return true
		}
	}
	return false
}

func foldApply(x ir.Apply) ir.Expr {
	if x.Func == ir.Checked && isConst(x.Args[3]) && endedStatus.allows(x.Args[3].(ir.Const).Value) {
		return x.Args[3]
	}
	if x.Func != ir.StatusOf && x.Func != ir.OutcomeOf || !isConst(x.Args[0]) {
		return x
	}
	value := x.Args[0].(ir.Const).Value
	if x.Func == ir.OutcomeOf {
		return ir.Const{Type: ir.OutcomeType, Value: value}
	}
	return ir.StatusConst(bt.StatusOf(value != 0))
}

func fold(x ir.Expr, op ir.Op, y ir.Expr) ir.Expr {
	left, knownLeft := x.(ir.Const)
	right, knownRight := y.(ir.Const)
	if op == ir.And || op == ir.Or {
		settles := func(c ir.Const) bool { return (c.Value != 0) == (op == ir.Or) }
		switch {
		case knownLeft && settles(left), knownRight && !settles(right):
			return x
		case knownLeft, knownRight && pure(x):
			return y
		}
	}
	if !knownLeft || !knownRight || left.Type == ir.FloatType {
		return ir.Binary{X: x, Op: op, Y: y}
	}
	if passes, compares := comparisons[op]; compares {
		return ir.Bool(passes[1+cmp.Compare(left.Value, right.Value)])
	}
	return ir.Const{Type: left.Type, Value: ir.Calculate(left.Value, op, right.Value)}
}

// comparisons has, for each, whether it passes for less, equal and greater.
var comparisons = map[ir.Op][3]bool{
	ir.Less: {true, false, false}, ir.Equal: {false, true, false}, ir.Greater: {false, false, true},
	ir.NotLess: {false, true, true}, ir.NotEqual: {true, false, true}, ir.NotMore: {true, true, false},
}

func isConst(x ir.Expr) bool {
	_, ok := x.(ir.Const)
	return ok
}

// pure reports whether x can be left unevaluated.
func pure(x ir.Expr) bool {
	effects := false
	ir.Inspect(x, func(x ir.Expr) {
		switch x := x.(type) {
		case ir.Eval, Counted, Returned:
			effects = true
		case ir.Test:
			effects = effects || !pure(x.X)
		case ir.Apply:
			effects = effects || x.Func != ir.StatusOf && x.Func != ir.Same && x.Func != ir.Length
		}
	})
	return !effects
}

func readsLocals(x ir.Expr) bool {
	read := variables{}
	read.addReads(x)
	return len(read) > 0
}
