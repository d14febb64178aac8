package inspect

import "slices"

// spareTrails is how many agents are still followed after pages have turned to others, so that Back finds their history.
const spareTrails = 4

// trail is an agent that is followed. It belongs to the tree and not to a page, so it outlives a reload.
type trail struct {
	pin
	timeline *timeline
}

func (a *trail) record(t tick) {
	a.locate(t)
	a.timeline = a.timeline.continued(t, a.pin)
	a.explain(t, true)
}

func (a *trail) explain(t tick, on bool) {
	if a.position != gone {
		t.Explain(a.position, on)
	}
}

// trails is the agents that are followed in one tree, with the one that was last in use at the end.
type trails []*trail

// byPin returns nil if there is no such trail.
func (all trails) byPin(id string) *trail {
	if k := slices.IndexFunc(all, func(a *trail) bool { return a.id == id }); k >= 0 {
		return all[k]
	}
	return nil
}

// at returns the trail of the agent at a position, and starts one if it has none.
func (all *trails) at(t tick, position int) *trail {
	if k := slices.IndexFunc(*all, func(a *trail) bool { return a.position == position }); k >= 0 {
		return (*all)[k]
	}
	started := &trail{pin: pinAt(t, position)}
	started.record(t)
	*all = append(*all, started)
	return started
}

// prune keeps the trails that are in use, and the spare ones that were in use last.
func (all *trails) prune(t tick, viewers []*viewer) {
	var used, spare trails
	for _, a := range *all {
		if slices.ContainsFunc(viewers, func(v *viewer) bool { return v.followed == a }) {
			used = append(used, a)
		} else {
			spare = append(spare, a)
		}
	}
	for ; len(spare) > spareTrails; spare = spare[1:] {
		spare[0].explain(t, false)
	}
	*all = slices.Concat(spare, used)
}
