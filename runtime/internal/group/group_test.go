package group

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortKeepsEachGroupTogetherAndInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, groups := range []int{1, 2, fewGroups, fewGroups + 1, 300} {
		groupOf := make([]uint16, 2*groups)
		for place := range groupOf {
			groupOf[place] = uint16(place / 2)
		}
		s := NewSorter(groupOf, groups)
		for _, n := range []int{1, 7, s.Block(), 100} {
			const first = 5000
			want := make([][]int, groups)
			places := s.Places(n)
			for k := range places {
				places[k] = uint16(r.IntN(len(groupOf)))
				want[places[k]/2] = append(want[places[k]/2], first+k)
			}
			groupAt := slices.Clone(places)
			for rest := slices.Concat(s.Sort(first)...); len(rest) > 0; {
				g := groupAt[rest[0]-first] / 2
				if len(want[g]) == 0 || !slices.Equal(rest[:len(want[g])], want[g]) {
					t.Fatalf("%d groups, %d agents: group %d is split or out of order", groups, n, g)
				}
				rest, want[g] = rest[len(want[g]):], nil
			}
			if missing := slices.Concat(want...); len(missing) > 0 {
				t.Fatalf("%d groups, %d agents: %v are missing", groups, n, missing)
			}
		}
	}
}
