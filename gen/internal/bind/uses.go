package bind

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/btgen/btgen/dsl/syntax"
)

// uses is the Go that one tree names, of which a registry is made. It is noted only in a package with a loadable tree.
type uses struct {
	*header
	names     []use
	methods   []selected
	functions []types.Type // of the values that are called
	refusals  []*problem   // of what no loaded tree can do
}

// use is one mention of a name.
type use struct {
	at   ast.Node
	pkg  *types.Package // under whose name it is registered, or nil
	name string
	what any // the types.Object, or the types.Type of a type that is registered as it is written

	instance *types.Instance // of a generic function
	leaf     *callee         // if it is a method that the tree names by itself
	library  *types.Package  // in which that is written, or nil
}

// selected is a method as a function that takes its receiver first.
type selected struct {
	fn       *types.Func
	receiver types.Type
}

// noteUses has the header note what its tree uses, if that may be needed.
func (h *header) noteUses() {
	hasLoadable := func(file *syntax.File) bool {
		return slices.ContainsFunc(file.Trees, func(tree *syntax.Tree) bool { return tree.Loadable })
	}
	if slices.ContainsFunc(h.pkg.Files, hasLoadable) {
		h.used[h.tree] = &uses{header: h}
	}
}

// library returns the package of the scope's file, unless that is the tree's own.
func (s *scope) library() *types.Package {
	if s.inLibrary() {
		return s.file.pkg.Types
	}
	return nil
}

func (s *scope) noteLeaf(c *callee) {
	u := s.used[s.tree]
	if u == nil {
		return
	}
	if c.batch && c.rest.variadic != nil {
		u.refuse(c.name, "call the variadic batch leaf %s", c.fn.Name()).fixf("give it a slice in place of the ...")
	}
	for param := range c.fn.Signature().Params().Variables() {
		if param == c.rest.variadic {
			param = elementOf(param)
		}
		if hasInfo(param.Type(), types.IsComplex) { // to which a plain number may be passed
			u.refuse(c.name, "pass a complex number to %s", c.fn.Name())
		}
	}
	if c.method {
		u.names = append(u.names, use{at: c.name, name: c.fn.Name(), what: c.fn, leaf: c, library: s.library()})
	} else {
		u.names = append(u.names, s.useOf(c.name, c.fn))
	}
}

func (s *scope) useOf(at ast.Node, object types.Object) use {
	found := use{at: at, name: object.Name(), what: object}
	if object.Pkg() != s.pkg.Types {
		found.pkg = object.Pkg()
	}
	return found
}

func (u *uses) refuse(at ast.Node, format string, args ...any) *problem {
	p := failf(at, "a loaded tree cannot "+format, args...).fixf("do that in a Go function, and call it")
	u.refusals = append(u.refusals, p)
	return p
}

// note notes what an expression that is valid Go uses.
func (s *scope) note(x *checked) {
	u := s.used[s.tree]
	if u == nil {
		return
	}
	ast.PreorderStack(x.expr, nil, func(node ast.Node, stack []ast.Node) bool {
		if expr, ok := node.(ast.Expr); ok && x.info.TypeOf(expr) != nil && hasInfo(x.info.TypeOf(expr), types.IsComplex) {
			u.refuse(node, "calculate with complex numbers")
			return false
		}
		switch node := node.(type) {
		case *ast.Ident:
			s.noteName(x, node, stack)
		case *ast.SelectorExpr:
			u.noteSelection(x.info.Selections[node])
		case *ast.IndexExpr, *ast.IndexListExpr, *ast.FuncType, *ast.ChanType, *ast.StructType, *ast.InterfaceType:
			if t := x.info.Types[node.(ast.Expr)]; t.IsType() {
				u.names = append(u.names, use{at: node, pkg: s.library(), name: types.ExprString(node.(ast.Expr)), what: t.Type})
			}
		case *ast.UnaryExpr:
			if node.Op == token.ARROW {
				u.refuse(node, "receive from a channel")
			}
		case *ast.CallExpr:
			u.noteCall(x, node)
		}
		return true
	})
}

// loadedBuiltins are the built-in functions that a loaded tree has.
var loadedBuiltins = []string{"len", "cap", "min", "max"}

// noteName is given the nodes around the name too, outermost first.
func (s *scope) noteName(x *checked, name *ast.Ident, around []ast.Node) {
	u, object := s.used[s.tree], x.info.Uses[name]
	_, isBuiltin := object.(*types.Builtin)
	switch {
	case object == nil || s.argument(object) != nil:
		return
	case object.Pkg() == types.Unsafe:
		u.refuse(name, "use package unsafe")
		return
	case isBuiltin && !slices.Contains(loadedBuiltins, object.Name()):
		u.refuse(name, "call %s", object.Name())
		return
	case object.Parent() != types.Universe && (object.Pkg() == nil || object.Parent() != object.Pkg().Scope()):
		return
	}
	found := s.useOf(name, object)
	if instance, generic := x.info.Instances[name]; generic {
		if _, isType := object.(*types.TypeName); isType {
			return
		}
		found.instance = &instance
		written, outer := enclosing(name, around)
		switch written.(type) {
		case *ast.IndexExpr, *ast.IndexListExpr:
			found.pkg, found.name = s.library(), types.ExprString(written)
		default:
			if call, ok := outer.(*ast.CallExpr); !ok || ast.Unparen(call.Fun) != written {
				u.refuse(name, "infer the type arguments of %s here", name.Name).fixf("write them: %s[...]", name.Name)
			}
		}
	}
	u.names = append(u.names, found)
}

// enclosing returns a generic function's name with its package and any type arguments, and the node around that.
func enclosing(name ast.Expr, around []ast.Node) (written ast.Expr, outer ast.Node) {
	written = name
	for _, outer = range slices.Backward(around) {
		switch x := outer.(type) {
		case *ast.ParenExpr:
		case *ast.SelectorExpr:
			written = x
		case *ast.IndexExpr, *ast.IndexListExpr:
			written = x.(ast.Expr)
		default:
			return written, outer
		}
	}
	return written, nil
}

func (u *uses) noteSelection(selection *types.Selection) {
	if selection == nil || selection.Kind() == types.FieldVal {
		return
	}
	fn, receiver := selection.Obj().(*types.Func), selection.Recv()
	if pointer, ok := types.Unalias(receiver).(*types.Pointer); ok && hasMethod(pointer.Elem(), fn) && selection.Kind() == types.MethodVal {
		u.methods = append(u.methods, selected{fn, pointer.Elem()}) // an edit may call it on a value too
	} else if !hasMethod(receiver, fn) {
		receiver = types.NewPointer(receiver)
	}
	u.methods = append(u.methods, selected{fn, receiver})
}

func hasMethod(t types.Type, fn *types.Func) bool {
	found, _, _ := types.LookupFieldOrMethod(t, false, fn.Pkg(), fn.Name())
	return found != nil
}

func (u *uses) noteCall(x *checked, call *ast.CallExpr) {
	fun := x.info.Types[call.Fun]
	if len(call.Args) == 1 && is[*types.Tuple](x.info.TypeOf(call.Args[0])) {
		u.refuse(call.Args[0], "pass on the results of %s all at once", brief(call.Args[0]))
	}
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if selection := x.info.Selections[selector]; fun.IsValue() && (selection == nil || selection.Kind() != types.MethodVal) && is[*types.Signature](fun.Type) {
		u.functions = append(u.functions, fun.Type)
	}
}
