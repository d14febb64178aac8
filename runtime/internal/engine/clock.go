package engine

import "time"

// checkClock refuses a time before the last tick of an agent to whom that matters.
func (b *Batch) checkClock(n int, now time.Duration) error {
	if now >= b.Clocks.Latest.Get() || !b.Layout.UsesTime {
		return nil
	}
	stays := b.staying(n)
	for i := range b.Len() {
		if last := b.Clocks.Of(i).Get(); now < last && b.Layout.HoldsTime(b.States.At(i)) && stays(i) {
			return clockError(now, last)
		}
	}
	return nil
}

// staying returns a test of whether the agent at a position is among the n of a tick that has yet to follow them.
func (b *Batch) staying(n int) func(i int) bool {
	if b.identity != byValue {
		return func(int) bool { return true }
	}
	given := make(map[any]bool, n)
	for k := range n {
		given[b.Host.Given(k)] = true
	}
	return func(i int) bool { return given[b.Host.Agent(i)] }
}

// advanceClock notes a tick of some agents, or of all.
func (b *Batch) advanceClock(now time.Duration, some bool, positions []int) {
	c := &b.Clocks
	switch {
	case some && len(positions) == 0:
		return
	case some && len(positions) < b.Len() && b.Layout.UsesTime:
		c.Separate(b.Len())
		for _, i := range positions {
			c.Each.Items[i].Set(now)
		}
	default:
		c.Each.Resize(0)
	}
	c.Latest.Set(now)
}
