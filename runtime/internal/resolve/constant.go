package resolve

import (
	"errors"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// A string that is passed from subtree to subtree can double at each. These
// limit the bytes that names stand for in one expression and in one load.
const (
	maxPasted       = 64 << 10
	maxPastedInLoad = 16 << 20
)

// basic returns go/types' form of a type that constants can have, or nil.
func (b *binder) basic(t reflect.Type) types.Type {
	if known, ok := b.basics[t]; ok {
		return known
	}
	var form types.Type
	if plain, ok := standard[t.Kind().String()].(reflect.Type); ok {
		if form = types.Universe.Lookup(plain.Name()).Type(); t != plain {
			form = types.NewNamed(types.NewTypeName(token.NoPos, nil, t.String(), nil), form, nil)
		}
	}
	b.basics[t] = form
	return form
}

// goType undoes basic.
func (b *binder) goType(form types.Type) reflect.Type {
	for t, known := range b.basics {
		if known == form {
			return t
		}
	}
	t, _ := standard[form.String()].(reflect.Type)
	return t
}

var untyped = map[reflect.Type]types.BasicKind{
	reflect.TypeFor[bool](): types.UntypedBool, reflect.TypeFor[string](): types.UntypedString,
	reflect.TypeFor[int](): types.UntypedInt, reflect.TypeFor[float64](): types.UntypedFloat,
}

// valueOf returns a registered value, as a constant if it can be one.
func (b *binder) valueOf(held any) value {
	switch held := held.(type) {
	case Variable:
		return value{held: eval.Pointee(held.Pointer)}
	case Constant:
		if held.Type != nil {
			return value{constant: held.Value, typ: b.basic(held.Type)}
		}
		return value{constant: held.Value, typ: types.Typ[held.Untyped]}
	}
	v, goValue := value{held: held}, reflect.ValueOf(held)
	if held == nil || b.basic(goValue.Type()) == nil {
		return v
	}
	switch {
	case goValue.CanInt():
		v.constant = constant.MakeInt64(goValue.Int())
	case goValue.CanUint():
		v.constant = constant.MakeUint64(goValue.Uint())
	case goValue.CanFloat():
		v.constant = constant.MakeFloat64(goValue.Float())
	case goValue.Kind() == reflect.Bool:
		v.constant = constant.MakeBool(goValue.Bool())
	default:
		v.constant = constant.MakeString(goValue.String())
	}
	if v.constant.Kind() == constant.Unknown { // NaN and the infinities
		return value{held: held}
	}
	if v.typ = b.basic(goValue.Type()); untyped[goValue.Type()] != 0 {
		v.typ = types.Typ[untyped[goValue.Type()]]
	}
	return v
}

// goValue returns a constant that fits t as a value of that type.
func goValue(c constant.Value, t reflect.Type) any {
	v := reflect.New(t).Elem()
	switch {
	case v.CanInt():
		n, _ := constant.Int64Val(constant.ToInt(c))
		v.SetInt(n)
	case v.CanUint():
		n, _ := constant.Uint64Val(constant.ToInt(c))
		v.SetUint(n)
	case v.CanFloat():
		x, _ := constant.Float64Val(constant.ToFloat(c))
		v.SetFloat(x)
	case v.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c))
	default:
		v.SetString(constant.StringVal(c))
	}
	return v.Interface()
}

// sum is one constant expression, with a package that holds just the names in it.
type sum struct {
	*scope
	pkg    *types.Package
	pasted int
	failed problem
}

