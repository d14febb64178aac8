package follow

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// churn changes keys in one of the ways that programs do.
func churn(r *rand.Rand, keys []int, next *int) []int {
	keys = slices.Clone(keys[:min(len(keys), 200)])
	for range r.IntN(4) {
		i := r.IntN(len(keys) + 1)
		switch kind := r.IntN(7); {
		case kind < 2:
			for range r.IntN(60) {
				*next++
				keys = slices.Insert(keys, max(i, kind*len(keys)), *next)
			}
		case i == len(keys):
		case kind == 2:
			keys = slices.Delete(keys, i, min(len(keys), i+r.IntN(2*lookAhead)))
		case kind == 3:
			keys[i] = keys[len(keys)-1]
			keys = keys[:len(keys)-1]
		case kind == 4:
			*next++
			keys[i] = *next
		case kind == 5:
			slices.Reverse(keys[i:])
		default:
			r.Shuffle(len(keys), func(a, b int) { keys[a], keys[b] = keys[b], keys[a] })
		}
	}
	return keys
}

func TestColumnsFollowTheirKeys(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var tracker Tracker[int]
	var keys []int
	var known, column Slice[int]
	next := 0
	for round := range 2000 {
		old := keys
		keys = churn(r, keys, &next)
		if len(keys) > 0 && round%5 == 0 {
			twice := slices.Insert(slices.Clone(keys), r.IntN(len(keys)+1), keys[r.IntN(len(keys))])
			if _, err := tracker.Follow(known.Items, twice); err == nil || !slices.Equal(known.Items, old) {
				t.Fatalf("round %d: a duplicate gave %v, or changed the keys", round, err)
			}
		}
		plan, err := tracker.Follow(known.Items, keys)
		if err != nil || (plan == nil) != slices.Equal(old, keys) {
			t.Fatalf("round %d: plan %v, error %v", round, plan, err)
		}
		if plan != nil {
			Update(&known, plan, keys)
		}
		if !slices.Equal(known.Items, keys) || tracker.present.count != len(keys) {
			t.Fatalf("round %d: it has keys %v and %d hashes, want %v", round, known.Items, tracker.present.count, keys)
		}
		if plan == nil {
			continue
		}
		var gone []int
		for i, key := range old {
			if !slices.Contains(keys, key) {
				gone = append(gone, i)
			}
		}
		if !slices.Equal(plan.Gone, gone) {
			t.Fatalf("round %d: gone %v, want %v", round, plan.Gone, gone)
		}
		plan.Apply(&column)
		for i, key := range keys {
			want := 0
			if slices.Contains(old, key) {
				want = key
			}
			if column.Items[i] != want {
				t.Fatalf("round %d: position %d has the value of %d, want %d", round, i, column.Items[i], want)
			}
			column.Items[i] = key
		}
	}
}
