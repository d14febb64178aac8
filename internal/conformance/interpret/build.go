package interpret

import (
	"errors"
	"reflect"
	"slices"

	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

type (
	node      = dyn.Node[world, int]
	condition = dyn.Condition[world, int]
)

// Build makes the tree with the builders.
func Build(name string, tree *shape.Tree) (play.Implementation[world], error) {
	build := dyn.Build[world, int]
	if tree.Restarts {
		build = dyn.BuildRestarting
	}
	root, err := build(name, nodes([]*shape.Node{tree.Root})...)
	plugs := map[string]bt.Behavior[world, int]{}
	for n := range tree.Root.Walk() {
		if n.Kind == shape.Socket {
			plug, failed := dyn.Build(name+n.Name, nodes(n.Children)...)
			if err = errors.Join(err, failed); failed == nil {
				plugs[n.Name] = plug.Behavior()
			}
		}
	}
	return implementation(root, plugs), err
}

func nodes(children []*shape.Node) (built []node) {
	for _, child := range shape.Written(children) {
		n := unguarded(child)
		if child.When != nil {
			n = dyn.When(join(dyn.And, child.When), n)
		}
		if child.Score != nil {
			n = dyn.Score(leaf(child.Score), n)
		}
		built = append(built, n)
	}
	return built
}

// plain has the builders that take nothing but children.
var plain = map[shape.Kind]func(...node) node{
	shape.Sequence:           dyn.Sequence[world, int],
	shape.Fallback:           dyn.Fallback[world, int],
	shape.Select:             dyn.Select[world, int],
	shape.ReactiveSequence:   dyn.ReactiveSequence[world, int],
	shape.ReactiveFallback:   dyn.ReactiveFallback[world, int],
	shape.Scored:             dyn.Scored[world, int],
	shape.All:                dyn.All[world, int],
	shape.Any:                dyn.Any[world, int],
	shape.Race:               dyn.Race[world, int],
	shape.Forever:            dyn.Forever[world, int],
	shape.RepeatUntilFailure: dyn.RepeatUntilFailure[world, int],
	shape.Invert:             dyn.Invert[world, int],
	shape.Succeed:            dyn.Succeed[world, int],
	shape.Fail:               dyn.Fail[world, int],
	shape.Commit:             dyn.Commit[world, int],
	shape.Use:                dyn.Sequence[world, int], // builders have no subtrees, and this keeps the line of the @
}

func unguarded(n *shape.Node) node {
	if n.Kind == shape.Socket {
		return dyn.Socket[world, int](n.Name)
	}
	children := nodes(n.Children)
	switch n.Kind {
	case shape.Random:
		return dyn.Random(leaf(n.Leaf), children...)
	case shape.RepeatWhile:
		return dyn.RepeatWhile(formula(n.Condition), children...)
	case shape.Repeat:
		return dyn.Repeat(amount(n.Amount.Leaf, n.Amount.Count), children...)
	case shape.Retry:
		return dyn.Retry(amount(n.Amount.Leaf, n.Amount.Count), children...)
	case shape.Timeout:
		return dyn.Timeout(amount(n.Amount.Leaf, n.Amount.Length), children...)
	case shape.State:
		return dyn.State(leaf(n.Leaf).Form.(dyn.Value), children...)
	case shape.Custom:
		return dyn.Custom(dyn.Struct(probe.Relay{}), children...)
	case shape.Task:
		return task(n)
	case shape.Act:
		return dyn.Act[world, int](leaf(n.Leaf))
	case shape.Cond, shape.IsKind:
		return dyn.Cond[world, int](formula(n.Condition))
	case shape.Wait:
		return dyn.Wait[world, int](amount(n.Amount.Leaf, n.Amount.Length))
	}
	return plain[n.Kind](children...)
}

func task(n *shape.Node) node {
	built := dyn.Task[world, int](leaf(n.Leaf))
	if n.Halt != nil {
		built = dyn.Halt(built, leaf(n.Halt))
	}
	if n.Graceful {
		built = dyn.Graceful(built)
	}
	return built
}

func formula(c *shape.Condition) condition {
	switch c.Op {
	case shape.Always:
		return dyn.If[world, int](true)
	case shape.OfKind:
		return dyn.IsKind[world, int](world.Kind, uint8(slices.Index(probe.Kinds, c.Name)), c.Name)
	case shape.Not:
		return dyn.Not(formula(c.Operands[0]))
	case shape.And:
		return join(dyn.And, c.Operands)
	case shape.Or:
		return join(dyn.Or, c.Operands)
	case shape.Cooldown:
		length := amount(c.Amount.Leaf, c.Amount.Length)
		if c.Name == "" {
			return dyn.Cooldown[world, int](length)
		}
		return dyn.SharedCooldown[world, int](length, c.Name)
	}
	return dyn.If[world, int](leaf(c.Leaf))
}

func join(operator func(condition, ...condition) condition, operands []*shape.Condition) condition {
	built := make([]condition, len(operands))
	for k, operand := range operands {
		built[k] = formula(operand)
	}
	return operator(built[0], built[1:]...)
}

func amount[T any](l *shape.Leaf, constant T) dyn.Untyped {
	if l == nil {
		return dyn.Untyped{Form: constant}
	}
	return leaf(l)
}

func leaf(l *shape.Leaf) dyn.Untyped {
	written := []reflect.Value{reflect.ValueOf(l.Name)}
	switch l.Func {
	case shape.Stepper:
		return dyn.Untyped{Form: dyn.Struct(probe.Stepper{Name: l.Name, Left: l.Steps})}
	case shape.Errand:
		return dyn.Untyped{Form: dyn.Fresh(func() probe.Errand { return probe.Errand{Name: l.Name} })}
	case shape.Counter:
		return dyn.Untyped{Form: dyn.Struct(probe.Counter{Name: l.Name})}
	case shape.Mark:
		return dyn.Untyped{Form: dyn.Struct(probe.Mark{Name: l.Name})}
	case shape.Gate:
		return dyn.Untyped{Form: dyn.Fresh(func() probe.Gate { return probe.Gate{Name: l.Name} })}
	case shape.Test:
		written = append(written, reflect.ValueOf(l.Input), reflect.ValueOf(l.Logged))
	case shape.Try:
		written = append(written, reflect.ValueOf(l.Usual))
	}
	return dyn.Untyped{Form: reflect.ValueOf(registry[l.Method()]).Call(written)[0].Interface()}
}
