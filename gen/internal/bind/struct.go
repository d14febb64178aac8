package bind

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/internal/ir"
)

// bindStruct binds a struct value, or a struct type as its zero value.
func (s *scope) bindStruct(role dsl.Role, x *checked) (*dsl.Operand, *problem) {
	v := &structValue{header: s.header, at: x.expr, t: x.Type, noun: forms[role].noun}
	if p := uninstantiated(x); p != nil {
		return nil, p
	}
	operand := v.operand(role)
	if v.problems != nil {
		return nil, v.problems
	}
	bound := &gocode.Operand{Bare: v.bare}
	if v.keptFields(x.Type, "", bound); v.problems != nil {
		return nil, v.problems
	}
	v.warnOfKeptValues(x.expr, x.Type)
	operand.Struct.Keeps, operand.Struct.KeepsForParent = len(bound.Kept) > 0, len(bound.KeptForParent) > 0
	p := s.allReachable(x)
	if p != nil {
		return nil, p
	}
	if bound.Type, p = s.typeCode(x.expr, x.Type); p != nil {
		return nil, p
	}
	if x.IsType() {
		bound.Code = gocode.Join(bound.Type, gocode.Raw("{}"))
	} else if bound.Code, p = s.code(x); p != nil {
		return nil, p
	}
	operand.Ref = bound
	operand.Type, p = s.dataType(x.expr, x.Type)
	return operand, p
}

// structValue checks a struct's type against its role.
type structValue struct {
	*header
	at       ast.Expr
	t        types.Type
	noun     string
	problems *problem

	onlyTrees bool // look only for generated trees
	mayBeBare bool // its methods may leave out the tree's parameters
	bare      []ir.Method

	jobs, works int
	seen        map[fieldVisit]bool
}

func (v *structValue) failf(format string, args ...any) *problem {
	p := failf(v.at, "%s does not fit as %s: "+format, append([]any{v.spell(v.t), v.noun}, args...)...)
	v.problems = v.problems.and(p)
	return p
}

func (v *structValue) operand(role dsl.Role) *dsl.Operand {
	v.seen = map[fieldVisit]bool{}
	if v.fields(v.t, embedded); v.problems != nil {
		return nil
	}
	info := &dsl.Struct{Type: types.TypeString(types.Unalias(v.t), nil), Job: v.jobs > 0, Work: v.works > 0, Flat: pointsToNothing(v.t)}
	operand := &dsl.Operand{Result: dsl.Value, Struct: info}
	if named, ok := v.t.(interface{ Obj() *types.TypeName }); ok {
		operand.Name = named.Obj().Name()
	}
	with := func(name string) []types.Type { return slices.Concat(v.params, []types.Type{v.runtimeType(name)}) }
	start := method{name: "Start", params: [][]types.Type{v.params}, mayFail: true, mayRefuse: true}
	end := method{name: "End", params: [][]types.Type{with("Outcome")}}
	tick := method{name: "Tick", params: [][]types.Type{v.params, with("Task")}, result: v.runtimeType("Status"), mayFail: true, required: true}

	switch {
	case info.Job && role != dsl.TaskRole:
		v.failf("only a task can embed bt.Job")
	case role == dsl.StateRole:
		if info.Work {
			v.failf("only a task or a custom node can embed bt.Work")
		}
		start.name, start.required = "Enter", true
		end = method{name: "Exit", params: start.params, required: true}
	case role == dsl.CustomRole:
		v.mayBeBare = true
		tick.params = [][]types.Type{with("Children")}
		operand.Fallible = v.method(tick).fallible
		info.Holds = v.method(method{name: "Holds", params: [][]types.Type{nil}, result: types.Typ[types.Bool]}).present
	case !info.Job:
		found := v.method(tick)
		operand.Fallible, operand.TakesTask = found.fallible, found.form == 1
	default:
		if fn, _ := v.lookup("Tick"); fn != nil {
			v.failf("it embeds bt.Job and has a Tick method").fixf("a job runs until a system reports it, so remove one of the two")
		}
	}
	started := v.method(start)
	info.StartRefuses = started.refuses
	info.Start, info.StartFallible, info.End = started.present, started.fallible, v.method(end).present
	return operand
}

// method is what one of a struct's methods must be.
type method struct {
	name              string
	params            [][]types.Type // the alternatives
	result            types.Type
	mayFail, required bool
	mayRefuse         bool // it may return a bool
}

type foundMethod struct {
	present, fallible, refuses bool
	form                       int // which of the alternatives
}

func (v *structValue) lookup(name string) (fn *types.Func, ambiguous bool) {
	object, index, _ := types.LookupFieldOrMethod(v.t, true, v.pkg.Types, name)
	fn, _ = object.(*types.Func)
	return fn, object == nil && index != nil
}

