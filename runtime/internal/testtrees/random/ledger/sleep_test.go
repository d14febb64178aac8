package ledger

import (
	"slices"

	"github.com/btgen/btgen/runtime/bt"
)

func (g *game[A]) anySignal() bt.Signal { return []bt.Signal{Fright, Call, "noise"}[g.IntN(3)] }

func (g *game[A]) signalTwins(positions []int, s bt.Signal) {
	for _, i := range positions {
		g.tree(i).Signal(s)
	}
}

// signalFromALeaf has the fourth of a few agents signal the fifth, or else everyone. The result does the same to the twins.
func (g *game[A]) signalFromALeaf(few []int) (afterTick func()) {
	s, reached := g.anySignal(), []int(nil)
	if len(few) >= 4 {
		g.world.ByPosition[few[3]].Next = func() {
			if reached = few[4:]; len(reached) > 0 {
				g.batch.Signal(reached[0], s)
			} else {
				g.batch.Broadcast(s)
				reached = g.everyone()
			}
		}
	}
	return func() { g.signalTwins(reached, s) }
}

// watchSleep is called before a tick. Its result checks that whoever made a call in the tick was due, and was counted as awake.
func (g *game[A]) watchSleep(whole bool) (afterTick func()) {
	g.batch.SetAudit(g.audited)
	at, ok := g.batch.Due()
	// A batch learns of newcomers only in the tick.
	batchDue, due := ok && at <= g.now || !whole, make([]bool, g.size())
	for i := range due {
		g.tree(i).SetAudit(g.audited)
		at, ok := g.tree(i).Due()
		due[i] = ok && at <= g.now
	}
	return func() {
		busy := 0
		for i, twin := range g.mirror.ByPosition {
			// Another agent's leaf may have canceled it, which calls only hooks.
			if len(twin.Log) == 0 || g.tree(i).Outcome() == bt.Canceled || g.tree(i).Broken() {
				continue
			}
			if busy++; !due[i] || !batchDue {
				g.Fatalf("agent %d made the calls %q; its twin was due: %v, and the batch: %v", twin.ID, twin.Log, due[i], batchDue)
			}
		}
		if awake := g.batch.Awake(); awake < busy || awake > g.size() {
			g.Fatalf("%d of %d agents were awake, and %d made calls", awake, g.size(), busy)
		}
	}
}

// find looks for some of those who have ever been here.
func (g *game[A]) find() {
	if g.following == byPosition {
		return
	}
	g.follow()
	for _, id := range g.Perm(len(g.trees))[:min(len(g.trees), 20)] {
		a := g.world.ByID[id]
		got, found := g.batch.FindID(uint64(id))
		if g.following == byValue {
			got, found = any(g.batch).(interface{ Find(*Agent) (int, bool) }).Find(a)
		}
		if want := slices.Index(g.world.ByPosition, a); found != (want >= 0) || found && got != want {
			g.Fatalf("agent %d is found at %d, %v, want %d", id, got, found, want)
		}
	}
}
