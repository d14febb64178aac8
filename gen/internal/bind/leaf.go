package bind

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// callee is what an argument names or calls, if that is a function or a method of the first parameter.
type callee struct {
	fn      *types.Func
	method  bool
	ofAgent bool // it is a method of the agent, which only a library may use in a tree with a world
	name    ast.Expr
	call    *ast.CallExpr // nil for a bare name

	leaf  bool // its leading parameters are the tree's
	batch bool
	rest  parameters // those after the tree's
}

// callee returns nil for an expression that names no function.
func (s *scope) callee(expr ast.Expr) (*callee, *problem) {
	if s.params == nil {
		return nil, nil
	}
	call, _ := expr.(*ast.CallExpr)
	if call != nil {
		expr = ast.Unparen(call.Fun)
	}
	var object types.Object
	var function, method *callee
	var unusable *problem
	switch name := expr.(type) {
	case *ast.Ident:
		if object = s.lookup(name.Name); s.arguments[object] != nil {
			return nil, nil
		}
		if !s.inLibrary() || object == nil || object.Pkg() == nil { // a library's own names do not depend on who includes it
			method, unusable = s.methodCallee(name, call)
		}
	default:
		object = s.named(name)
	}
	if fn, ok := object.(*types.Func); ok {
		function = s.newCallee(fn, false, expr, call)
	}
	switch {
	case method != nil && method.leaf && function != nil && function.leaf:
		return nil, failf(expr, "%s is both a function and a method of %s", method.fn.Name(), s.spell(s.params[0])).
			fixf("rename one of them")
	case method != nil && (method.leaf || object == nil):
		return method, nil
	case object == nil:
		return nil, unusable
	}
	return function, nil
}

// named returns what a name, a name in an imported package or an instance of either stands for.
func (s *scope) named(expr ast.Expr) types.Object {
	switch expr := expr.(type) {
	case *ast.Ident:
		return s.lookup(expr.Name)
	case *ast.IndexExpr:
		return s.named(expr.X)
	case *ast.IndexListExpr:
		return s.named(expr.X)
	case *ast.SelectorExpr:
		if pkg, ok := s.named(expr.X).(*types.PkgName); ok && expr.Sel.IsExported() {
			return pkg.Imported().Scope().Lookup(expr.Sel.Name)
		}
	}
	return nil
}

// methodCallee returns the method that a name stands for, or says why a member with this name is none.
func (s *scope) methodCallee(name *ast.Ident, call *ast.CallExpr) (*callee, *problem) {
	fn, unusable := s.method(name)
	if fn != nil {
		return s.newCallee(fn, true, name, call), nil
	}
	if s.inLibrary() && len(s.params) == 2 {
		member, _, _ := types.LookupFieldOrMethod(s.params[1], false, s.pkg.Types, name.Name)
		if fn, ok := member.(*types.Func); ok {
			return &callee{fn: fn, method: true, ofAgent: true, name: name, call: call, leaf: true, rest: parametersOf(fn.Signature())}, nil
		}
	}
	return nil, unusable
}

// method finds a method of the first parameter, or says why a member with this name is none.
func (s *scope) method(name *ast.Ident) (*types.Func, *problem) {
	first := s.params[0]
	object, index, needsPointer := s.pkg.Member(first, name.Name)
	switch object := object.(type) {
	case *types.Func:
		return object, nil
	case *types.Var:
		return nil, s.fixThroughHeader(failf(name, "%s is a field of %s, and a leaf is a function or a method", name.Name, s.spell(first)), name.Name)
	}
	switch {
	case index != nil:
		return nil, failf(name, "%s is ambiguous: %s gets it from more than one embedded field", name.Name, s.spell(first))
	case needsPointer:
		return nil, failf(name, "%s is a method of *%s, but the tree takes a copy", name.Name, s.spell(first)).
			fixf("write *%s in the tree's header", s.spell(first)).edit(s.firstType().Pos(), s.firstType().Pos(), "*")
	}
	return nil, nil
}

