// Package dynimpl is what a generated XRegistry is written with. It is not for programs to call,
// and may change with btgen.
package dynimpl

import (
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"strconv"
	"strings"
	"testing/fstest"
	"unsafe"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/eval"
	"github.com/btgen/btgen/runtime/internal/resolve"
)

// Package is what a registry knows beside its names.
type Package struct {
	Methods  []string            // the names of the leaves that are methods
	Others   []string            // the trees in Files that have other parameters
	Packages map[string]string   // the name of each package that the trees use, by path
	Kinds    map[string][]string // the names of each kinds declaration
	Callers  []Caller
	Files    Files
}

// Files has the lines of .bt files, by name.
type Files map[string][]string

func (f Files) open() fstest.MapFS {
	files := fstest.MapFS{}
	for name, lines := range f {
		files[name] = &fstest.MapFile{Data: []byte(strings.Join(lines, "\n") + "\n")}
	}
	return files
}

// Registry returns names, made trusted and with what else there is to know.
func Registry[W, A any](names dyn.Registry[W, A], p Package) dyn.Registry[W, A] {
	g := &resolve.Generated{Files: p.Files.open(), Methods: p.Methods, Others: p.Others, Packages: p.Packages, Kinds: p.Kinds, Invokers: map[reflect.Type]eval.Invoker{}}
	for _, c := range p.Callers {
		g.Invokers[c.t] = c.invoke
	}
	names[resolve.GeneratedKey] = g
	return names.Trusted()
}

// For makes a new registry that of one tree, and returns it.
func For[W, A any](tree string, value bt.Single, r dyn.Registry[W, A]) dyn.Registry[W, A] {
	g := r[resolve.GeneratedKey].(*resolve.Generated)
	g.Tree, g.Value = tree, value
	return r
}

// Addresses has the address of each argument of a call, and then of room for each result.
type Addresses = []unsafe.Pointer

// Caller calls the functions of one type without reflection.
type Caller struct {
	t      reflect.Type
	invoke eval.Invoker
}

// Call returns the Caller for functions of type F.
func Call[F any](call func(F, Addresses)) Caller {
	return Caller{reflect.TypeFor[F](), func(f unsafe.Pointer, at Addresses) { call(*(*F)(f), at) }}
}

// Overloads are the instances of a generic function, or the methods of several types that have one name.
type Overloads = resolve.Overloads

// Library is a package of subtrees.
func Library(files Files) any { return dyn.Library(files.open(), "*") }

// Type is a type.
func Type[T any]() any { return reflect.TypeFor[T]() }

// Var is a variable, which is read each time that it is needed.
func Var[T any](pointer *T) any { return resolve.Variable{Pointer: reflect.ValueOf(pointer)} }

// Typed is a constant of a type that a registry would otherwise take for untyped.
func Typed[T bool | string | int | float64](c T) any {
	exact := any(c)
	switch c := exact.(type) {
	case int:
		exact = int64(c)
	case float64:
		return resolve.Constant{Value: constant.MakeFloat64(c), Type: reflect.TypeFor[T]()}
	}
	return resolve.Constant{Value: constant.Make(exact), Type: reflect.TypeFor[T]()}
}

// Int is an untyped integer constant.
func Int(c int64) any {
	return resolve.Constant{Value: constant.MakeInt64(c), Untyped: types.UntypedInt}
}

// Uint is one that is too large for Int.
func Uint(c uint64) any {
	return resolve.Constant{Value: constant.MakeUint64(c), Untyped: types.UntypedInt}
}

// Rune is an untyped rune constant.
func Rune(c rune) any {
	return resolve.Constant{Value: constant.MakeInt64(int64(c)), Untyped: types.UntypedRune}
}

// Float is an untyped floating-point constant that is a short decimal. That is its value, and not the nearest float64.
func Float(c float64) any {
	return resolve.Constant{Value: constant.MakeFromLiteral(strconv.FormatFloat(c, 'e', -1, 64), token.FLOAT, 0), Untyped: types.UntypedFloat}
}

// Fraction is one that was numerator/denominator when the code was generated. If it has changed since, it is a Float.
func Fraction(c float64, numerator, denominator string) any {
	exact := constant.BinaryOp(constant.MakeFromLiteral(numerator, token.FLOAT, 0), token.QUO, constant.MakeFromLiteral(denominator, token.FLOAT, 0))
	if rounded, _ := constant.Float64Val(exact); rounded != c {
		return Float(c)
	}
	return resolve.Constant{Value: exact, Untyped: types.UntypedFloat}
}
