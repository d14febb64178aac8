package bind

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// View answers an editor's questions about the Go at one place of a .bt file.
type View struct{ s *scope }

// Name is something of Go's that a tree can name.
type Name struct {
	types.Object
	Leaf bool // the tree passes its own parameters
	// Takes has the parameters of a function that the tree must write, and Variadic the one for any number more.
	Takes    []*types.Var
	Variadic *types.Var

	callee *callee
}

// View returns the view from a scope that the checker was given. Where it got none, as in a subtree
// that no tree uses, leaves are those of the package's first sound tree. subtree may be nil.
func (b *Binder) View(given dsl.Scope, source *syntax.File, subtree *syntax.Subtree) View {
	ignore := func(diag.Diagnostic) {}
	if s, ok := given.(*scope); ok {
		s.report = ignore
		return View{s}
	}
	h := b.anyHeader(source, ignore)
	s := h.top(source)
	if subtree == nil {
		return View{s}
	}
	inner := &scope{header: h, block: s.file.newBlock(), file: s.file}
	for _, field := range subtree.Params.List {
		if t, code, p := s.typeOf(field.Type); p == nil {
			for _, name := range field.Names {
				inner.declare(types.NewParam(name.Pos(), b.pkg.Types, name.Name, t), &argument{t: t, code: code, what: parameter})
			}
		}
	}
	return View{inner}
}

func (b *Binder) anyHeader(first *syntax.File, report dsl.Report) *header {
	for _, source := range append([]*syntax.File{first}, b.pkg.Files...) {
		for _, tree := range source.Trees {
			if s, ok := b.Tree(source, tree, report).(*scope); ok {
				return s.header
			}
		}
	}
	return &header{Binder: b, source: b.files[first], required: map[string]bool{}, arguments: map[types.Object]*argument{}, report: report}
}

func (v View) name(object types.Object, method bool) Name {
	n := Name{Object: object}
	fn, ok := object.(*types.Func)
	if !ok {
		return n
	}
	rest := parametersOf(fn.Signature())
	if v.s.params != nil && (method || fn.Signature().Recv() == nil) {
		return v.leafName(v.s.newCallee(fn, method, nil, nil))
	}
	n.Takes, n.Variadic = rest.fixed, rest.variadic
	return n
}

func (v View) leafName(c *callee) Name {
	n := Name{Object: c.fn, Leaf: c.leaf, callee: c}
	rest := c.rest
	if c.leaf {
		// Which slice is for the results depends on the role, and any that it fits will do here.
		for _, role := range []dsl.Role{dsl.ConditionRole, dsl.TaskRole, dsl.WeightRole, dsl.HookRole} {
			trial := *c
			if _, fits := v.s.fitLeaf(forms[role], &trial); fits {
				rest = trial.rest
				break
			}
		}
	}
	n.Takes, n.Variadic = rest.fixed, rest.variadic
	return n
}

// Names yields all that a bare name can stand for here, but for Go's own. It passes over those that wanted refuses.
func (v View) Names(wanted func(string) bool) iter.Seq[Name] {
	s := v.s
	return func(yield func(Name) bool) {
		seen := map[string]bool{}
		offer := func(object types.Object, method bool) bool {
			name := object.Name()
			if seen[name] || !wanted(name) || !token.IsIdentifier(name) || name == "_" || s.hidden(object) || !s.canName(object) {
				return true
			}
			n := v.name(object, method)
			if method && !n.Leaf {
				return true
			}
			seen[name] = true
			return yield(n)
		}
		for l := s.locals; l != nil; l = l.outer {
			if !offer(l.object, false) {
				return
			}
		}
		if s.params != nil {
			for _, method := range methodsOf(s.params[0]) {
				if !offer(method, true) {
					return
				}
			}
		}
		for _, object := range append(objectsOf(s.file.pkg.Types), s.file.imports...) {
			if !offer(object, false) {
				return
			}
		}
	}
}

func objectsOf(pkg *types.Package) (objects []types.Object) {
	for _, name := range pkg.Scope().Names() {
		objects = append(objects, pkg.Scope().Lookup(name))
	}
	return objects
}

// methodsOf is types.NewMethodSet, which is slow for a world with thousands of leaves.
func methodsOf(t types.Type) (methods []types.Object) {
	base := t
	if pointer, ok := t.(*types.Pointer); ok {
		base = pointer.Elem()
	}
	if named, ok := types.Unalias(base).(*types.Named); ok && base != t && is[*types.Struct](base) && !embeds(base) {
		for method := range named.Methods() {
			methods = append(methods, method)
		}
		return methods
	}
	for method := range types.NewMethodSet(t).Methods() {
		methods = append(methods, method.Obj())
	}
	return methods
}

func embeds(t types.Type) bool {
	for field := range t.Underlying().(*types.Struct).Fields() {
		if field.Embedded() {
			return true
		}
	}
	return false
}

