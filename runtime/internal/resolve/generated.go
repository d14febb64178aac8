package resolve

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/adapt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// Where a registry has what is no name. No text can spell these.
const (
	GeneratedKey = "<generated>" // a *Generated
	WatchKey     = "<watch>"     // a Watch
	// MethodMark comes before the name of a method that package reflect may not see. It stands for Overloads.
	MethodMark = "."
)

// IsName reports whether text can spell a key of a registry.
func IsName(key string) bool {
	return !strings.HasPrefix(key, "<") && !strings.HasPrefix(key, MethodMark)
}

// Generated is what the generator adds to a registry, so that text means there all that it means in generated code.
type Generated struct {
	Tree  string    // the one that the registry is named after
	Value bt.Single // a new XTree of it

	Files    fs.FS               // the package's .bt files, as they were generated
	Methods  []string            // the names of the leaves that are methods
	Others   []string            // the trees in them that have other parameters
	Packages map[string]string   // the name of each package that the trees use, by path
	Kinds    map[string][]string // the names of each kinds declaration, in the order of their constants
	Invokers map[reflect.Type]eval.Invoker
}

// Home returns the path of the tree's package, as package reflect has it.
func (g *Generated) Home() string { return reflect.TypeOf(g.Value).Elem().PkgPath() }

// Watch is shown each operand once it is bound, and may change it.
type Watch func(dsl.Role, *dsl.Operand)

// Variable is a variable of a package, by its address.
type Variable struct{ Pointer reflect.Value }

// Constant is a constant whose Go value would not say whether it is typed, or not all of its digits.
type Constant struct {
	Value   constant.Value
	Type    reflect.Type    // or nil
	Untyped types.BasicKind // if it has no Type
}

// Overloads are the functions with one name: the instances of a generic function, or the methods of several types.
type Overloads []any

// Choose drops the trees that a generated registry is not for: those with other parameters, and those of
// tests and of other builds. It returns the files that are left.
func Choose(registered map[string]any, files []*syntax.File) []*syntax.File {
	g, _ := registered[GeneratedKey].(*Generated)
	if g == nil {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), func(file *syntax.File) bool {
		file.Trees = slices.DeleteFunc(file.Trees, func(tree *syntax.Tree) bool { return slices.Contains(g.Others, tree.Name.Name) })
		_, unknown := fs.Stat(g.Files, path.Base(file.Name))
		return len(files) > 1 && unknown != nil && (file.Constraint != "" || strings.HasSuffix(file.Name, "_test.bt"))
	})
}

// packageName returns the name that an import declares if it gives none.
func (b *binder) packageName(importPath string) string {
	if b.generated != nil && b.generated.Packages[importPath] != "" {
		return b.generated.Packages[importPath]
	}
	return path.Base(importPath)
}

// prefix returns what a package is registered under: its name, or its path if another has that name too.
func (b *binder) prefix(importPath string) string {
	name := b.packageName(importPath)
	if b.generated != nil && b.generated.Packages[importPath] != "" {
		for other, itsName := range b.generated.Packages {
			if itsName == name && other != importPath {
				return importPath
			}
		}
	}
	return name
}

// function returns f with the generator's way to call it, if there is one.
func (b *binder) function(f reflect.Value) adapt.Function {
	return adapt.Function{Value: f, Invoker: b.invoker(f.Type())}
}

func (b *binder) invoker(t reflect.Type) eval.Invoker {
	if b.generated == nil {
		return nil
	}
	return b.generated.Invokers[t]
}

// mayTouch reports whether the text may name a field. That of a generated registry is in the tree's package.
func (b *binder) mayTouch(field reflect.StructField) bool {
	return field.IsExported() || b.generated != nil && field.PkgPath == b.generated.Home()
}

// asInGo returns the value of a whole argument as generated code would take it.
func (s *scope) asInGo(role dsl.Role, v value, at ast.Expr) (value, problem) {
	if v.constant != nil || v.held == nil {
		return v, nil
	}
	held := reflect.ValueOf(v.held)
	switch x := v.held.(type) {
	case adapt.Value, adapt.BatchCall:
	case *eval.Expr:
		return s.embedded(role, x, at)
	case reflect.Type:
		if adapt.HoldsStruct(role) && x.Kind() == reflect.Struct {
			return value{held: eval.Fixed(reflect.Zero(x))}, nil
		}
	default:
		if held.Kind() == reflect.Struct {
			return value{held: eval.Fixed(held)}, nil
		}
		if held.Kind() == reflect.Func {
			return s.bareFunction(role, held, at)
		}
	}
	return v, nil
}

