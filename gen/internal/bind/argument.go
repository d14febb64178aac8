package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"

	"github.com/btgen/btgen/gen/internal/gocode"
)

// Arguments are pasted where their parameters stand, so they can grow at each
// level of subtrees. These limit the bytes pasted into one expression and into one tree.
const (
	maxPasted       = 64 << 10
	maxPastedInTree = 16 << 20
)

// argument is what was given for a parameter, or what any other name stands for that Go does not know.
type argument struct {
	t     types.Type     // the parameter's
	value constant.Value // nil unless it is constant
	code  gocode.Code    // right wherever a value of type t is expected

	exact   bool        // code has type t wherever it stands
	primary bool        // code needs no parentheses beside an operator
	name    gocode.Code // of t; set for a subtree's parameter

	declared bool     // see scope.declared
	deferred ast.Expr // the argument, if it can only be a whole operand; there is then no code
	what     meaning
}

// meaning is what kind of name stands for an argument.
type meaning uint8

const (
	parameter meaning = iota
	treeParameter
	variable
	leafResult
)

// standalone returns code of type t, which with enclosed may stand beside any operator.
func (a *argument) standalone(enclosed bool) gocode.Code {
	switch {
	case !a.exact:
		return gocode.Join(a.name, parenthesized(a.code))
	case enclosed && !a.primary:
		return parenthesized(a.code)
	}
	return a.code
}

func parenthesized(code gocode.Code) gocode.Code {
	return gocode.Join(gocode.Raw("("), code, gocode.Raw(")"))
}

// assign checks an argument for a parameter of the leaf or subtree named owner.
func (s *scope) assign(expr ast.Expr, param *types.Var, owner string) (*argument, *problem) {
	t := param.Type()
	if invalid(t) {
		return nil, s.broken(expr, "parameter "+nameOf(param)+" of "+owner, param)
	}
	x, p := s.checkFor(ast.Unparen(expr), t)
	if p != nil {
		return nil, p
	}
	if is[*types.Tuple](x.Type) && !x.IsVoid() {
		return nil, failf(expr, "%s has %d results, and an argument is one value", brief(expr), x.Type.(*types.Tuple).Len())
	}
	if bad := s.units(x, nameOf(param)+" of "+owner, t); bad != nil {
		return nil, unitProblem(expr, bad)
	}
	if name, ok := x.expr.(*ast.Ident); ok {
		if passed := s.argument(x.info.Uses[name]); passed != nil && types.Identical(passed.t, t) {
			again := *passed
			return &again, s.paste(expr, passed.code.Len())
		}
	}
	arg := &argument{t: t, primary: isPrimary(x.expr), exact: types.Identical(x.Type, t), declared: s.declared(x)}
	if basic, ok := types.Default(x.Type).(*types.Basic); ok && basic.Info()&(types.IsString|types.IsBoolean) != 0 {
		arg.exact = types.Identical(basic, t) // without a type, these behave just as they do with one
	}
	if arg.value, p = s.assignTo(x.expr, t, "argument to "+owner); p != nil {
		return nil, p
	}
	if s.varies(x) {
		arg.value = nil
	}
	arg.code, p = s.code(x)
	return arg, p
}

func isPrimary(expr ast.Expr) bool {
	switch expr.(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr, *ast.StarExpr:
		return false
	}
	return true
}

// argument returns what an object stands for, if it is not one of Go's.
func (s *scope) argument(object types.Object) *argument {
	if arg := s.arguments[object]; arg != nil {
		return arg
	}
	return s.literals[object]
}

// code returns an expression as generated code will hold it.
func (s *scope) code(x *checked) (gocode.Code, *problem) {
	if p := s.bareNumbers(x); p != nil {
		return nil, p
	}
	if p := s.orderSteps(x); p != nil {
		return nil, p
	}
	return s.written(x)
}

// written is code for an expression whose steps are in order.
func (s *scope) written(x *checked) (gocode.Code, *problem) {
	if p := s.allReachable(x); p != nil {
		return nil, p
	}
	places, compared := maps.Collect(x.places()), comparedIn(x.expr)
	pasted := 0
	code := gocode.Expr(x.expr, func(expr ast.Expr) gocode.Code {
		name, ok := expr.(*ast.Ident)
		if !ok {
			return s.imported(expr)
		}
		object := x.info.Uses[name]
		arg := s.argument(object)
		if arg == nil {
			if s.inLibrary() && object != nil && object.Parent() == s.file.pkg.Types.Scope() {
				return s.global(object)
			}
			return nil
		}
		if pasted += arg.code.Len(); pasted > maxPasted {
			return nil
		}
		if compared[name] && arg.name != nil && is[*types.Signature](arg.t) {
			return gocode.Join(arg.name, parenthesized(arg.code)) // or go vet objects that a function is never nil
		}
		place, alone := places[name]
		if place.t != nil && types.Identical(place.t, arg.t) {
			return arg.code
		}
		return arg.standalone(!alone)
	})
	return code, s.paste(x.expr, pasted)
}

// comparedIn returns the sides of each == and != in an expression.
func comparedIn(expr ast.Expr) map[ast.Expr]bool {
	sides := map[ast.Expr]bool{}
	for node := range ast.Preorder(expr) {
		if x, ok := node.(*ast.BinaryExpr); ok && (x.Op == token.EQL || x.Op == token.NEQ) {
			sides[ast.Unparen(x.X)], sides[ast.Unparen(x.Y)] = true, true
		}
	}
	return sides
}

// imported returns the code for a name in another package, or nil for any other expression.
func (s *scope) imported(expr ast.Expr) gocode.Code {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		if pkg, ok := s.named(selector.X).(*types.PkgName); ok {
			return gocode.Qualified(pkg.Imported(), selector.Sel.Name)
		}
	}
	return nil
}

func (h *header) paste(at ast.Expr, size int) *problem {
	const fix = "pass fewer or shorter arguments, or compute the value in Go"
	if size > maxPasted {
		return failf(at, "with subtree arguments in place, this expression is over the limit of %d KiB", maxPasted>>10).fixf(fix)
	}
	if h.pasted += size; size > 0 && h.pasted > maxPastedInTree {
		return failf(at, "the subtree arguments in this tree are over the limit of %d MiB", maxPastedInTree>>20).fixf(fix)
	}
	return nil
}
