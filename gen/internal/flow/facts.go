package flow

import (
	"maps"
	"slices"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// facts is what is known of variables at one point in the code. A local may be known to equal
// a constant or a variable that is no local. Any other variable can only be known as a constant.
type facts map[*ir.Var]value

// value is a constant, or what another variable holds.
type value struct {
	source   *ir.Var // nil for a constant
	asStatus bool    // it is StatusOf(source)
	number   int64
}

// of returns the most that is known of v.
func (f facts) of(v *ir.Var) value {
	if known, ok := f[v]; ok {
		return f.resolve(known)
	}
	return value{source: v}
}

func (f facts) resolve(v value) value {
	constant, ok := f[v.source]
	switch {
	case !ok:
		return v
	case v.asStatus:
		return value{number: int64(bt.StatusOf(constant.number != 0))}
	}
	return constant
}

// valueOf returns an expression as a value, if it is one.
func (f facts) valueOf(x ir.Expr) (value, bool) {
	switch x := x.(type) {
	case ir.Const:
		return value{number: x.Value}, true
	case *ir.Var:
		if x.Slot != ir.Local {
			return value{source: x}, true
		}
		known, ok := f[x]
		return known, ok
	case ir.Binary:
		left, knownLeft := f.valueOf(x.X)
		right, isConstant := x.Y.(ir.Const)
		if left = f.resolve(left); knownLeft && left.source == nil && isConstant && bitOps[x.Op] != nil {
			return value{number: bitOps[x.Op](left.number, right.Value)}, true
		}
	case ir.Apply:
		if x.Func != ir.StatusOf {
			break
		}
		if passes, ok := f.valueOf(x.Args[0]); ok && passes.source != nil && passes.source.Slot == Outside {
			return value{source: passes.source, asStatus: true}, true
		}
	}
	return value{}, false
}

var bitOps = map[ir.Op]func(x, y int64) int64{
	ir.BitAnd:    func(x, y int64) int64 { return x & y },
	ir.BitOr:     func(x, y int64) int64 { return x | y },
	ir.BitAndNot: func(x, y int64) int64 { return x &^ y },
}

// assign notes that v is set to x, and reports whether that is needless.
func (f facts) assign(v *ir.Var, x ir.Expr) (needless bool) {
	known, ok := f.valueOf(x)
	ok = ok && (known.source == nil || known.asStatus || known.source.Type == v.Type)
	if v.Slot == ir.Local {
		if delete(f, v); ok {
			f[v] = known
		}
		return false
	}
	if known = f.resolve(known); ok && known == f.of(v) {
		return true
	}
	if f.forget(v); ok && known.source == nil {
		f[v] = known
	}
	if local, isVar := x.(*ir.Var); isVar && local.Slot == ir.Local && local.Type == v.Type {
		f[local] = value{source: v}
	}
	return false
}

// forget notes that v has changed.
func (f facts) forget(v *ir.Var) {
	for local, known := range f {
		if known.source != v {
			continue
		}
		if f[local] = f.resolve(known); f[local].source != nil {
			delete(f, local)
		}
	}
	delete(f, v)
}

// forgetAll forgets each variable that changed reports.
func (f facts) forgetAll(changed func(*ir.Var) bool) {
	for v, known := range maps.Clone(f) {
		for _, v := range []*ir.Var{v, known.source} {
			if v != nil && changed(v) {
				f.forget(v)
			}
		}
	}
}

func isSlot(v *ir.Var) bool { return v.Slot > ir.Local }

// assuming returns the facts where a condition has passed, or has not.
func (f facts) assuming(condition ir.Expr, passed bool) facts {
	f = maps.Clone(f)
	f.learn(condition, passed)
	return f
}

func (f facts) learn(condition ir.Expr, passed bool) {
	switch x := condition.(type) {
	case *ir.Var:
		f.learnEqual(x, ir.Const{Value: int64(bt.Bit(passed))})
	case ir.Not:
		f.learn(x.X, !passed)
	case ir.Within:
		if passed && x.Lo == x.Hi {
			f.learnEqual(x.At, ir.Const{Value: int64(x.Lo)})
		}
	case ir.Binary:
		switch {
		case x.Op == ir.And && passed, x.Op == ir.Or && !passed:
			f.learn(x.X, passed)
			f.learn(x.Y, passed)
		case x.Op == ir.Equal && passed, x.Op == ir.NotEqual && !passed:
			f.learnEqual(x.X, x.Y)
		}
	}
}

func (f facts) learnEqual(x, y ir.Expr) {
	v, isVar := x.(*ir.Var)
	constant, isConstant := y.(ir.Const)
	if !isVar || !isConstant {
		return
	}
	if known := f.of(v); known.source != nil && !known.asStatus {
		f[known.source] = value{number: constant.Value}
	}
}

// meet returns what is known on all paths.
func meet(paths []*path) facts {
	common := facts{}
	try := func(v *ir.Var, known value) {
		// To equal a variable says more than to equal a constant, which is then known of that variable too.
		if common[v].source == nil && !slices.ContainsFunc(paths, func(p *path) bool { return p.facts.of(v) != p.facts.resolve(known) }) {
			common[v] = known
		}
	}
	for _, p := range paths {
		for v, known := range p.facts {
			try(v, p.facts.resolve(known))
			try(v, known)
		}
	}
	return common
}
