package dsl_test

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"strconv"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// literals is a binder that needs no Go package. It knows integer, duration and string
// literals, through subtree parameters too, and takes all else but "missing" for a leaf.
type literals map[string]ast.Expr

var typeOf = map[dsl.Role]*dsl.Type{dsl.ValueRole: {}, dsl.FoundRole: {}, dsl.ListRole: {}}

func (l literals) Tree(_ *syntax.File, tree *syntax.Tree, report dsl.Report) dsl.Scope {
	if l.Bind(0, tree.Agent, report) == nil {
		return nil
	}
	return l
}

func (l literals) Enter(_ *syntax.File, subtree *syntax.Subtree, args []ast.Expr, _ dsl.Report) dsl.Scope {
	inner := literals{}
	for _, field := range subtree.Params.List {
		for _, name := range field.Names {
			inner[name.Name], args = l.resolve(cmp.Or(args[0], subtree.Defaults[name])), args[1:]
		}
	}
	return inner
}

func (l literals) resolve(expr ast.Expr) ast.Expr {
	if arg, ok := l[types.ExprString(expr)]; ok {
		return arg
	}
	return expr
}

func (l literals) Bind(role dsl.Role, expr ast.Expr, report dsl.Report) *dsl.Operand {
	value := l.resolve(expr)
	text := types.ExprString(value)
	if length, ok := syntax.Duration(value); ok {
		return &dsl.Operand{Const: true, Length: length}
	}
	if count, err := strconv.ParseInt(text, 10, 64); err == nil {
		return &dsl.Operand{Const: true, Count: count}
	}
	switch text {
	case "missing":
		report(diag.Errorf(expr.Pos(), "the binder knows no %s", text))
		return nil
	case "behavior":
		return &dsl.Operand{Result: dsl.Behavior}
	}
	return &dsl.Operand{Name: text, Type: typeOf[role]}
}

func (l literals) Constant(expr ast.Expr) constant.Value {
	return dsl.Unbound().Tree(nil, nil, nil).Constant(l.resolve(expr))
}

func (literals) Library(file *syntax.File, name *ast.Ident, report dsl.Report) *dsl.Library {
	return dsl.Unbound().Library(file, name, report)
}

func (literals) Deferred(string) bool { return false }

func (l literals) Declare(*dsl.Variable) dsl.Scope { return l }

func (literals) Kind(_ *syntax.File, kinds *syntax.Kinds, index int, _ ast.Expr, _ dsl.Report) (leaf, value *dsl.Operand) {
	return &dsl.Operand{Name: types.ExprString(kinds.Leaf)}, &dsl.Operand{Name: kinds.Names[index].Name}
}
