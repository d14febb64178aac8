package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/internal/ir"
)

func goDataType(t *dsl.Type) *gocode.DataType { return t.Ref.(*gocode.DataType) }

// scoped returns the user's code, which may read the tree's parameters and the variables of a scope.
func (f *function) scoped(code gocode.Code, scope *ir.Scope) *jen.Statement {
	s := jen.Null()
	for _, part := range code {
		switch {
		case part.Variable != nil:
			s.Add(f.value(scope.Of(part.Variable)))
		case part.Context != 0:
			s.Add(f.context(part.Context))
		default:
			s.Add(f.user(gocode.Code{part}))
		}
	}
	return s
}

// onValues writes the functions on the user's values. It returns nil for any other.
func (f *function) onValues(x ir.Apply) (*jen.Statement, int) {
	v := func(k int) *jen.Statement { return f.expr(x.Args[k]) }
	var code *jen.Statement
	switch x.Func {
	case ir.Same:
		return f.same(x.Args[0].(*ir.Var), x.Args[1].(*ir.Var))
	case ir.Fill:
		code = f.impl("Fill").Call(jen.Op("&").Add(v(0)), v(1))
	case ir.Empty:
		code = f.impl("Empty").Call(jen.Op("&").Add(v(0)))
	case ir.Length:
		code = jen.Int64().Call(jen.Len(v(0)))
	case ir.Element:
		code = v(0).Op("=").Add(v(1)).Index(v(2))
	case ir.Number:
		code = v(0).Op("=").Add(f.goType(x.Args[0].(*ir.Var))).Call(v(1))
	case ir.CopyKept, ir.CopyKeptForParent:
		code = f.copyKept(x.Args[0].(*ir.Var), x.Args[1].(*ir.Var), x.Func == ir.CopyKeptForParent)
	}
	return code, unaryLevel
}

func (f *function) same(a, b *ir.Var) (*jen.Statement, int) {
	code, level := jen.Null(), unaryLevel
	for k, part := range goDataType(a.Of).Compared() {
		if k > 0 {
			code, level = code.Op("&&"), andLevel
		}
		switch x, y := f.value(a).Id(part.Path), f.value(b).Id(part.Path); part.How {
		case gocode.AsFloat:
			code.Add(f.impl("SameFloat").Call(x, y))
		case gocode.ByRuntime:
			code.Add(f.impl("SameValue").Call(x, y))
		default:
			code, level = code.Add(x.Op("==").Add(y)), min(level, compareLevel)
		}
	}
	return code, level
}

func (f *function) copyKept(to, from *ir.Var, forParent bool) *jen.Statement {
	paths := goOperand(to.Value).Kept
	if forParent {
		paths = goOperand(to.Value).KeptForParent
	}
	if slices.Contains(paths, gocode.Unnameable) {
		return f.impl("CopyKept").Call(jen.Op("&").Add(f.value(to)), jen.Op("&").Add(f.value(from)), jen.Lit(forParent))
	}
	var fields, values []jen.Code
	for _, path := range paths {
		fields, values = append(fields, f.value(to).Id(path)), append(values, f.value(from).Id(path))
	}
	return jen.List(fields...).Op("=").List(values...)
}

// perAgent returns the local that holds one agent's value for an argument of a batch leaf.
func perAgent(x ir.Eval, position int) *ir.Var {
	return x.Scope.Of(goOperand(x.Operand).Args[position][0].Variable)
}
