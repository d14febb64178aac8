package dsl

import (
	"go/ast"
	"go/token"
	"strconv"

	"github.com/btgen/btgen/dsl/syntax"
)

// Unbound returns a Binder that accepts any argument, for tools that want a
// tree's shape and have no Go package. Its trees cannot be run: their operands are empty.
func Unbound() Binder { return unbound{} }

type unbound struct{}

func (u unbound) Tree(*syntax.File, *syntax.Tree, Report) Scope { return u }

func (u unbound) Enter(*syntax.File, *syntax.Subtree, []ast.Expr, Report) Scope { return u }

func (unbound) Bind(Role, ast.Expr, Report) *Operand { return &Operand{} }

func (unbound) Kind(*syntax.File, *syntax.Kinds, int, ast.Expr, Report) (leaf, value *Operand) {
	return &Operand{}, &Operand{}
}

func (unbound) Text(expr ast.Expr) (string, bool) {
	literal, ok := expr.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}
