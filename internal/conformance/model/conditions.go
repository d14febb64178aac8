package model

import (
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
)

// passes asks the when of a branch.
func (n *node) passes() bool {
	if n.Times > 0 && n.successes == n.Times || n.lacksSignal() || n.agent.Cooling(n.Node) {
		return false
	}
	if len(n.Asked()) == 0 {
		return true
	}
	said := n.agent.decide(&n.whenMemory, n.WhenMemory, n.running || n.out, n.askWhen)
	n.offered = said.value
	return said.yes
}

func (n *node) lacksSignal() bool {
	return n.WhenSignal != "" && !n.running && !n.pending[n.WhenSignal]
}

// askWhen asks the Go conditions. The later ones see the value just returned, but a branch that runs does not.
func (n *node) askWhen() (said answer, ok bool) {
	a, conditions := n.agent, n.Asked()
	if c := n.Binding(); c != nil {
		var found bool
		if said.value, found = a.pick(c.Leaf); !found {
			return answer{}, c.Leaf.Func == shape.Choice // a Letter gives none only by an error
		}
		defer func(before string) { a.values[c.Variable] = before }(a.values[c.Variable])
		a.values[c.Variable], conditions = said.value, conditions[1:]
	}
	if said.yes, ok = a.askAll(conditions...); !said.yes {
		return answer{}, ok
	}
	return said, true
}

// askAll reports whether all the conditions pass, and whether that went without an error.
func (a *Agent) askAll(conditions ...*shape.Condition) (passed, ok bool) {
	passed, err := a.ask(&shape.Condition{Op: shape.And, Operands: conditions})
	ok = a.check(err == nil)
	return passed && ok, ok
}

func (a *Agent) ask(c *shape.Condition) (bool, error) {
	switch c.Op {
	case shape.Always:
		return true, nil
	case shape.OfKind:
		a.stir(Busy)
		return probe.Kinds[a.world.Kind(a.index)] == c.Name, nil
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
