package dyn

import (
	"go/token"
	"reflect"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/runtime/internal/adapt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// Var is a variable of type T. [Let], [LetResult], [Found], [ForEach] and [ForRange] declare it, and may do so in
// any number of places that do not enclose each other. In its scope it may stand wherever a leaf that gives a T may.
type Var[W, A, T any] struct{ variable *dsl.Variable }

// NewVar returns a variable. Traces and snapshots know it by its name.
func NewVar[W, A, T any](name string) Var[W, A, T] {
	return Var[W, A, T]{adapt.NewVariable(name, reflect.TypeFor[T]())}
}

func (v Var[W, A, T]) source(func(W, A)) source {
	variable, mistakes := v.made()
	return source{eval.Variable(variable), variable.Name, mistakes}
}

// made returns the variable, or for the zero Var a stand-in, and what is wrong with it.
func (v Var[W, A, T]) made() (*dsl.Variable, faults) {
	switch {
	case v.variable == nil:
		return NewVar[W, A, T]("_").variable, source{}.fault("a Var is the zero value: make it with NewVar").faults
	case !token.IsIdentifier(v.variable.Name):
		return v.variable, source{}.fault("a variable has a name such as foe, and %q is none", v.variable.Name).faults
	}
	return v.variable, nil
}

// declaration returns the variable, and the argument "name := value".
func (v Var[W, A, T]) declaration(role dsl.Role, value source) (*dsl.Variable, argument) {
	variable, mistakes := v.made()
	arg := argumentOf[W, A](role, Expr[W, A, T]{value})
	arg.text, arg.faults = clipped(variable.Name+" := "+arg.text), arg.faults.with(mistakes...)
	return variable, arg
}

// Let sets x for the later children of its [Sequence] or body. It succeeds at once, unless there is no value.
func Let[W, A, T any, F ValueForm[W, A, T]](x Var[W, A, T], value F) Node[W, A] {
	variable, arg := x.declaration(dsl.ValueRole, valueOf[W, A, T](value))
	return Node[W, A]{&dsl.Node{Kind: dsl.Let, Name: arg.text, Arg: arg.operand, Var: variable}, arg.faults}
}

// LetResult is a [Let] that runs a struct's [Task], and sets x to the struct as it was when it succeeded.
// The task may also end the body of a [Timeout], [Retry], [Commit] or [State].
func LetResult[W, A, T any](x Var[W, A, T], task Node[W, A]) Node[W, A] {
	variable, mistakes := x.made()
	n := task.copied()
	if n.faults = n.faults.with(mistakes...); n.source.Var != nil {
		return n.fault("%s sets a variable already", n.source.Name)
	}
	if last := n.source.Result(); last != nil && last.Arg.Type.ID != variable.Type.ID {
		return n.fault("%s gives a %s, and %s is a %s", last.Name, last.Arg.Type.Name, variable.Name, variable.Type.Name)
	}
	if n.source.Var = variable; !n.source.Named {
		n.source.Name = clipped(variable.Name + " := " + n.source.Name)
	}
	return n
}

// Found passes if a leaf with a second result gives a value, and sets x to that for the rest of the condition
// and for the branch. It belongs in a [When], by itself or first under [And].
func Found[W, A, T any, F ValueForm[W, A, T]](x Var[W, A, T], value F) Condition[W, A] {
	variable, arg := x.declaration(dsl.FoundRole, valueOf[W, A, T](value))
	return Condition[W, A]{source: &dsl.Condition{Op: dsl.Found, Operand: arg.operand, Text: arg.text}, variable: variable, text: arg.text, faults: arg.faults}
}

// ForEach runs its body once for each element of a list, which it copies when it starts, unless the body fails.
func ForEach[W, A, T any, F Leaf[W, A, []T]](x Var[W, A, T], list F, body ...Node[W, A]) Node[W, A] {
	return each(x, valueOf[W, A, []T](list), body)
}

// ForRange is a [ForEach] over the numbers from 0 to count-1.
func ForRange[W, A any, F Leaf[W, A, int] | int](x Var[W, A, int], count F, body ...Node[W, A]) Node[W, A] {
	return each(x, valueOf[W, A, int](count), body)
}

func each[W, A, T any](x Var[W, A, T], list source, body []Node[W, A]) Node[W, A] {
	variable, arg := x.declaration(dsl.ListRole, list)
	n := modifier(dsl.ForEach, body)
	n.source.Arg, n.source.Each = arg.operand, variable
	return n.written(arg.text, arg.faults)
}
