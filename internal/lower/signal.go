package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

func raise(n *node) {
	n.results, n.Raises = oneOf(bt.Success), true
	n.tick = block(run(apply(ir.Raise, ir.TheRun, ir.Text(n.Signal))), set(status, success))
}

// pending returns the bit that the runtime sets when a signal is sent. For no signal it is never set.
func (l *lowering) pending(signal dsl.Signal) bit {
	if _, known := l.signals[signal]; !known && signal != "" {
		b, whole := l.flags(1), &l.Shape.Nodes[0]
		l.signals[signal] = b
		whole.Keeps = append(whole.Keeps, shape.Piece{
			Name: "pending", Type: shape.Signal, Life: shape.Lasting, Key: string(signal), Fields: []string{b.slot.Name}, Mask: uint8(b.mask),
		})
	}
	return l.signals[signal]
}

// flags returns the first of some bits for signals and answers.
func (l *lowering) flags(count int) bit { return l.nextBits(&l.lastFlag, "knows", count) }

// signaled tests whether the signal of a branch's when, if it has one, lets it pass.
func (n *node) signaled() ir.Expr {
	if n.When == nil || n.When.Signal == "" {
		return yes
	}
	return or(n.running(), n.pending(n.When.Signal).isSet())
}

// takeSignal makes a branch that starts take the signal of its when.
func (n *node) takeSignal() {
	n.tick = block(when(n.starting(), n.pending(n.When.Signal).clear()), n.tick)
}

// letInBySignal reports whether a signal puts the branch back in.
func (n *node) letInBySignal() bool { return n.recalled != nil && len(n.recalled.On) > 0 }
