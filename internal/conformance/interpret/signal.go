package interpret

import (
	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// taking joins a signal, unless it is "", with the conditions that are not nil.
func (b builder) taking(signal bt.Signal, conditions ...*shape.Condition) condition {
	var built []condition
	for _, c := range conditions {
		if c != nil {
			built = append(built, b.formula(c))
		}
	}
	if signal != "" {
		built = append(built, dyn.OnSignal[world, int](signal))
	}
	return dyn.And(built[0], built[1:]...)
}

// remembering gives the options to the when of n if it has one, and otherwise to n itself.
func (b builder) remembering(n node, m shape.Memory) node {
	for _, signal := range m.On {
		n = dyn.On(signal, n)
	}
	if m.Every != nil {
		n = dyn.AskEvery(b.length(*m.Every), n)
	}
	return n
}
