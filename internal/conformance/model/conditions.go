package model

import (
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
)

// passes asks the when of a branch. Its later arguments see the value just returned, but a branch that runs does not.
func (n *node) passes() bool {
	if n.Times > 0 && n.successes == n.Times {
		return false
	}
	a, conditions := n.agent, n.When
	if c := n.Binding(); c != nil {
		var ok bool
		if n.offered, ok = a.pick(c.Leaf); !ok {
			return false
		}
		defer func(before string) { a.values[c.Variable] = before }(a.values[c.Variable])
		a.values[c.Variable], conditions = n.offered, conditions[1:]
	}
	return a.passes(conditions...)
}

// passes reports whether all the conditions pass without an error.
func (a *Agent) passes(conditions ...*shape.Condition) bool {
	passed, err := a.ask(&shape.Condition{Op: shape.And, Operands: conditions})
	return a.check(err == nil) && passed
}

func (a *Agent) ask(c *shape.Condition) (bool, error) {
	switch c.Op {
	case shape.Always:
		return true, nil
	case shape.OfKind:
		return probe.Kinds[a.world.Kind(a.index)] == c.Name, nil
	case shape.Cooldown:
		return !a.cooling(c), nil
	case shape.Equals:
		return a.values[c.Variable] == c.Name, nil
	case shape.Not:
		passed, err := a.ask(c.Operands[0])
		return !passed, err
	case shape.And, shape.Or:
		decisive := c.Op == shape.Or
		for _, operand := range c.Operands {
			if passed, err := a.ask(operand); err != nil || passed == decisive {
				return passed, err
			}
		}
		return !decisive, nil
	}
	name, ok := a.name(c.Leaf)
	if !ok {
		return false, probe.ErrScripted
	}
	if c.Op == shape.Below {
		level, err := a.world.LevelErr(a.index, name)
		return level < shape.Threshold, err
	}
	return a.world.TestErr(a.index, name, c.Leaf.Input, c.Leaf.Logged)
}

// cooldownKey is the key of a shared cooldown, or else its place.
type cooldownKey struct {
	shared string
	place  *shape.Condition
}

func keyOf(c *shape.Condition) cooldownKey {
	if c.Name != "" {
		return cooldownKey{shared: c.Name}
	}
	return cooldownKey{place: c}
}

func (a *Agent) cooling(c *shape.Condition) bool {
	until, started := a.cooldowns[keyOf(c)]
	return started && a.now < until
}
