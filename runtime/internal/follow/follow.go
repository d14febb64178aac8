// Package follow works out where each agent of a population has gone from one tick to the next.
//
// Most ticks change little, so it compares stretches of the two lists, and hashes only the
// keys that it cannot place that way.
package follow

import (
	"fmt"
	"slices"
)

// lookAhead is how many keys in a row may vanish before the rest are taken for moved.
const lookAhead = 32

// Plan says how to get from one order to the next. Positions that no Move fills are newcomers'.
type Plan struct {
	Len   int
	Moves []Move // in ascending order of To
	Gone  []int  // old positions
}

// Move is a stretch of agents that stay together.
type Move struct{ From, To, Len int }

// Tracker remembers the last list of keys. The zero value has seen an empty one.
type Tracker[K comparable] struct {
	keys    []K
	present map[K]struct{}

	plan   Plan
	loose  map[K]int // old keys outside any stretch, with their positions
	strays []int     // indexes of the Moves of new keys outside any stretch
	lost   []int     // the positions in loose, in order
}

// Keys returns the last list. It changes with the next call of Follow.
func (t *Tracker[K]) Keys() []K { return t.keys }

// Follow returns the plan that leads to keys, good until the next call, or nil if nothing changed.
// If a key appears twice it returns an error, and remembers what it did before.
func (t *Tracker[K]) Follow(keys []K) (*Plan, error) {
	same := stretch(t.keys, keys)
	if same == len(keys) && same == len(t.keys) {
		return nil, nil
	}
	if t.present == nil {
		t.present, t.loose = make(map[K]struct{}, len(keys)), map[K]int{}
	}
	t.match(keys, same)
	if err := t.placeStrays(keys); err != nil {
		return nil, err
	}
	t.keys = append(t.keys[:same], keys[same:]...)
	clear(t.keys[len(t.keys):min(cap(t.keys), len(t.keys)+len(t.plan.Gone))]) // lets the dead be collected
	return &t.plan, nil
}

// stretch returns how many leading keys are equal.
func stretch[K comparable](a, b []K) int {
	n := min(len(a), len(b))
	a, b = a[:n], b[:n]
	k := 0
	for k+32 <= n && *(*[32]K)(a[k:]) == *(*[32]K)(b[k:]) { // arrays compare as memory where they can
		k += 32
	}
	for k < n && a[k] == b[k] {
		k++
	}
	return k
}

// match finds the stretches that stayed in order, and sets the other keys aside.
func (t *Tracker[K]) match(keys []K, same int) {
	old := t.keys
	t.plan = Plan{Len: len(keys), Moves: append(t.plan.Moves[:0], Move{Len: same}), Gone: t.plan.Gone[:0]}
	t.strays, t.lost = t.strays[:0], t.lost[:0]
	from, shift := same, 0
	for to := same; to < len(keys); {
		found := resume(old, from, to+shift, keys[to])
		if found < 0 {
			t.strays = append(t.strays, len(t.plan.Moves))
			t.plan.Moves = append(t.plan.Moves, Move{To: to})
			to++
			continue
		}
		for ; from < found; from++ {
			t.lost = append(t.lost, from)
		}
		n := stretch(old[from:], keys[to:])
		t.plan.Moves = append(t.plan.Moves, Move{from, to, n})
		from, to, shift = from+n, to+n, from-to
	}
	for ; from < len(old); from++ {
		t.lost = append(t.lost, from)
	}
}

// resume looks for key among old[from:]: at the position that swaps would leave it in, or just ahead.
func resume[K comparable](old []K, from, unmoved int, key K) int {
	if from <= unmoved && unmoved < len(old) && old[unmoved] == key {
		return unmoved
	}
	if k := slices.Index(old[from:min(len(old), from+lookAhead)], key); k >= 0 {
		return from + k
	}
	return -1
}

// placeStrays finds which of the keys set aside moved, came or went.
func (t *Tracker[K]) placeStrays(keys []K) error {
	defer clear(t.loose)
	for _, from := range t.lost {
		t.loose[t.keys[from]] = from
	}
	for done, k := range t.strays {
		move := &t.plan.Moves[k]
		key := keys[move.To]
		if from, ok := t.loose[key]; ok {
			delete(t.loose, key)
			move.From, move.Len = from, 1
			continue
		}
		before := len(t.present)
		if t.present[key] = struct{}{}; len(t.present) == before {
			t.forget(keys, t.strays[:done])
			return duplicate(keys, move.To)
		}
	}
	for _, from := range t.loose {
		t.plan.Gone = append(t.plan.Gone, from)
	}
	slices.Sort(t.plan.Gone)
	for _, from := range t.plan.Gone {
		delete(t.present, t.keys[from])
	}
	return nil
}

// forget takes back the newcomers among these strays.
func (t *Tracker[K]) forget(keys []K, strays []int) {
	for _, k := range strays {
		if move := t.plan.Moves[k]; move.Len == 0 {
			delete(t.present, keys[move.To])
		}
	}
}

func duplicate[K comparable](keys []K, at int) error {
	first := slices.Index(keys, keys[at])
	second := first + 1 + slices.Index(keys[first+1:], keys[at])
	return fmt.Errorf("at positions %d and %d", first, second)
}

// Apply returns column in the plan's new order, with zero values for newcomers, and a spare for the next call.
func Apply[T any](plan *Plan, column, spare []T) (next, nextSpare []T) {
	next = slices.Grow(spare[:0], plan.Len)[:plan.Len]
	for _, m := range plan.Moves {
		copy(next[m.To:m.To+m.Len], column[m.From:])
	}
	clear(column) // a spare is all zero
	return next, column
}
