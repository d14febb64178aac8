package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
)

// noted passes the answer of a condition through the call that notes it, which takes no line of its own.
func (f *function) noted(x ir.Noted, answer jen.Code) *jen.Statement {
	node, part := f.expr(place(x.Node)), jen.Lit(x.Part)
	if x.Value != nil {
		return f.impl("Found").Call(f.use("r"), node, part, f.value(x.Value), answer)
	}
	return f.use("r").Dot("Asked").Call(node, part, answer)
}

// comparison passes the sides of the user's comparison through the call that shows them.
func (f *function) comparison(x ir.Eval) *jen.Statement {
	bound := goOperand(x.Operand)
	side := func(k int, code gocode.Code) jen.Code {
		if bound.Shown[k] == "" {
			return f.scoped(code, x.Scope)
		}
		return f.impl(string(bound.Shown[k])).Call(f.use("r"), f.scoped(code, x.Scope))
	}
	left, op, right := bound.Code.Sides()
	return mark(x).Add(side(0, left)).Op(op.String()).Add(side(1, right))
}

func (t *tree) answers(answers []flow.Answer) jen.Code {
	return jen.Index().Add(t.impl("Note")).ValuesFunc(func(g *jen.Group) {
		for _, a := range answers {
			var fields literal
			fields.add("Node", true, jen.Id(t.places[a.Node]))
			fields.number("Part", a.Part)
			fields.add("Yes", a.Yes, jen.True())
			g.Values(fields...)
		}
	})
}

func (t *tree) parts(parts []shape.Part) jen.Code {
	return jen.Index().Add(t.impl("Part")).ValuesFunc(func(g *jen.Group) {
		for _, p := range parts {
			var fields literal
			var flags []jen.Code
			for bit, name := range shape.PartFlagNames {
				if p.Is(1 << bit) {
					flags = append(flags, t.impl(name))
				}
			}
			fields.text("Text", p.Text)
			fields.add("Flags", len(flags) > 0, jen.Union(flags...))
			g.Values(fields...)
		}
	})
}
