package dsl

import (
	"go/ast"
	"go/constant"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// Unbound returns a Binder that accepts any argument, for tools that want a
// tree's shape and have no Go package. Its trees cannot be run: their operands are empty. It knows no libraries.
func Unbound() Binder { return unbound{} }

type unbound struct{}

func (u unbound) Tree(*syntax.File, *syntax.Tree, Report) Scope { return u }

func (u unbound) Enter(*syntax.File, *syntax.Subtree, []ast.Expr, Report) Scope { return u }

func (unbound) Library(_ *syntax.File, name *ast.Ident, report Report) *Library {
	report(diag.Errorf(name.Pos(), "the subtrees of package %s are not at hand", name))
	return nil
}

func (u unbound) Declare(*Variable) Scope { return u }

func (unbound) Deferred(string) bool { return false }

func (unbound) Bind(Role, ast.Expr, Report) *Operand { return &Operand{} }

func (unbound) Kind(*syntax.File, *syntax.Kinds, int, ast.Expr, Report) (leaf, value *Operand) {
	return &Operand{}, &Operand{}
}

func (unbound) Constant(expr ast.Expr) constant.Value {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		if expr.Kind != syntax.DurationLiteral {
			return constant.MakeFromLiteral(expr.Value, expr.Kind, 0)
		}
	case *ast.Ident:
		if expr.Name == "true" || expr.Name == "false" {
			return constant.MakeBool(expr.Name == "true")
		}
	}
	return nil
}
