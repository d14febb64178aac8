package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
)

func (f *function) stmts(stmts []ir.Stmt) (code []jen.Code) {
	for _, s := range stmts {
		code = append(code, f.stmt(s)...)
	}
	return code
}

// stmt returns a statement of a block or a route.
func (f *function) stmt(s ir.Stmt) []jen.Code {
	switch s := s.(type) {
	case ir.Comment:
		return []jen.Code{comment(string(s))}
	case ir.Set:
		return []jen.Code{f.set(s)}
	case ir.Run:
		return []jen.Code{f.run(s.X)}
	case flow.Count:
		return []jen.Code{f.count(s)}
	case flow.Try:
		return []jen.Code{f.try(s)}
	case *flow.Batch:
		return f.batchLeafForOne(s)
	case *flow.Invoke:
		return f.invokeFunc(s)
	}
	panic(fmt.Sprintf("emit: unknown statement %T", s))
}

func (f *function) count(c flow.Count) *jen.Statement {
	if c.From == c.To {
		return f.use("r").Dot("Count").Call(f.expr(place(c.From)), f.expr(c.Status))
	}
	return f.use("r").Dot("CountUp").Call(f.expr(place(c.From)), f.expr(place(c.To)), f.expr(c.Status))
}

// run evaluates an expression for its effect. A condition may be one, if nothing depends on its answer.
func (f *function) run(x ir.Expr) jen.Code {
	switch x := x.(type) {
	case ir.Apply, ir.Noted:
		return f.expr(x)
	case ir.Eval:
		if x.As == 0 {
			return f.expr(x)
		}
	}
	return jen.Id("_").Op("=").Add(f.expr(x))
}

func (f *function) set(s ir.Set) jen.Code {
	dst, isVar := s.Dst.(*ir.Var)
	switch binary, isBinary := s.X.(ir.Binary); {
	case !isVar:
		return f.expr(s.Dst).Op("=").Add(f.expr(s.X))
	case s.X == ir.Zero{} && dst.Type == ir.DataType:
		return f.impl("Clear").Call(jen.Op("&").Add(f.variable(dst)))
	case s.X == ir.Zero{}:
		return f.variable(dst).Op("=").Add(f.goType(dst)).Values()
	case dst.Type == ir.TimeType:
		return f.variable(dst).Dot("Set").Call(f.expr(s.X))
	case isBinary && binary.X == s.Dst && levels[binary.Op] > compareLevel:
		if (binary.Op == ir.Plus || binary.Op == ir.Minus) && binary.Y == (ir.Const{Type: ir.IndexType, Value: 1}) {
			return f.variable(dst).Op(string(binary.Op + binary.Op))
		}
		return f.variable(dst).Op(string(binary.Op) + "=").Add(f.expr(binary.Y))
	}
	return f.variable(dst).Op("=").Add(f.expr(s.X))
}

// try calls a leaf that may return an error, or no value. It is one simple statement, unless the result must be converted.
func (f *function) try(s flow.Try) jen.Code {
	if s.Found != nil {
		return jen.List(f.variable(s.Dst), f.variable(s.Found)).Op("=").Add(f.leaf(s.Eval))
	}
	if s.Dst == nil {
		return f.variable(f.Err).Op("=").Add(f.leaf(s.Eval))
	}
	results := jen.List(f.variable(s.Dst), f.variable(f.Err))
	if !f.converts(s.Eval) {
		return results.Op("=").Add(f.leaf(s.Eval))
	}
	return jen.Block(
		jen.List(f.id("value"), f.id("failure")).Op(":=").Add(f.leaf(s.Eval)),
		results.Op("=").List(f.convert(s.Eval, f.id("value")), f.id("failure")))
}

func (f *function) converts(x ir.Eval) bool {
	result := jen.Null()
	return f.convert(x, result) != result
}

func (f *function) invokeFunc(s *flow.Invoke) (code []jen.Code) {
	if s.Waits && s.Func.Back != nil {
		code = append(code, f.use("l").Dot(f.kept[s.Func.Back]).Op("=").Id(f.entries[s.After.Number]))
	}
	call := f.call(s.Func)
	if s.Func.Result || s.Waits {
		call = f.variable(f.Status).Op("=").Add(call)
	}
	switch {
	case s.Waits:
		return append(code, jen.If(call, f.value(f.Status).Op("==").Add(f.impl("Waiting"))).Block(jen.Return(f.id("status"))))
	case s.Alone && f.Gathers:
		return f.alone(call)
	}
	return []jen.Code{call}
}

// alone keeps the agent from waiting for a batch leaf during a call.
func (f *function) alone(call jen.Code) []jen.Code {
	return []jen.Code{f.use("r").Dot("Alone").Op("++"), call, f.use("r").Dot("Alone").Op("--")}
}
