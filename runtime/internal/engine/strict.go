package engine

import (
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// In a strict tree an error leaves the tick as a panic would: from any depth, through custom nodes and plugged trees.
// The tree's cancel then finds what has started by the bits of its hooks. So ticks need no code for it, and pay nothing.

// cutShort is that panic.
type cutShort struct{}

// Stop follows an error at a node, and does not return in a strict tree, unless that node first ends by itself.
func (r *Run) Stop(node int) {
	if !r.strict {
		return
	}
	r.stoppedAt = node
	if r.stopping = true; node <= 0 || !r.innermost().layout.Shape.Nodes[node].Is(shape.EndsFirst) {
		r.StopIfStrict()
	}
}

func (r *Run) innermost() *Program {
	if r.Plugged != nil {
		return r.Plugged
	}
	return r.top
}

// StopIfStrict follows the end of such a node.
func (r *Run) StopIfStrict() {
	if r.stopping {
		r.stop()
	}
}

//go:noinline
func (r *Run) stop() {
	r.Count(max(r.stoppedAt, 0), bt.Failure)
	panic(cutShort{})
}

// Strictly runs the tick of a strict tree. If an error cuts that short, it runs cancel and returns Failure.
func (r *Run) Strictly(p *Program, tick func() bt.Status, cancel func()) (status bt.Status) {
	if r.strict {
		return tick()
	}
	outer, tally, alone, frame := r.nesting, r.tally, r.Alone, r.Frame
	r.strict, r.top = true, p
	defer func() {
		stopped := r.stopping
		if r.strict, r.stopping, r.top = false, false, nil; !stopped {
			return
		}
		if value := recover(); value != any(cutShort{}) && value != nil { // of the End of the node with the error
			panic(value)
		}
		r.nesting, r.tally, r.Alone, r.Frame, r.Frames = outer, tally, alone, frame, r.Frames[:frame]
		cancel()
		status = bt.Failure
	}()
	return tick()
}

// stopAgent ends the agent at c.Position, whose tick an error has cut short.
func stopAgent(c *Chunk) {
	b, i := c.batch, c.Position
	c.Run.Alone++
	b.Host.Cancel(b.program.behavior, &c.Run, b.States.At(i), i, c.Now)
	c.Run.Alone--
	c.left = append(c.left, i)
	c.end(i, state.Finished|state.Failed)
}
