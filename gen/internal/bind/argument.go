package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/internal/units"
)

// Arguments are pasted where their parameters stand, so they can grow at each
// level of subtrees. These limit the bytes pasted into one expression and into one tree.
const (
	maxPasted       = 64 << 10
	maxPastedInTree = 16 << 20
)

// argument is what was given for a parameter.
type argument struct {
	t     types.Type     // the parameter's
	value constant.Value // nil unless it is constant
	code  gocode.Code    // right wherever a value of type t is expected

	exact   bool        // code has type t wherever it stands
	primary bool        // code needs no parentheses beside an operator
	name    gocode.Code // of t; set for a subtree's parameter
}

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
		return nil, s.broken(expr, param)
	}
	x, p := s.check(ast.Unparen(expr))
	if p != nil {
		return nil, p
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
	arg := &argument{t: t, primary: isPrimary(x.expr), exact: types.Identical(x.Type, t)}
	if basic, ok := types.Default(x.Type).(*types.Basic); ok && basic.Info()&(types.IsString|types.IsBoolean) != 0 {
		arg.exact = types.Identical(basic, t) // without a type, these behave just as they do with one
	}
	if arg.value, p = s.assignTo(x.expr, t, "argument to "+owner); p != nil {
		return nil, p
	}
	arg.code, p = s.code(x)
	return arg, p
}

func (s *scope) units(x *checked, parameter string, t types.Type) *units.Problem {
	basic, _ := t.Underlying().(*types.Basic)
	switch wantsDuration := types.Identical(t, s.duration); {
	case wantsDuration && x.isUntypedNumber() && x.Value == nil:
		return units.BareNumber(constant.MakeUnknown(), parameter)
	case wantsDuration && x.isUntypedNumber():
		return units.BareNumber(x.Value, parameter)
	case !wantsDuration && basic != nil && basic.Info()&types.IsNumeric != 0 && x.IsValue() && types.Identical(x.Type, s.duration):
		return units.DurationAsNumber(x.Value, parameter, s.spell(t))
	}
	return nil
}

func isPrimary(expr ast.Expr) bool {
	switch expr.(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr, *ast.StarExpr:
		return false
	}
	return true
}

// argument returns what an object stands for, if it is a parameter or a duration literal.
func (s *scope) argument(object types.Object) *argument {
	if arg := s.arguments[object]; arg != nil {
		return arg
	}
	return s.literals[object]
}

// code returns an expression as generated code will hold it.
func (s *scope) code(x *checked) (gocode.Code, *problem) {
	listed := x.listed()
	pasted := 0
	code := gocode.Expr(x.expr, func(expr ast.Expr) gocode.Code {
		name, ok := expr.(*ast.Ident)
		if !ok {
			return s.imported(expr)
		}
		arg := s.argument(x.info.Uses[name])
		if arg == nil {
			return nil
		}
		if pasted += arg.code.Len(); pasted > maxPasted {
			return nil
		}
		expected, alone := listed[name]
		if expected != nil && types.Identical(expected, arg.t) {
			return arg.code
		}
		return arg.standalone(!alone)
	})
	return code, s.paste(x.expr, pasted)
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

// listed returns the parts of an expression that stand beside no operator,
// each with the type that its place gives it, where that is certain.
func (x *checked) listed() map[ast.Expr]types.Type {
	listed := map[ast.Expr]types.Type{x.expr: nil}
	for node := range ast.Preorder(x.expr) {
		switch node := node.(type) {
		case *ast.ParenExpr:
			listed[node.X] = nil
		case *ast.CallExpr:
			for k, arg := range node.Args {
				listed[arg] = x.parameterType(node, k)
			}
		case *ast.CompositeLit:
			for k, element := range node.Elts {
				var key ast.Expr
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					key, element = pair.Key, pair.Value
				}
				listed[element] = x.elementType(node, k, key)
			}
		}
	}
	return listed
}

func (x *checked) parameterType(call *ast.CallExpr, k int) types.Type {
	if conversion := x.info.Types[call.Fun]; conversion.IsType() {
		return conversion.Type
	}
	if fn := typeutil.StaticCallee(x.info, call); fn != nil && fn.Signature().TypeParams().Len() == 0 && fn.Signature().Recv() == nil {
		if params := parametersOf(fn).fixed; k < len(params) {
			return params[k].Type()
		}
	}
	return nil
}

func (x *checked) elementType(literal *ast.CompositeLit, k int, key ast.Expr) types.Type {
	t := x.info.TypeOf(literal)
	if t == nil {
		return nil
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		if key != nil {
			return x.info.TypeOf(key)
		}
		return t.Field(k).Type()
	case *types.Pointer:
		return nil
	case interface{ Elem() types.Type }:
		return t.Elem()
	}
	return nil
}

// addressTaken finds a parameter that is used as a variable, which the argument in its place is not.
func (s *scope) addressTaken(x *checked, node ast.Node) *ast.Ident {
	var operand ast.Expr
	switch node := node.(type) {
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			operand = node.X
		}
	case *ast.SliceExpr:
		if is[*types.Array](x.info.TypeOf(node.X)) {
			operand = node.X
		}
	case *ast.SelectorExpr:
		if selection := x.info.Selections[node]; selection != nil && selection.Kind() == types.MethodVal {
			if object, _, _ := types.LookupFieldOrMethod(selection.Recv(), false, s.pkg.Types, node.Sel.Name); object == nil {
				operand = node.X
			}
		}
	}
	for {
		switch part := ast.Unparen(operand).(type) {
		case *ast.Ident:
			if s.arguments[x.info.Uses[part]] == nil {
				return nil
			}
			return part
		case *ast.IndexExpr:
			if operand = part.X; !is[*types.Array](x.info.TypeOf(operand)) {
				return nil
			}
		case *ast.SelectorExpr:
			if selection := x.info.Selections[part]; selection == nil || selection.Indirect() {
				return nil
			}
			operand = part.X
		default:
			return nil
		}
	}
}

// is reports whether t is known and its underlying type is a T.
func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}