// bareFunction calls a leaf that package adapt could not take as it is.
func (s *scope) bareFunction(role dsl.Role, f reflect.Value, at ast.Expr) (value, problem) {
	signature, isLeaf := s.signature(f.Type())
	results, _ := eval.ResultsOf(f.Type())
	makes := results.Value != nil && (results.Value.Kind() == reflect.Struct || results.Value.Kind() == reflect.Interface)
	switch {
	case !isLeaf && adapt.Declares(role):
		return value{held: eval.Fixed(f)}, nil
	case isLeaf && !signature.Batch && (f.Type().IsVariadic() || adapt.Declares(role) || adapt.HoldsStruct(role) && makes):
		return computed(s.leafCall(s.function(f), signature, bareCall(at)))
	}
	return value{held: f.Interface()}, nil
}

// embedded notes the behavior of a Custom(XBehavior()), as generated code does for restores.
func (s *scope) embedded(role dsl.Role, e *eval.Expr, at ast.Expr) (value, problem) {
	call, ok := at.(*ast.CallExpr)
	if !ok || role != dsl.CustomRole || len(call.Args) > 0 || !strings.HasSuffix(s.nameOf(call.Fun), "Behavior") {
		return value{held: e}, nil
	}
	named, _ := s.lookUp(s.nameOf(call.Fun))
	if f := reflect.ValueOf(named.held); isMaker(named.held) && f.Type().NumIn() == 0 {
		usual, _ := callSafely(f, nil) // a tick will meet the same error
		return value{held: adapt.Embedded{Expr: e, Usual: usual}}, nil
	}
	return value{held: e}, nil
}

// allowNanoseconds lets a bare number be a duration, until the result is called, for the places where the generator does.
func (b *binder) allowNanoseconds() (restore func()) {
	before := b.anyUnit
	b.anyUnit = b.generated != nil
	return func() { b.anyUnit = before }
}

// assignElement is assign for such a place: one that is no parameter and no field.
func (s *scope) assignElement(at ast.Expr, target parameter) (value, problem) {
	if s.isConstant(at) {
		defer s.allowNanoseconds()()
	}
	return s.assign(at, target)
}

// kindIndex returns the number that the Go code has for a kind, wherever the text lists it now.
func (s *scope) kindIndex(kinds *syntax.Kinds, index int) (int, problem) {
	if s.generated == nil {
		return index, nil
	}
	key := kinds.Name.Name
	if library := s.libraryOf[s.file]; library != "" {
		key = library + "." + key
	}
	names, known := s.generated.Kinds[key]
	if !known {
		return index, nil
	}
	name := kinds.Names[index]
	if index = slices.Index(names, name.Name); index < 0 {
		return 0, new(failf(name, "the program has no kind %s", name).WithFix("generate and build it again"))
	}
	return index, nil
}

// instanceCall calls the instance of a generic function that Go would: of those that take the arguments,
// the one that needs the fewest of them converted.
func (s *scope) instanceCall(instances Overloads, call *ast.CallExpr) (best *eval.Expr, p problem) {
	own := make([]reflect.Type, len(call.Args))
	for k, arg := range call.Args {
		if x, p := s.part(arg); p == nil {
			own[k] = x.Type
		}
	}
	defer s.allowNanoseconds()()
	most := -1
	for _, instance := range instances {
		f := reflect.ValueOf(instance)
		e, misfit := s.goCall(f, call)
		if misfit != nil {
			p = misfit
			continue
		}
		same := 0
		for k, t := range own {
			if t == parameterType(f.Type(), k, call.Ellipsis != token.NoPos) {
				same++
			}
		}
		if same > most {
			best, most = e, same
		}
	}
	if best == nil {
		return nil, new(p.WithFix("%s is generic, and the program has it only for the types that its trees used", brief(call.Fun)))
	}
	return best, nil
}
