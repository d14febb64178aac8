package follow

// finder knows the position of each key. Keys that move together cost no hashing, since the map has tickets, which never change.
type finder[K comparable] struct {
	byKey     map[K]int32
	tickets   Slice[int32] // by position
	positions []int32      // by ticket
	free      []int32
}

// Find returns the position of a key in list, which is the last one. The first call builds an index, and Follow then keeps that up.
func (t *Tracker[K]) Find(list []K, key K) (int, bool) {
	if t.finder == nil {
		t.finder = &finder[K]{byKey: make(map[K]int32, len(list))}
		t.finder.tickets.Resize(len(list))
		for i, key := range list {
			t.finder.add(key, i)
		}
	}
	ticket, found := t.finder.byKey[key]
	if !found {
		return -1, false
	}
	return int(t.finder.positions[ticket]), true
}

func (f *finder[K]) add(key K, i int) {
	if len(f.free) == 0 {
		f.free, f.positions = append(f.free, int32(len(f.positions))), append(f.positions, 0)
	}
	ticket := f.free[len(f.free)-1]
	f.free, f.byKey[key], f.tickets.Items[i], f.positions[ticket] = f.free[:len(f.free)-1], ticket, ticket, int32(i)
}

func (f *finder[K]) follow(old, keys []K, plan *Plan) {
	for _, i := range plan.Gone {
		delete(f.byKey, old[i])
		f.free = append(f.free, f.tickets.Items[i])
	}
	plan.Apply(&f.tickets)
	for _, s := range plan.Stretches {
		for i := s.To; s.To != s.From && i < s.To+s.Len; i++ {
			f.positions[f.tickets.Items[i]] = int32(i)
		}
	}
	for _, s := range plan.Strays {
		if s.From == Newcomer {
			f.add(keys[s.To], s.To)
		} else {
			f.positions[f.tickets.Items[s.To]] = int32(s.To)
		}
	}
}
