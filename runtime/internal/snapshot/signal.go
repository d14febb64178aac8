package snapshot

import (
	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// untilTime is added to an answer that a time follows.
const untilTime = 2

func (w *Writer) answer(p *state.Piece, s state.Pointer) {
	if answer := p.Answer(s); answer == state.NoAnswer || len(p.Offsets) == 1 {
		w.int(answer)
	} else {
		w.int(answer + untilTime)
		w.Bytes = wire.AppendTime(w.Bytes, state.Field[state.Time](p, 1, s).Get())
	}
}

// answer reads an answer, and forgets it if the tree has been edited.
func (r *Reader) answer(t *target, to *state.Piece) {
	var until state.Time
	answer := r.Below(state.AnswerYes + untilTime + 1)
	timed := answer > state.AnswerYes
	if timed {
		until.Set(r.Time())
		answer -= untilTime
	}
	if to == nil || t.edited || timed != (len(to.Offsets) > 1) {
		return
	}
	if to.SetAnswer(t.state, answer); timed {
		*state.Field[state.Time](to, 1, t.state) = until
	}
}

// early appends the signals that wait in a socket, if there are any.
func (w *Writer) early(first *state.Early) {
	count := 0
	for e := first; e != nil; e = e.Next {
		count++
	}
	if count > 0 {
		w.Bytes = wire.AppendArray(w.Bytes, count)
	}
	for e := first; e != nil; e = e.Next {
		w.Bytes = wire.AppendText(w.Bytes, e.Signal)
	}
}

func (r *Reader) early(lasting bool) (first *state.Early) {
	if !r.AtArray() {
		return nil
	}
	last := &first
	for range r.Array(1) {
		*last = &state.Early{Signal: r.Text(), Lasting: lasting}
		last = &(*last).Next
	}
	return first
}
