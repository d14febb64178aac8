package shape

import (
	"slices"

	"github.com/btgen/btgen/internal/conformance/probe"
)

// when returns a guard, and declares the variable that it may bind.
func (g *generator) when(parent Kind) Guard {
	var binding, arguments []*Condition
	if g.chance(g.binding) {
		leaf := g.source(Pick(g.Rand, Choice, Choice, Choice, Letter))
		leaf.Fallible = leaf.Func == Letter
		binding = []*Condition{{Op: Bind, Leaf: leaf, Variable: g.declare(Text)}}
	}
	for range Pick(g.Rand, 0, 1, 1, 1, 1, 1, 1, 2) {
		if binding == nil || g.chance(0.5) {
			arguments = append(arguments, g.condition(2, false))
		}
	}
	if len(binding)+len(arguments) == 0 || g.chance(0.25) {
		cooldown := &Condition{Op: Cooldown, Amount: g.length(8), Name: Pick(g.Rand, "", "Stamina", "Stamina", "Mana")}
		cooldown.AfterSuccess = g.chance(0.3)
		arguments = slices.Insert(arguments, g.IntN(len(arguments)+1), cooldown)
	}
	return Guard{
		When: append(binding, arguments...), Times: Pick(g.Rand, 0, 0, 0, 0, 0, 0, 1, 2),
		Force: (parent == Select || parent == Switch) && g.chance(0.2),
	}
}

func (g generator) condition(depth int, logged bool) *Condition {
	switch {
	case depth > 0 && g.chance(0.15):
		return &Condition{Op: Not, Operands: []*Condition{g.condition(depth-1, logged)}}
	case depth > 0 && g.chance(0.25):
		operands := []*Condition{g.condition(depth-1, logged), g.condition(depth-1, logged)}
		return &Condition{Op: Pick(g.Rand, And, Or), Operands: operands}
	case g.chance(0.06):
		return g.ofKind()
	case g.chance(0.03):
		return &Condition{Op: Always}
	case g.chance(0.08):
		return &Condition{Op: Below, Leaf: g.leaf("level", Level)}
	case g.visible != nil && g.chance(0.15):
		return &Condition{Op: Equals, Variable: Pick(g.Rand, g.visible...), Name: Pick(g.Rand, "k", "m", "1")}
	}
	leaf := g.leaf("q", Test)
	leaf.Input, leaf.Logged, leaf.Direct = Pick(g.Rand, Flags...), logged, g.chance(0.1)
	return &Condition{Op: Ask, Leaf: leaf}
}

func (g generator) ofKind() *Condition {
	return &Condition{Op: OfKind, Name: Pick(g.Rand, probe.Kinds...)}
}