func (v *structValue) method(m method) foundMethod {
	var p *problem
	switch fn, ambiguous := v.lookup(m.name); {
	case ambiguous:
		p = v.failf("it gets %s from more than one embedded field", m.name)
	case fn == nil && !m.required:
		return foundMethod{}
	case fn == nil:
		p = v.failf("it has no %s method", m.name)
	default:
		result, fallible, ok := resultsOf(fn)
		takes := func(want []types.Type) bool {
			params := parametersOf(fn.Signature())
			return params.take(want...) && len(params.fixed) == 0 && params.variadic == nil
		}
		form := slices.IndexFunc(m.params, takes)
		if all := m.params[0]; form < 0 && v.mayBeBare && len(all) > 0 && takes(all[len(v.params):]) {
			form, v.bare = 0, append(v.bare, ir.Method(m.name))
		}
		refuses := m.mayRefuse && result != nil && types.Identical(result, types.Typ[types.Bool])
		if ok && form >= 0 && (m.mayFail || !fallible) && (refuses || result == m.result || result != nil && m.result != nil && types.Identical(result, m.result)) {
			return foundMethod{true, fallible, refuses, form}
		}
		p = v.failf("found %s", v.found(fn))
	}
	result := ""
	if m.result != nil {
		result = v.spell(m.result)
	}
	var signatures []string
	for _, params := range m.params {
		signatures = append(signatures, signature("*"+v.spell(v.t), m.name, v.spellAll(params), result))
	}
	if all := m.params[0]; v.mayBeBare && len(all) > 0 {
		signatures = append(signatures, signature("*"+v.spell(v.t), m.name, v.spellAll(all[len(v.params):]), result))
	}
	p.fix = oneOf(signatures)
	return foundMethod{}
}

// placement is how a struct holds something, from closest to farthest.
type placement uint8

const (
	embedded   placement = iota // by value, all the way down
	inside                      // in its own memory
	promoted                    // behind an embedded pointer
	referenced                  // behind any other pointer, or in a slice or a map
)

type fieldVisit struct {
	t  types.Type
	at placement
}

// fields counts the bt.Job and bt.Work that t embeds, and refuses those that the
// runtime would not find, and so never report or cancel.
func (v *structValue) fields(t types.Type, at placement) {
	t = types.Unalias(t)
	if named, ok := t.(*types.Named); ok && v.special(named.Obj(), at) {
		return
	}
	before := v.jobs + v.works
	if v.seen[fieldVisit{t, at}] || v.problems != nil {
		return
	}
	v.seen[fieldVisit{t, at}] = true
	switch u := t.Underlying().(type) {
	case *types.Array:
		v.fields(u.Elem(), max(at, inside))
	case interface{ Elem() types.Type }:
		v.fields(u.Elem(), referenced)
	case *types.Struct:
		if at == referenced { // somebody else's
			return
		}
		for field := range u.Fields() {
			pointer, isPointer := field.Type().(*types.Pointer)
			switch {
			case field.Embedded() && at == embedded && invalid(field.Type()):
				v.problems = v.problems.and(v.broken(v.at, "field "+field.Name(), field))
			case field.Embedded() && isPointer && (at == embedded || at == promoted):
				v.fields(pointer.Elem(), promoted)
			case field.Embedded() && !isPointer:
				v.fields(field.Type(), at)
			case at != promoted:
				v.fields(field.Type(), max(at, inside))
			}
		}
	}
	if v.jobs+v.works > before { // so that a second way to the same one is counted too
		delete(v.seen, fieldVisit{t, at})
	}
}

// special handles the runtime's types and generated trees, which are not looked into.
func (v *structValue) special(name *types.TypeName, at placement) bool {
	if _, isTree := v.holds[name]; isTree && at <= inside {
		v.hold(name)
		return true
	}
	if name.Pkg() != v.pkg.Runtime {
		return false
	}
	count := map[string]*int{"Job": &v.jobs, "Work": &v.works}[name.Name()]
	switch {
	case count == nil || v.problems != nil || v.onlyTrees:
	case at != embedded:
		v.failf("it holds a bt.%s that is not embedded by value, where the tree cannot find it", name.Name()).
			fixf("embed bt.%s in the struct, with no field name and no pointer", name.Name())
	case *count > 0:
		v.failf("it embeds more than one bt.%s", name.Name())
	default:
		*count++
	}
	return true
}

// hold notes that the tree's state holds another tree by value, unless that one holds it in turn.
func (v *structValue) hold(tree types.Object) {
	seen := map[types.Object]bool{}
	for queue := []types.Object{tree}; len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]], queue = true, append(queue, v.holds[queue[0]]...)
		}
	}
	if seen[v.own] {
		v.failf("it holds a %s by value, so %s would hold itself", tree.Name(), v.own.Name()).fixf("hold a pointer to it")
	} else if !slices.Contains(v.holds[v.own], tree) {
		v.holds[v.own] = append(v.holds[v.own], tree)
	}
}

// pointsToNothing reports whether a value of type t keeps no memory reachable.
func pointsToNothing(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsBoolean|types.IsNumeric) != 0
	case *types.Array:
		return pointsToNothing(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !pointsToNothing(f.Type()) })
	}
	return false
}
