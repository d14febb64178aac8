package model

import (
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
)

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
	return a.world.TestErr(a.index, c.Leaf.Name, c.Leaf.Input, c.Leaf.Logged)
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
