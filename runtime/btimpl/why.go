package btimpl

import (
	"log/slog"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
)

// Explain says whether later ticks are recorded for Why. That calls no leaf twice, and changes no result.
func (t *Tree[W, A, S, P]) Explain(on bool) { t.BtgenState.single(false).Explain(on) }

// Why tells the last tick that did anything, if that was explained.
func (t *Tree[W, A, S, P]) Why() bt.Why { return t.BtgenState.single(false).Why() }

// LogChanges makes each later tick end by giving a logger what has changed: the answers of whens, and the
// leaves that started, ended or were stopped. It needs no Explain. A nil logger turns it off.
func (t *Tree[W, A, S, P]) LogChanges(logger *slog.Logger) {
	t.BtgenState.single(false).LogChanges(logger)
}

// Explain says whether later ticks of the agent at position i are recorded for Why, wherever the agent moves.
// That calls no leaf twice, and changes no result or order.
func (b *Batch[W, A, P]) Explain(i int, on bool) { b.BtgenState.get().Explain(i, on) }

// Why tells the last tick that did anything for the agent at position i, if that was explained.
func (b *Batch[W, A, P]) Why(i int) bt.Why { return b.BtgenState.get().Why(i) }

// LogChanges makes each later tick end by giving a logger what has changed for the agent at position i: the answers
// of whens, and the leaves that started, ended or were stopped. It needs no Explain. A nil logger turns it off.
func (b *Batch[W, A, P]) LogChanges(i int, logger *slog.Logger) {
	b.BtgenState.get().LogChanges(i, logger)
}

// Shown returns a side of a comparison, and shows it to whoever explains the tick.
func Shown[T any](r *Run, value T) T {
	if r.Counting != 0 {
		return show(r, value)
	}
	return value
}

//go:noinline
func show[T any](r *Run, value T) T {
	if r.Explains() {
		r.Show(value)
	}
	return value
}

// ShownText is Shown for a string. It shows a copy, so that one which the comparison makes can stay on the stack.
func ShownText[T ~string](r *Run, text T) T {
	if r.Counting != 0 {
		showText(r, text)
	}
	return text
}

//go:noinline
func showText[T ~string](r *Run, text T) {
	if r.Explains() {
		r.Show(T([]byte(text)))
	}
}

// Found is Run.Asked for a part that gives a variable its value.
func Found[T any](r *Run, node, part int, value T, found bool) bool {
	if r.Counting != 0 {
		noteFound(r, node, part, value, found)
	}
	return found
}

//go:noinline
func noteFound[T any](r *Run, node, part int, value T, found bool) {
	if found {
		show(r, value)
	}
	r.Asked(node, part, found)
}

// What a tick notes for Why. Packages shape and engine explain them.
type (
	// Part is one of the conditions of a Node.
	Part = shape.Part
	// Note is an answer that a Part has on a Leg.
	Note = engine.Note
)

// The flags of a Part.
const (
	Negated   = shape.Negated
	MoreIfYes = shape.MoreIfYes
	MoreIfNo  = shape.MoreIfNo
	Own       = shape.Own
	Recalls   = shape.Recalls
	Skips     = shape.Skips
	Stops     = shape.Stops
)
