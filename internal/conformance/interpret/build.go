package interpret

import (
	"errors"
	"slices"
	"strconv"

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
	root, err := dyn.BuildWith(dyn.Header{Name: name, Restarts: tree.Restarts, Strict: tree.Strict}, builder{}.nodes([]*shape.Node{tree.Root})...)
	plugs := map[string]bt.Behavior[world, int]{}
	for n := range tree.Root.Walk() {
		if n.Kind == shape.Socket {
			plug, failed := dyn.Build(name+n.Name, builder{}.nodes(n.Children)...)
			if err = errors.Join(err, failed); failed == nil {
				plugs[n.Name] = plug.Behavior()
			}
		}
	}
	return implementation(root, plugs), err
}

// builder has the built form of each variable that it has met: a dyn.Var of the variable's type.
type builder map[*shape.Variable]any

func variable[T any](b builder, v *shape.Variable) dyn.Var[world, int, T] {
	if b[v] == nil {
		b[v] = dyn.NewVar[world, int, T]("v" + strconv.Itoa(len(b)))
	}
	return b[v].(dyn.Var[world, int, T])
}

func (b builder) nodes(children []*shape.Node) (built []node) {
	for _, child := range shape.Written(children) {
		n := b.remembering(b.unguarded(child), child.Memory)
		if child.Declares != nil && child.Declares.Type == shape.Report {
			n = dyn.LetResult(variable[probe.Scout](b, child.Declares), n)
		}
		built = append(built, b.guarded(child.Guard, n))
	}
	return built
}

func (b builder) guarded(g shape.Guard, n node) node {
	switch {
	case g.HasWhen():
		n = b.remembering(dyn.When(b.taking(g.WhenSignal, g.When...), n), g.WhenMemory)
	case g.Score != nil:
		n = dyn.Score(b.leaf(g.Score), n)
	case g.Weight != nil:
		n = dyn.Weight(b.count(*g.Weight), n)
	}
	if g.Force {
		n = dyn.Force(n)
	}
	if g.Times > 0 {
		n = dyn.Times(g.Times, n)
	}
	return n
}

// plain has the builders that take nothing but children.
var plain = map[shape.Kind]func(...node) node{
	shape.Sequence:           dyn.Sequence[world, int],
	shape.Fallback:           dyn.Fallback[world, int],
	shape.Select:             dyn.Select[world, int],
	shape.Switch:             dyn.Switch[world, int],
	shape.If:                 dyn.Choose[world, int],
	shape.RepeatUntilSuccess: dyn.RepeatUntilSuccess[world, int],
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

func (b builder) unguarded(n *shape.Node) node {
	if n.Kind == shape.Socket {
		return dyn.Socket[world, int](n.Name)
	}
	children := b.nodes(n.Children)
	switch n.Kind {
	case shape.Random:
		return dyn.Random(b.leaf(n.Leaf), children...)
	case shape.RepeatWhile:
		return dyn.RepeatWhile(b.formula(n.Condition), children...)
	case shape.Repeat:
		return dyn.Repeat(b.count(n.Amount), children...)
	case shape.Retry:
		if n.Delay != nil {
			return dyn.Delay(dyn.Retry(b.count(n.Amount), children...), b.length(*n.Delay))
		}
		return dyn.Retry(b.count(n.Amount), children...)
	case shape.Every:
		return dyn.Every(b.length(n.Amount), children...)
	case shape.ForEach:
		if n.Leaf == nil {
			return dyn.ForRange(variable[int](b, n.Declares), b.count(n.Amount), children...)
		}
		return dyn.ForEach(variable[string](b, n.Declares), b.leaf(n.Leaf), children...)
	case shape.Let:
		return dyn.Let(variable[string](b, n.Declares), b.leaf(n.Leaf))
	case shape.WaitUntil:
		return dyn.WaitUntil[world, int](b.taking(n.Signal, n.Condition))
	case shape.Raise:
		return dyn.Raise[world, int](n.Signal)
	case shape.Idle:
		return dyn.Idle[world, int]()
	case shape.Timeout:
		return dyn.Timeout(b.length(n.Amount), children...)
	case shape.State:
		return dyn.State(b.leaf(n.Leaf).Form.(dyn.Value), children...)
	case shape.Custom:
		if n.Generic {
			return dyn.Custom(dyn.Struct(probe.Conduit{}), children...)
		}
		return dyn.Custom(dyn.Struct(probe.Relay{}), children...)
	case shape.Task:
		return b.task(n)
	case shape.Act:
		return dyn.Act[world, int](b.leaf(n.Leaf))
	case shape.Cond, shape.IsKind:
		return dyn.Cond[world, int](b.formula(n.Condition))
	case shape.Wait:
		return dyn.Wait[world, int](b.length(n.Amount))
	}
	return plain[n.Kind](children...)
}

func (b builder) task(n *shape.Node) node {
	built := dyn.Task[world, int](b.leaf(n.Leaf))
	if n.Halt != nil {
		built = dyn.Halt(built, b.leaf(n.Halt))
	}
	if n.Graceful {
		built = dyn.Graceful(built)
	}
	return built
}

func (b builder) formula(c *shape.Condition) condition {
	switch c.Op {
	case shape.Always:
		return dyn.If[world, int](true)
	case shape.OfKind:
		return dyn.IsKind[world, int](world.Kind, uint8(slices.Index(probe.Kinds, c.Name)), c.Name)
	case shape.Not:
		return dyn.Not(b.formula(c.Operands[0]))
	case shape.And:
		return b.join(dyn.And, c.Operands)
	case shape.Or:
		return b.join(dyn.Or, c.Operands)
	case shape.Cooldown:
		cooldown := dyn.Cooldown[world, int](b.length(c.Amount))
		if c.Name != "" {
			cooldown = dyn.SharedCooldown[world, int](b.length(c.Amount), c.Name)
		}
		if c.AfterSuccess {
			return dyn.AfterSuccess(cooldown)
		}
		return cooldown
	case shape.Bind:
		return dyn.Found(variable[string](b, c.Variable), b.leaf(c.Leaf))
	case shape.Below:
		return dyn.If[world, int](dyn.With(func(_ world, _ int, level float64) bool { return level < shape.Threshold }, b.leaf(c.Leaf)))
	case shape.Equals:
		return dyn.If[world, int](dyn.With(func(_ world, _ int, text string) bool { return text == c.Name }, b.text(c.Variable)))
	}
	return dyn.If[world, int](b.leaf(c.Leaf))
}

func (b builder) join(operator func(condition, ...condition) condition, operands []*shape.Condition) condition {
	built := make([]condition, len(operands))
	for k, operand := range operands {
		built[k] = b.formula(operand)
	}
	return operator(built[0], built[1:]...)
}