// Members returns what can follow an expression and a dot.
func (v View) Members(x ast.Expr) (names []Name) {
	var objects []types.Object
	if pkg, ok := v.s.named(x).(*types.PkgName); ok {
		objects = objectsOf(pkg.Imported())
	} else if t := v.TypeOf(x); t != nil {
		if _, isPointer := t.Underlying().(*types.Pointer); !isPointer && !types.IsInterface(t) {
			t = types.NewPointer(t)
		}
		objects = append(fieldsOf(t, map[types.Type]bool{}), methodsOf(t)...)
	}
	seen := map[string]bool{}
	for _, object := range objects {
		if name := object.Name(); !seen[name] && token.IsIdentifier(name) && name != "_" && v.s.canName(object) {
			seen[name], names = true, append(names, v.name(object, false))
		}
	}
	return names
}

// fieldsOf returns a struct's own fields, and then those that are promoted to it.
func fieldsOf(t types.Type, seen map[types.Type]bool) (fields []types.Object) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if !is[*types.Struct](t) || seen[t] {
		return nil
	}
	seen[t] = true
	var promoted []types.Object
	for field := range t.Underlying().(*types.Struct).Fields() {
		if fields = append(fields, field); field.Embedded() {
			promoted = append(promoted, fieldsOf(field.Type(), seen)...)
		}
	}
	return append(fields, promoted...)
}

// Fields returns the fields that a literal of a type can set.
func (v View) Fields(t types.Type) (names []Name) {
	if t == nil || !is[*types.Struct](t) {
		return nil
	}
	for field := range t.Underlying().(*types.Struct).Fields() {
		if v.s.canName(field) && field.Name() != "_" {
			names = append(names, Name{Object: field})
		}
	}
	return names
}

// TypeOf returns the type that an expression has or names, with the leaves in it called, or nil.
func (v View) TypeOf(x ast.Expr) types.Type {
	checked, p := v.s.check(x)
	if p != nil || checked.IsVoid() || checked.IsBuiltin() {
		return nil
	}
	return checked.Type
}

// Resolve returns what a name, or the last name of a selector, stands for.
func (v View) Resolve(x ast.Expr) (Name, bool) {
	if c, _ := v.s.callee(x); c != nil {
		return v.leafName(c), true
	}
	object := v.s.named(x)
	if selector, ok := x.(*ast.SelectorExpr); ok && object == nil {
		if t := v.TypeOf(selector.X); t != nil {
			object, _, _ = types.LookupFieldOrMethod(t, true, v.s.file.pkg.Types, selector.Sel.Name)
		}
	}
	if object == nil {
		return Name{}, false
	}
	return v.name(object, false), true
}

// Fits reports whether a name, with its arguments or fields, can be a whole argument in a role.
func (v View) Fits(n Name, role dsl.Role) bool {
	f, known := forms[role]
	if n.Leaf && known {
		trial := *n.callee
		if _, fits := v.s.fitLeaf(f, &trial); fits {
			return true
		}
	}
	t := v.Gives(n)
	_, isType := n.Object.(*types.TypeName)
	switch {
	case role == dsl.FoundRole:
		return t != nil && n.Leaf && n.callee.fn.Signature().Results().Len() == 2
	case role == dsl.ListRole:
		return t != nil && !isType && (is[*types.Slice](t) || is[*types.Array](t) || hasInfo(t, types.IsInteger))
	case t == nil || !known || v.s.params == nil:
		return false
	case holdsStruct[role] && is[*types.Struct](t):
		return v.runs(t, role)
	case role == dsl.CustomRole:
		return !isType && types.AssignableTo(t, v.s.behavior())
	}
	_, fits := v.s.read(f, t)
	return fits && !isType && !n.Leaf
}

func (v View) runs(t types.Type, role dsl.Role) bool {
	if named, ok := types.Unalias(t).(*types.Named); !ok || named.NumMethods() == 0 && !embeds(t) {
		return false
	}
	value := &structValue{header: v.s.header, at: ast.NewIdent(""), t: t}
	value.operand(role)
	return value.problems == nil
}

// Gives returns the type that a name has inside an expression, once it is called if it is a function. It may be nil.
func (v View) Gives(n Name) types.Type {
	t := n.Type()
	if fn, ok := n.Object.(*types.Func); ok {
		if fn.Signature().Results().Len() == 0 || n.Leaf && v.s.onlyWhole(n.callee) {
			return nil
		}
		t = fn.Signature().Results().At(0).Type()
	}
	if invalid(t) {
		return nil
	}
	return t
}

// Runtime returns a type of package bt.
func (v View) Runtime(name string) types.Type { return v.s.runtimeType(name) }

// Qualifier names packages as messages do.
func (v View) Qualifier(pkg *types.Package) string {
	if pkg == v.s.pkg.Types {
		return ""
	}
	return pkg.Name()
}