// compute evaluates a constant expression. With a target, it also assigns the result to that.
func (s *scope) compute(expr ast.Expr, target *parameter) (value, problem) {
	x := &sum{scope: s, pkg: types.NewPackage("tree", "tree")}
	plain := x.rewrite(expr)
	if s.pasted += x.pasted; x.failed == nil && (x.pasted > maxPasted || x.pasted > 0 && s.pasted > maxPastedInLoad) {
		x.failed = failf(expr, "named strings are over the limit of %d KiB in an expression or %d MiB in all", maxPasted>>10, maxPastedInLoad>>20)
	}
	if x.failed != nil {
		return value{}, x.failed
	}
	const taker = "<func>" // calling a func(T) has go/types apply its rules of assignment
	whole := plain
	if target != nil {
		takes := types.NewTuple(types.NewParam(token.NoPos, x.pkg, "", s.basic(target.t)))
		x.pkg.Scope().Insert(types.NewFunc(token.NoPos, x.pkg, taker, types.NewSignatureType(nil, nil, nil, takes, nil, false)))
		whole = &ast.CallExpr{Fun: ast.NewIdent(taker), Args: []ast.Expr{plain}}
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if typeErr, ok := errors.AsType[types.Error](types.CheckExpr(s.fset, x.pkg, token.NoPos, whole, info)); ok {
		p := failf(expr, "%s", strings.SplitN(typeErr.Msg, "\n", 2)[0])
		if target != nil {
			p.Message = strings.ReplaceAll(p.Message, "argument to "+taker, target.purpose)
		}
		if expr.Pos() <= typeErr.Pos && typeErr.Pos <= expr.End() {
			p.Pos = typeErr.Pos
		}
		return value{}, p
	}
	result := info.Types[plain]
	if result.Value == nil || result.Value.Kind() == constant.Unknown {
		return value{}, notConstant(expr)
	}
	return value{constant: result.Value, typ: result.Type}, nil
}

func notConstant(expr ast.Expr) problem {
	return failf(expr, "%s is not a constant", brief(expr))
}

// isConstant reports whether expr is made of constants, and of names that compute will report as undefined.
func (s *scope) isConstant(expr ast.Expr) bool {
	is, known := s.constants[expr]
	if known {
		return is
	}
	switch e := expr.(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident, *ast.SelectorExpr:
		if selector, ok := e.(*ast.SelectorExpr); ok && s.nameOf(e) == "" {
			name, isName := selector.X.(*ast.Ident)
			return isName && !s.knows(name.Name)
		}
		v, found := s.lookUp(s.nameOf(e))
		t, isType := v.held.(reflect.Type)
		return !found || v.constant != nil || isType && s.basic(t) != nil
	case *ast.ParenExpr:
		is = s.isConstant(e.X)
	case *ast.UnaryExpr:
		is = s.isConstant(e.X)
	case *ast.BinaryExpr:
		is = s.isConstant(e.X) && s.isConstant(e.Y)
	case *ast.CallExpr:
		_, isLength := s.arrayLength(e)
		is = isLength || s.isConstant(e.Fun) && !slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return !s.isConstant(arg) })
	}
	if s.constants == nil {
		s.constants = map[ast.Expr]bool{}
	}
	s.constants[expr] = is
	return is
}

// arrayLength returns the value of a len or a cap that Go takes for a constant: that of an array which no call gives.
func (s *scope) arrayLength(call *ast.CallExpr) (n int, ok bool) {
	name := s.nameOf(call.Fun)
	if _, hidden := s.lookUp(name); hidden || s.generated == nil || name != "len" && name != "cap" || len(call.Args) != 1 {
		return 0, false
	}
	x, p := s.part(call.Args[0])
	if p != nil || x.Calls {
		return 0, false
	}
	t := x.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Array {
		return 0, false
	}
	return t.Len(), true
}

// rewrite returns a copy of expr in which qualified names and duration literals are plain names.
func (x *sum) rewrite(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.BasicLit:
		if d, ok := syntax.Duration(e); ok {
			return x.declare(e, e.Value, x.valueOf(d))
		}
	case *ast.Ident, *ast.SelectorExpr:
		name := x.nameOf(e)
		if v, ok := x.lookUp(name); ok {
			return x.declare(e, types.ExprString(e), v)
		}
		if types.Universe.Lookup(name) == nil && x.failed == nil {
			x.failed = x.undefined(e)
		}
	case *ast.ParenExpr:
		return &ast.ParenExpr{Lparen: e.Lparen, X: x.rewrite(e.X), Rparen: e.Rparen}
	case *ast.UnaryExpr:
		return &ast.UnaryExpr{OpPos: e.OpPos, Op: e.Op, X: x.rewrite(e.X)}
	case *ast.BinaryExpr:
		return &ast.BinaryExpr{X: x.rewrite(e.X), OpPos: e.OpPos, Op: e.Op, Y: x.rewrite(e.Y)}
	case *ast.CallExpr:
		if n, ok := x.arrayLength(e); ok {
			return x.declare(e, types.ExprString(e), value{constant: constant.MakeInt64(int64(n)), typ: types.Typ[types.Int]})
		}
		call := *e
		call.Fun, call.Args = x.rewrite(e.Fun), slices.Clone(e.Args)
		for k, arg := range e.Args {
			call.Args[k] = x.rewrite(arg)
		}
		return &call
	default:
		x.refuse(expr)
	}
	return expr
}

func (x *sum) refuse(expr ast.Expr) {
	if x.failed == nil {
		x.failed = notConstant(expr)
	}
}

func (x *sum) declare(at ast.Expr, name string, v value) ast.Expr {
	t, isType := v.held.(reflect.Type)
	switch {
	case isType && x.basic(t) != nil:
		x.pkg.Scope().Insert(types.NewTypeName(token.NoPos, nil, name, x.basic(t)))
	case v.constant != nil:
		x.pkg.Scope().Insert(types.NewConst(token.NoPos, x.pkg, name, v.typ, v.constant))
		if v.constant.Kind() == constant.String {
			x.pasted += len(constant.StringVal(v.constant))
		}
	default:
		x.refuse(at)
	}
	return &ast.Ident{NamePos: at.Pos(), Name: name}
}
