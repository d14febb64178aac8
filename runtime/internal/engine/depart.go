package engine

import (
	"runtime/debug"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// departure is an agent that has left without Remove, and has running structs with a Drop method.
// Those take the world, so they are called by the next call that has one.
type departure struct {
	state    state.Pointer
	control  state.Control
	position int
	agent    any // nil if it is not known
}

// depart lets go of the agent at position i, whose state is about to be overwritten.
func (b *Batch) depart(i int) {
	if len(b.Layout.Values)+len(b.Layout.Sockets) == 0 {
		return
	}
	b.catchUp(i)
	s, control, drops := b.States.At(i), b.Controls.Items[i], false
	b.Layout.EachStarted(s, control&state.Interrupted != 0, func(p *state.Piece, s state.Pointer) {
		drops = drops || b.Host.Drop(p.Address(s), nil, false)
	})
	if b.Layout.Discard(s); drops {
		d := departure{b.Layout.New(), control, i, b.Host.Agent(i)}
		b.Layout.Assign(d.state, s)
		b.departed = append(b.departed, d)
	}
}

// drop calls Drop on the structs of those who have left.
func (b *Batch) drop() {
	departed := b.departed
	b.departed = nil
	for _, d := range departed {
		if d.agent == nil && b.Host.Indexed() {
			d.agent = d.position
		}
		b.Layout.EachStarted(d.state, d.control&state.Interrupted != 0, func(p *state.Piece, s state.Pointer) {
			defer func() {
				if value := recover(); value != nil {
					b.log = b.log.merge(&errorLog{panics: []*bt.Panic{{
						Node: p.Row.Name, Source: p.Row.Source, Agent: d.agent, Value: value, Stack: debug.Stack(),
					}}})
				}
			}()
			b.Host.Drop(p.Address(s), d.agent, true)
		})
	}
}
