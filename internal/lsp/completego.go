package lsp

import (
	"go/types"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/analysis"
)

// goNames suggests the names of Go's that suit a slot.
func (w *completion) goNames(s slot) {
	switch {
	case w.last() == ".":
		if x := w.operand(len(w.head) - 1); x != nil && w.bound {
			qualifier, _ := w.resolve(x)
			_, ofPackage := qualifier.Object.(*types.PkgName)
			for _, name := range w.view.Members(x) {
				w.addGo(name, s, !ofPackage)
			}
		}
		return
	case w.bound:
		for name := range w.view.Names(w.wanted) {
			w.addGo(name, s, false)
		}
	}
	if s.takes == goType {
		for _, name := range []string{"bool", "float32", "float64", "int", "string"} {
			w.add(suggestion{label: name, kind: structItem, rank: possible})
		}
		return
	}
	// The view has no variable whose type is not known, as in a subtree that no tree uses.
	for _, name := range w.variables() {
		if s.takes == goValue && !slices.ContainsFunc(w.suggestions, func(other suggestion) bool { return other.label == name }) {
			w.add(suggestion{label: name, kind: variableItem, rank: nearby})
		}
	}
}

func (w *completion) addGo(name analysis.Name, s slot, member bool) {
	rank, ok := w.rank(name, s, member)
	if !ok {
		return
	}
	item := suggestion{label: name.Name(), rank: rank, name: name, kind: variableItem}
	switch object := name.Object.(type) {
	case *types.Func:
		if item.kind = functionItem; object.Signature().Recv() != nil {
			item.kind = methodItem
		}
		if len(name.Takes) > 0 {
			item.snippet = item.label + "($1)"
		} else if !name.Leaf {
			item.snippet = item.label + "()"
		}
	case *types.Var:
		if object.IsField() {
			item.kind = fieldItem
		}
	case *types.Const:
		item.kind = constantItem
	case *types.TypeName:
		item.kind = structItem
	case *types.PkgName:
		item.kind = moduleItem
	}
	w.add(item)
}

// rank says how well a name suits a slot, and whether it can stand there at all, alone or as the start of an expression.
func (w *completion) rank(name analysis.Name, s slot, member bool) (int, bool) {
	_, isType := name.Object.(*types.TypeName)
	_, isConstant := name.Object.(*types.Const)
	_, isFunction := name.Object.(*types.Func)
	if _, isPackage := name.Object.(*types.PkgName); isPackage {
		return possible, true
	}
	gives := w.view.Gives(name)
	isLocal := !member && !isFunction && name.Pkg() != nil && name.Parent() != name.Pkg().Scope()
	switch {
	case s.takes == goType:
		return fitting, isType
	case s.takes == signalName:
		return fitting, isConstant && gives == s.want
	case w.view.Fits(name, s.role), s.want != nil && gives != nil && !isType && types.AssignableTo(gives, types.Default(s.want)):
		return fitting, true
	case isLocal, member && !isFunction:
		return nearby, true
	case gives == nil: // a subtree may be given a batch leaf, and a call of a method may be an act
		return possible, name.Leaf && s.subtree != nil && w.view.Fits(name, dsl.ConditionRole) ||
			isFunction && !name.Leaf && member && (s.role == dsl.ActRole || s.role == dsl.HookRole)
	}
	switch s.role {
	case dsl.TaskRole, dsl.ActRole, dsl.HookRole, dsl.StateRole, dsl.CustomRole:
		return possible, false
	case 0, dsl.ValueRole:
		return possible, true
	}
	// It may yet be compared, or multiplied, or have a field that fits.
	return possible, !isType && !types.IsInterface(gives) && gives != w.view.Runtime("Status") && (s.role == dsl.ConditionRole || gives.Underlying() != types.Typ[types.Bool])
}
