package snapshot

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/state"
)

// piece reads one saved piece into to, which may be nil. child is the one of its node's children that runs, or None.
func (r *Reader) piece(t *target, at ref, to *state.Piece, child int) {
	saved := &t.saved[at.node].Pieces[at.piece]
	if t.state == nil {
		to = nil
	}
	if r.source != nil && isReference(saved.Type) {
		r.move(t, at, to)
		return
	}
	switch saved.Type {
	case shape.Time:
		if moment := r.Time(); to != nil {
			state.Field[state.Time](to, 0, t.state).Set(moment)
		} else if r.nesting == 0 && at.node == 0 && *saved == schema.ClockPiece {
			r.agent.Clock.Set(moment)
		}
	case shape.Length, shape.Count:
		if n := r.amount(saved); to != nil {
			*state.Field[int64](to, 0, t.state) = n
		}
	case shape.Order:
		if tries, next := r.order(t, at.node, child); r.Err() == nil && to != nil && !t.setOrder(at.node, to, tries, next) {
			r.lose(t, at.node)
		}
	case shape.Branches:
		if bits := r.Exactly((len(t.saved[at.node].Children) + 7) / 8); to != nil {
			t.setBranches(at.node, to, bits)
		}
	case shape.Struct, shape.Value, shape.Variable:
		if item := r.Item(); r.Err() == nil && to != nil {
			if t.resume || saved.Layout == to.Plan.String() {
				to.Plan.Read(&item, to.Address(t.state))
			} else {
				to.Plan.ReadCommon(&item, to.Address(t.state), saved.Layout)
			}
			if err := item.Close(); err != nil {
				r.Fail(fmt.Errorf("%s: %w", t.target.Title(to.Node), err))
			}
		}
	case shape.Job:
		if job := r.job(); to != nil {
			*to.Job(t.state) = job
		}
	case shape.Signal:
		if r.Bool() && to != nil {
			*state.Field[uint8](to, 0, t.state) |= to.Mask
		}
	case shape.Answer:
		r.answer(t, to)
	case shape.Plugs:
		if plugs := r.plugs(); to != nil {
			*state.Field[state.Plugs](to, 0, t.state) = plugs
		}
	case shape.Socket:
		r.socket(t, at.node, to)
	}
}

func (r *Reader) amount(p *schema.Piece) int64 {
	n := r.Uint()
	if n == 0 && p.Type == shape.Count && p.Life == shape.ForRun || n > math.MaxInt64 {
		r.Damaged("a length or a count is out of range")
	}
	return int64(n)
}

func (r *Reader) order(t *target, id, child int) (tries []uint8, next int) {
	count := len(t.saved[id].Children)
	tries, next = r.Exactly(count), r.Below(count)
	var seen [math.MaxUint8 + 1]bool
	for _, k := range tries {
		if int(k) >= count || seen[k] {
			r.Damaged("an order is no permutation")
		}
		seen[k] = true
	}
	if r.Err() == nil && child != schema.None && int(tries[next]) != t.saved[child].Branch {
		r.Damaged("a child runs out of turn")
	}
	return tries, next
}

// setOrder leaves out children that are gone, and puts new ones last.
// It reports whether any child is left to try.
func (t *target) setOrder(id int, to *state.Piece, tries []uint8, next int) bool {
	room := to.Order(t.state)
	kept, tried := room[:0], 0
	for turn, k := range tries {
		if child := t.To[t.saved[id].Children[k]]; child != schema.None {
			if kept = append(kept, uint8(t.target.outline[child].Branch)); turn < next {
				tried++
			}
		}
	}
	for k := uint8(0); len(kept) < len(room); k++ {
		if !slices.Contains(kept, k) {
			kept = append(kept, k)
		}
	}
	*state.Field[uint8](to, 1, t.state) = uint8(tried)
	return tried < len(room)
}

func (t *target) setBranches(id int, to *state.Piece, outs []byte) {
	for index, bits := range outs {
		for k := 8 * index; bits != 0 && k < len(t.saved[id].Children); k, bits = k+1, bits>>1 {
			child := t.To[t.saved[id].Children[k]]
			if bits&1 == 0 || child == schema.None {
				continue
			}
			if n := &t.target.outline[child]; n.Parent == t.To[id] && t.target.Shape.Nodes[t.target.rows[child]].Is(shape.MayBeOut) {
				*state.Field[uint8](to, n.Branch/8, t.state) |= 1 << (n.Branch % 8)
			}
		}
	}
}

func (r *Reader) job() (job state.Job) {
	var elapsed time.Duration
	if r.Version == 1 {
		last := r.Time()
		elapsed = last - r.Time()
		r.Bool() // whether its last tick was its first
	} else {
		elapsed = time.Duration(r.Int())
	}
	job.Poll(elapsed, r.Bool())
	if job.Status = uint8(r.Below(state.JobRunning + 1)); job.Status == 0 {
		r.Damaged("a job has no status")
	}
	return job
}

// behavior reads a reference to a plugged tree, which may be to none.
func (r *Reader) behavior() pluggedTree {
	if n := r.Below(len(r.plugged) + 1); n > 0 {
		return r.plugged[n-1]
	}
	return pluggedTree{}
}

func (r *Reader) plugs() (plugs state.Plugs) {
	for range r.Map(2) {
		key, tree := r.Text(), r.behavior()
		if tree.behavior == nil {
			r.Damaged("a plug is empty")
			return nil
		}
		plugs = &state.Plug{Key: key, Behavior: tree.behavior, Next: plugs}
	}
	return plugs
}

// socket reads what a socket holds.
func (r *Reader) socket(t *target, id int, to *state.Piece) {
	if to == nil && t.state != nil {
		to = t.spareSocket(id)
	}
	if early := r.early(to != nil && to.IsCustom()); to != nil {
		defer func(socket *state.Socket) { socket.Early = early }(state.Field[state.Socket](to, 0, t.state))
	}
	tree := r.behavior()
	if tree.link == nil {
		return
	}
	if r.nesting > state.MaxSocketDepth {
		r.Damaged("trees are plugged into each other too deeply")
		return
	}
	var inner state.Pointer
	if to != nil && tree.behavior != nil {
		socket := state.Field[state.Socket](to, 0, t.state)
		socket.Load(tree.behavior)
		inner = socket.State
	}
	r.nesting++
	if r.tree(tree.link, inner, t.resume) {
		r.sockets = append(r.sockets, id)
	}
	r.nesting--
}