// firstType returns the first type of the tree's header, as it is written.
func (h *header) firstType() ast.Expr { return cmp.Or(h.tree.World, h.tree.Agent) }

func (h *header) newCallee(fn *types.Func, method bool, name ast.Expr, call *ast.CallExpr) *callee {
	c := &callee{fn: fn, method: method, name: name, call: call}
	want := h.params
	if method {
		want = want[1:]
	}
	c.rest = parametersOf(fn.Signature())
	if c.leaf = c.rest.take(want...); !c.leaf && len(want) > 0 {
		last := len(want) - 1
		c.batch = c.rest.take(slices.Concat(want[:last], []types.Type{types.NewSlice(want[last])})...)
		c.leaf = c.batch
	}
	return c
}

// parameters is the part of a parameter list that has not been matched yet.
type parameters struct {
	fixed    []*types.Var
	variadic *types.Var
}

func parametersOf(signature *types.Signature) parameters {
	all := slices.Collect(signature.Params().Variables())
	if signature.Variadic() {
		return parameters{all[:len(all)-1], all[len(all)-1]}
	}
	return parameters{fixed: all}
}

// take drops the leading parameters if they have exactly these types.
func (p *parameters) take(want ...types.Type) bool {
	same := func(v *types.Var, t types.Type) bool { return types.Identical(v.Type(), t) }
	if len(p.fixed) < len(want) || !slices.EqualFunc(p.fixed[:len(want)], want, same) {
		return false
	}
	p.fixed = p.fixed[len(want):]
	return true
}

// resultsOf returns a function's one result before any final error, or nil if it has none.
func resultsOf(fn *types.Func) (value types.Type, fallible, ok bool) {
	results := fn.Signature().Results()
	count := results.Len()
	if fallible = count > 0 && isError(results.At(count-1).Type()); fallible {
		count--
	}
	if count == 1 {
		value = results.At(0).Type()
	}
	return value, fallible, count <= 1
}

// leafFit is how a leaf fills a role.
type leafFit struct {
	result
	fallible, takesTask bool
	out                 types.Type // the element of a batch leaf's out slice, or nil
}

// fitLeaf takes from c.rest the parameters that the tree fills by itself, and reports whether the signature fits.
func (s *scope) fitLeaf(f form, c *callee) (leafFit, bool) {
	value, fallible, ok := resultsOf(c.fn)
	task := s.runtimeType("Task")
	if c.batch {
		task = types.NewSlice(task)
	}
	takesTask := c.rest.take(task)

	var out types.Type
	if c.batch && value == nil && len(c.rest.fixed) > 0 {
		if slice, isSlice := types.Unalias(c.rest.fixed[0].Type()).(*types.Slice); isSlice {
			if _, fits := s.read(f, slice.Elem()); fits {
				out, value, c.rest.fixed = slice.Elem(), slice.Elem(), c.rest.fixed[1:]
			}
		}
	}
	r, fits := s.read(f, value)
	refused := c.batch && !f.batch || takesTask && !f.task || fallible && f.infallible || c.generic() || out == nil && s.strayOut(c)
	return leafFit{r, fallible, takesTask, out}, ok && fits && !refused
}

// bindLeaf binds a callee that takes the tree's parameters.
func (s *scope) bindLeaf(f form, c *callee) (*dsl.Operand, *problem) {
	r, fits := s.fitLeaf(f, c)
	if !fits {
		return nil, s.misfit(f, c)
	}
	bound, p := s.calleeOperand(c)
	if p != nil {
		return nil, p
	}
	bound.Convert, bound.Unsigned = r.convert, r.unsigned
	if r.out != nil {
		if bound.Type, p = s.typeCode(c.name, r.out); p != nil {
			return nil, p
		}
	}
	if p := s.leafArguments(c, bound); p != nil {
		return nil, p
	}
	return &dsl.Operand{Name: c.fn.Name(), Result: r.kind, Batch: c.batch, Fallible: r.fallible, TakesTask: r.takesTask, Ref: bound}, nil
}

