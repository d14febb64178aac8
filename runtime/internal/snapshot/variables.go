package snapshot

import (
	"fmt"
	"math"
	"slices"

	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// variables reads what a running node remembers. child is the one of its children that runs, or None.
func (r *Reader) variables(t *target, id, child int) {
	saved := t.saved[id].Traits
	var kept schema.Traits
	var at *Storage
	if to := t.To[id]; t.runs != nil && to != schema.None {
		kept, at = t.layout.Outline[to].Traits, &t.layout.Nodes[to]
	}
	if saved&schema.Length != 0 {
		if length := r.amount(0); kept&schema.Length != 0 {
			setNumber(t.runs.Slot(at.Length), length)
		}
	}
	if saved&schema.Deadline != 0 {
		if deadline := r.Time(); kept&schema.Deadline != 0 {
			setTime(t.runs, at.Deadline, deadline)
		}
	}
	if saved&schema.Start != 0 {
		if start := r.Time(); kept&schema.Start != 0 {
			setTime(t.runs, at.Start, start)
		}
	}
	if saved&schema.Left != 0 {
		if left := r.amount(1); kept&schema.Left != 0 {
			setNumber(t.runs.Slot(at.Left), left)
		}
	}
	if saved&schema.Order != 0 {
		if tries, next := r.order(t, id, child); r.Err() == nil && kept&schema.Order != 0 {
			if !t.setOrder(id, tries, next) {
				r.lose(t, id)
				kept = 0
			}
		}
	}
	if saved&schema.Out != 0 {
		if bits := r.Exactly(outBytes(len(t.saved[id].Children))); kept&schema.Out != 0 {
			t.setOuts(id, bits)
		}
	}
	if saved&schema.Value != 0 {
		if item := r.Item(); r.Err() == nil && kept&schema.Value != 0 {
			r.structValue(at, t.runs.Slot(at.Value), &item)
		}
	}
	if saved&schema.Job != 0 {
		if job := r.job(); kept&schema.Job != 0 {
			r.options.Host.SetJob(t.runs.Slot(at.Value), job)
		}
	}
}

func (r *Reader) amount(least uint64) int64 {
	n := r.Uint()
	if n < least || n > math.MaxInt64 {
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
func (t *target) setOrder(id int, tries []uint8, next int) bool {
	at := &t.layout.Nodes[t.To[id]]
	room := order(t.runs.Slot(at.Order))
	kept, tried := room[:0], 0
	for turn, k := range tries {
		if to := t.To[t.saved[id].Children[k]]; to != schema.None {
			if kept = append(kept, uint8(t.layout.Outline[to].Branch)); turn < next {
				tried++
			}
		}
	}
	for k := uint8(0); len(kept) < len(room); k++ {
		if !slices.Contains(kept, k) {
			kept = append(kept, k)
		}
	}
	setNumber(t.runs.Slot(at.Next), int64(tried))
	return tried < len(room)
}

func (t *target) setOuts(id int, outs []byte) {
	for index, bits := range outs {
		for k := 8 * index; bits != 0 && k < len(t.saved[id].Children); k, bits = k+1, bits>>1 {
			to := t.To[t.saved[id].Children[k]]
			if bits&1 == 0 || to == schema.None || t.layout.Outline[to].Parent != t.To[id] {
				continue
			}
			if at := &t.layout.Nodes[to]; at.Mask != 0 {
				slot := t.runs.Slot(at.Out)
				setNumber(slot, number(slot)|int64(at.Mask))
			}
		}
	}
}

func (r *Reader) structValue(at *Storage, v any, in *wire.Reader) {
	at.Plan.Read(in, v)
	if err := in.Close(); err != nil {
		r.Fail(fmt.Errorf("%s: %w", at.Name, err))
	}
}

func (r *Reader) job() Job {
	job := Job{Now: r.Time(), Start: r.Time(), First: r.Bool(), Interrupted: r.Bool(), Status: r.Below(4)}
	if job.Status == 0 {
		r.Damaged("a job has no status")
	}
	return job
}
