// Package follow works out where each agent of a population has gone from one tick to the next.
//
// Most ticks change little, so it compares stretches of the two lists, and hashes only the
// keys that it cannot place that way.
package follow

import (
	"fmt"
	"hash/maphash"
	"slices"
)

// lookAhead is how many keys in a row may vanish before the rest are taken for moved.
const lookAhead = 32

var seed = maphash.MakeSeed()

// Tracker compares each list of keys with the one before it. The zero value has seen an empty one.
type Tracker[K comparable] struct {
	present hashes
	finder  *finder[K] // nil until Find is called

	plan Plan
	// The old keys outside any stretch: their positions, which become -1 as they
	// are found again, their hashes, and a table of their indexes plus one.
	lost       []int
	lostHashes []uint64
	lostTable  []int32
	newHashes  []uint64 // of the strays
}

// Follow returns the plan that leads from old, the last list, to keys. It is good until the next call, and nil
// if nothing changed. If a key appears twice Follow returns an error, and old is still the last list.
func (t *Tracker[K]) Follow(old, keys []K) (*Plan, error) {
	same := stretch(old, keys)
	if same == len(keys) && same == len(old) {
		return nil, nil
	}
	t.match(old, keys, same)
	t.findStrays(old, keys)
	if err := t.admit(keys); err != nil {
		return nil, err
	}
	if t.noteGone(); t.finder != nil {
		t.finder.follow(old, keys, &t.plan)
	}
	return &t.plan, nil
}

// Add notes that key is appended to old, the last list, unless it is there already.
func (t *Tracker[K]) Add(old []K, key K) error {
	t.present.reserve(1)
	if h := t.hash(key); t.present.add(h) {
		if at := slices.Index(old, key); at >= 0 {
			t.present.remove(h)
			return fmt.Errorf("at positions %d and %d", at, len(old))
		}
	}
	if t.finder != nil {
		t.finder.tickets.Resize(len(old) + 1)
		t.finder.add(key, len(old))
	}
	return nil
}

// Update makes old, which was the last list, equal to keys, given the plan that leads there.
func Update[K any](old *Slice[K], plan *Plan, keys []K) {
	plan.Apply(old)
	for _, s := range plan.Strays {
		old.Items[s.To] = keys[s.To]
	}
}

// Trim gives up all room that the last list does not need.
func (t *Tracker[K]) Trim() {
	t.present.rebuild(t.present.count)
	*t = Tracker[K]{present: t.present}
}

// stretch returns how many leading keys are equal.
func stretch[K comparable](a, b []K) int {
	n := min(len(a), len(b))
	a, b = a[:n], b[:n]
	k := 0
	for k+2048 <= n && *(*[2048]K)(a[k:]) == *(*[2048]K)(b[k:]) { // arrays compare as memory where they can
		k += 2048
	}
	for k+32 <= n && *(*[32]K)(a[k:]) == *(*[32]K)(b[k:]) {
		k += 32
	}
	for k < n && a[k] == b[k] {
		k++
	}
	return k
}

// match finds the stretches that stayed in order, and sets the other keys aside.
func (t *Tracker[K]) match(old, keys []K, same int) {
	t.plan = Plan{Len: len(keys), Stretches: append(t.plan.Stretches[:0], Stretch{Len: same}), Strays: t.plan.Strays[:0], Gone: t.plan.Gone[:0]}
	t.lost = t.lost[:0]
	from, shift := same, 0
	for to := same; to < len(keys); {
		found := resume(old, from, to+shift, keys[to])
		if found < 0 {
			t.plan.Strays = append(t.plan.Strays, Stray{Newcomer, to})
			to++
			continue
		}
		for ; from < found; from++ {
			t.lost = append(t.lost, from)
		}
		n := stretch(old[from:], keys[to:])
		t.plan.Stretches = append(t.plan.Stretches, Stretch{from, to, n})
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

func (t *Tracker[K]) hash(key K) uint64 { return maphash.Comparable(seed, key) | 1 }

// findStrays finds which of the keys set aside have only moved.
func (t *Tracker[K]) findStrays(old, keys []K) {
	size := tableSize(len(t.lost))
	table := slices.Grow(t.lostTable[:0], size)[:size]
	clear(table)
	t.lostTable, t.lostHashes, t.newHashes = table, t.lostHashes[:0], t.newHashes[:0]
	for _, from := range t.lost {
		t.lostHashes = append(t.lostHashes, t.hash(old[from]))
	}
	for _, s := range t.plan.Strays {
		t.newHashes = append(t.newHashes, t.hash(keys[s.To]))
	}
	for k, h := range t.lostHashes {
		at := int(h>>1) & (size - 1)
		for table[at] != 0 {
			at = (at + 1) & (size - 1)
		}
		table[at] = int32(k + 1)
	}
	newcomers := 0
	for n, h := range t.newHashes {
		stray := &t.plan.Strays[n]
		for at := int(h>>1) & (size - 1); table[at] != 0 && stray.From == Newcomer; at = (at + 1) & (size - 1) {
			if k := table[at] - 1; t.lostHashes[k] == h && t.lost[k] >= 0 && old[t.lost[k]] == keys[stray.To] {
				stray.From, t.lost[k] = t.lost[k], -1
			}
		}
		t.newHashes[newcomers] = h
		if stray.From == Newcomer {
			newcomers++
		}
	}
	t.newHashes = t.newHashes[:newcomers]
}

// admit adds the newcomers to those present, unless one is there already.
func (t *Tracker[K]) admit(keys []K) error {
	t.present.reserve(len(t.newHashes))
	t.present.warm(t.newHashes)
	added := 0
	for _, s := range t.plan.Strays {
		if s.From != Newcomer {
			continue
		}
		added++
		if !t.present.add(t.newHashes[added-1]) {
			continue
		}
		if err := duplicate(keys, keys[s.To]); err != nil {
			for _, h := range t.newHashes[:added] {
				t.present.remove(h)
			}
			return err
		}
	}
	return nil
}

// duplicate returns an error if key appears twice. It need not, since two keys may have one hash.
func duplicate[K comparable](keys []K, key K) error {
	first := slices.Index(keys, key)
	if gap := slices.Index(keys[first+1:], key); gap >= 0 {
		return fmt.Errorf("at positions %d and %d", first, first+1+gap)
	}
	return nil
}

// noteGone lists the old keys that were not found again, and forgets them.
func (t *Tracker[K]) noteGone() {
	dead := t.lostHashes[:0]
	for k, from := range t.lost {
		if from >= 0 {
			t.plan.Gone, dead = append(t.plan.Gone, from), append(dead, t.lostHashes[k])
		}
	}
	t.present.warm(dead)
	for _, h := range dead {
		t.present.remove(h)
	}
}