// calleeOperand returns how a leaf is called, without its arguments.
func (s *scope) calleeOperand(c *callee) (*gocode.Operand, *problem) {
	s.noteLeaf(c)
	switch {
	case c.ofAgent:
		return &gocode.Operand{Form: gocode.AgentMethod, Code: gocode.Raw(c.fn.Name())}, nil
	case c.method:
		return &gocode.Operand{Form: gocode.Method, Code: gocode.Raw(c.fn.Name())}, nil
	}
	return &gocode.Operand{Form: gocode.Function, Code: s.global(c.fn)}, s.reachable(c.name, c.fn)
}

// strayOut reports whether a batch leaf is short of arguments because it has an out slice of the wrong type or in the wrong place.
func (s *scope) strayOut(c *callee) bool {
	return c.batch && c.written() < len(c.rest.fixed) && slices.ContainsFunc(c.rest.fixed, func(v *types.Var) bool {
		return types.Identical(v.Type(), types.NewSlice(types.Typ[types.Bool])) || types.Identical(v.Type(), types.NewSlice(s.runtimeType("Status")))
	})
}

// written counts the arguments that the tree gives.
func (c *callee) written() int {
	if c.call == nil {
		return 0
	}
	return len(c.call.Args)
}

func (c *callee) generic() bool { return c.fn.Signature().TypeParams().Len() > 0 }

// misfit shows the signature found and those that would fit.
func (s *scope) misfit(f form, c *callee) *problem {
	name := c.fn.Name()
	p := failf(c.name, "%s does not fit as %s: found %s", name, f.noun, s.found(c.fn))
	switch {
	case invalid(c.fn.Signature()):
		return s.broken(c.name, name, c.fn)
	case c.call == nil && !c.method && c.fn.Signature().Params().Len() == 0 && !c.generic():
		return p.fixf("it does not take the tree's parameters, so call it as plain Go: %s()", types.ExprString(c.name)).
			edit(c.name.End(), c.name.End(), "()")
	case f.results == nil:
		return p.fixf("want %s", f.values)
	case c.generic():
		p.message = "a leaf cannot be generic: found " + s.found(c.fn)
	}
	if s.inLibrary() && !c.method && !c.leaf {
		return p.fixf("a library's function must take exactly (%s): make %s a method of one of those, or pass what it needs as an argument",
			strings.Join(s.spellAll(s.params), ", "), name)
	}
	fix := s.otherNode(f, c) + s.fitting(f, name, c.method)
	if c.written() > 0 {
		fix += "\nwith the parameters for your own arguments last"
	}
	return p.fixf("%s", fix)
}

// otherNode begins a fix for a leaf that would fit in another place. It may be "".
func (s *scope) otherNode(f form, c *callee) string {
	value, _, ok := resultsOf(c.fn)
	isCondition := f.noun == forms[dsl.ConditionRole].noun
	_, isTask := s.read(forms[dsl.TaskRole], value)
	_, isAct := s.read(forms[dsl.ActRole], value)
	switch {
	case !c.leaf || c.batch || c.generic():
	case !ok && c.fn.Signature().Results().Len() == 2 && isCondition:
		return "write x := " + usage(c) + " to pass on its second result, or "
	case !ok:
	case isCondition && value != nil && hasInfo(value, types.IsNumeric) && !isTask:
		return "compare it, as in " + usage(c) + " > 0, or "
	case isTask && slices.Contains(f.results, dsl.Bool):
		return "use it in a task node, or "
	case isAct && f.task:
		return "use it in an act node, or "
	}
	return ""
}

// meantAsLeaf reports whether a callee that is no leaf, and is wrong as plain Go too, is best explained as a wrong leaf.
func (h *header) meantAsLeaf(c *callee) bool {
	if c.method || c.call == nil {
		return true
	}
	base := func(t types.Type) types.Type {
		if pointer, ok := t.(*types.Pointer); ok {
			return pointer.Elem()
		}
		return t
	}
	params := parametersOf(c.fn.Signature()).fixed
	return len(params) > len(c.call.Args) &&
		slices.ContainsFunc(params, func(v *types.Var) bool { return types.Identical(base(v.Type()), base(h.params[0])) })
}
