package ledger

import (
	"errors"
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

type move struct {
	name string
	do   func()
}

func (g *game[A]) allMoves() []move {
	each := func(do func(i int)) func() {
		return func() {
			for _, i := range g.few() {
				do(i)
			}
		}
	}
	return append(slices.Repeat([]move{{"Tick", func() { g.tick(nil) }}}, 8), []move{
		{"TickSome", func() { g.tick(g.Perm(g.size())[:g.IntN(g.size()+1)]) }},
		{"change and TickSome", g.changeAndTickSome},
		{"births", func() { g.populate(g.IntN(8)) }},
		{"deaths", g.deaths},
		{"jobs", g.jobs},
		{"Cancel", each(func(i int) {
			g.both(func() { g.batch.Cancel(&g.world, i) }, []int{i}, func(int) { g.tree(i).Cancel(&g.mirror, g.agent(&g.mirror, i)) })
		})},
		{"Restart", each(g.restart)},
		{"Restart the ended", func() {
			for _, i := range slices.DeleteFunc(g.everyone(), func(i int) bool { return g.batch.Outcome(i) == 0 }) {
				g.restart(i)
			}
		}},
		{"Reset", each(g.reset)},
		{"Pause", each(func(i int) { g.batch.Pause(i); g.tree(i).Pause() })},
		{"Resume", each(func(i int) { g.batch.Resume(i); g.tree(i).Resume() })},
		{"Signal", each(func(i int) { s := g.anySignal(); g.batch.Signal(i, s); g.tree(i).Signal(s) })},
		{"Broadcast", func() { s := g.anySignal(); g.batch.Broadcast(s); g.signalTwins(g.everyone(), s) }},
		{"SetAudit", func() { g.audited = g.IntN(3) == 0 }},
		{"Find", g.find},
		{"Plug", each(g.plug)},
		{"fuses", each(func(i int) {
			g.world.ByPosition[i].Fuse = 1 + g.IntN(8)
			g.mirror.ByPosition[i].Fuse = g.world.ByPosition[i].Fuse
		})},
		{"settings", func() { g.batch.SetWorkers(g.IntN(5)); g.batch.Observe(g.IntN(2) == 0) }},
		{"RestoreAgent", each(g.trade)},
		{"Admit", g.admitAll},
		{"Restore", func() { g.restore(g.version) }},
		{"Migrate", func() { g.restore(g.anyVersion()) }},
		{"CopyFrom", g.rollBack},
		{"Reload", g.reload},
	}...)
}

func (g *game[A]) restart(i int) {
	g.both(func() { g.batch.Restart(&g.world, i) }, []int{i}, func(int) { g.tree(i).Restart(&g.mirror, g.agent(&g.mirror, i)) })
}

// reset writes the agent's tokens off, since Reset promises no hooks.
func (g *game[A]) reset(i int) {
	g.batch.Reset(i)
	g.tree(i).Reset()
	clear(g.world.ByPosition[i].Held)
	delete(g.lost, g.world.ByPosition[i].ID)
}

func (g *game[A]) plug(i int) {
	var tool bt.Behavior[*World, A]
	if k := g.IntN(2*len(g.tools) + 1); k > 0 {
		tool = g.tools[k%len(g.tools)]
	}
	g.batch.Plug(i, "Tool", tool)
	g.tree(i).Plug("Tool", tool)
}

func (g *game[A]) sync() {
	if g.following == byID {
		g.check(g.batch.Sync(g.ids()))
	}
}

// follow tells the batch of a change in who is where, and ticks nobody.
func (g *game[A]) follow() {
	g.sync()
	g.check(tickBatch(g.batch, &g.world, []int{}, g.now))
}

func (g *game[A]) populate(n int) {
	ids := g.ids()
	for range n {
		ids = append(ids, g.newcomer())
	}
	if g.arrange(ids); g.following == byPosition {
		any(g.batch).(*dyn.Batch[*World]).Spawn(n)
	} else {
		g.follow()
	}
	for i := len(ids) - n; i < len(ids); i++ {
		g.plug(i)
	}
}

func (g *game[A]) deaths() {
	if g.following != byPosition {
		g.arrange(slices.DeleteFunc(g.ids(), func(uint64) bool { return g.IntN(12) == 0 }))
		if g.following == byID { // the drops are still pending at the next move
			g.sync()
		} else {
			g.follow()
		}
		return
	}
	for n := g.IntN(4); n > 0 && g.size() > 0; n-- {
		i, ids := g.IntN(g.size()), g.ids()
		remove := func() { any(g.batch).(*dyn.Batch[*World]).Remove(&g.world, i) }
		if !g.both(remove, []int{i}, func(int) { g.tree(i).Cancel(&g.mirror, g.agent(&g.mirror, i)) }) {
			ids[i] = ids[len(ids)-1]
			g.arrange(ids[:len(ids)-1])
		}
	}
}

func (g *game[A]) changeAndTickSome() {
	if ids := g.ids(); g.following != byPosition && len(ids) > 0 {
		ids[g.IntN(len(ids))] = g.newcomer()
		for range []int{1, len(ids)}[g.IntN(2)] {
			i, j := g.IntN(len(ids)), g.IntN(len(ids))
			ids[i], ids[j] = ids[j], ids[i]
		}
		g.arrange(ids)
	}
	g.tick(g.few())
}

// tick also has one agent's leaf cancel another agent, another's restart itself, and a third's send a signal.
func (g *game[A]) tick(some []int) {
	g.now += time.Duration(g.IntN(3)) * 500 * time.Millisecond
	g.world.Tick++
	g.mirror.Tick++
	ticked, victim, canceled := some, -1, false
	if some == nil {
		ticked = g.everyone()
	}
	few := g.few()
	if len(few) >= 3 {
		victim = few[0]
		g.world.ByPosition[few[1]].Next = func() { g.batch.Cancel(&g.world, victim); canceled = true }
		g.world.ByPosition[few[2]].Next = func() { g.batch.Restart(&g.world, few[2]) }
		g.mirror.ByPosition[few[2]].Next = func() { g.tree(few[2]).Restart(&g.mirror, g.agent(&g.mirror, few[2])) }
	}
	g.sync()
	finished, sent, checkSleep := map[int]bool{}, g.signalFromALeaf(few), g.watchSleep(some == nil)
	g.both(func() { g.checkTick(tickBatch(g.batch, &g.world, some, g.now)) }, append(slices.Clone(ticked), -1), func(i int) {
		if i >= 0 {
			defer func() { finished[i] = g.tree(i).Finished() }()
			if _, err := g.tree(i).Tick(&g.mirror, g.agent(&g.mirror, i), g.now); !errors.Is(err, bt.ErrBroken) {
				g.checkTick(err)
			}
		} else if canceled {
			finished[victim] = finished[victim] || !g.stopped(victim)
			g.tree(victim).Cancel(&g.mirror, g.agent(&g.mirror, victim))
		}
	})
	sent()
	checkSleep()
	for i := range g.size() {
		g.world.ByPosition[i].Next, g.mirror.ByPosition[i].Next = nil, nil
	}
	want := slices.DeleteFunc(g.everyone(), func(i int) bool { return !finished[i] })
	if slices.Reverse(want); !slices.Equal(g.batch.Finished(), want) {
		g.Fatalf("Finished is %v, want %v", g.batch.Finished(), want)
	}
	if want = slices.DeleteFunc(want, func(i int) bool { return !g.stopped(i) }); !slices.Equal(g.batch.Stopped(), want) {
		g.Fatalf("Stopped is %v, want %v", g.batch.Stopped(), want)
	}
}

// stopped reports whether a twin will not start again by itself. Only the last version does not restart.
func (g *game[A]) stopped(i int) bool {
	tree := g.tree(i)
	return tree.Broken() || tree.Outcome() == bt.Canceled || tree.Outcome() != 0 && g.version == len(g.versions)-1
}

func (g *game[A]) jobs() {
	work := func(w *World, a *Agent, job *haul[A]) {
		if a.Log = append(a.Log, "haul "+job.Elapsed().String()); dice(a.ID, w.Tick, 4) < 60 {
			job.Succeed()
		}
	}
	for a, job := range bt.Jobs[haul[A]](g.batch) {
		work(&g.world, agentOf(&g.world, a), job)
	}
	for i, twin := range g.mirror.ByPosition {
		for job := range bt.TreeJobs[haul[A]](g.tree(i)) {
			work(&g.mirror, twin, job)
		}
	}
}

func (g *game[A]) saved(data []byte, err error) []byte {
	g.Helper()
	g.check(err)
	return data
}

func (g *game[A]) restored(m bt.Migration, err error) bt.Migration {
	g.Helper()
	g.check(err)
	return m
}

// trade gives an agent its twin's snapshot, and the twin the agent's.
func (g *game[A]) trade(i int) {
	options, own, twins := bt.RestoreOptions{Behaviors: g.behaviors}, g.saved(g.batch.MarshalAgent(i)), g.saved(g.tree(i).MarshalBinary())
	g.restored(g.batch.RestoreAgent(i, twins, options))
	g.restored(g.tree(i).Restore(own, options))
}

// admitAll moves everyone to a new batch, in another order.
func (g *game[A]) admitAll() {
	if g.following != byValue {
		return
	}
	g.follow() // the old batch makes the drops that it owes
	next, ids := g.newBatch(g.version), []uint64(nil)
	for _, i := range g.Perm(g.size()) {
		g.restored(next.Admit(g.agent(&g.world, i), g.saved(g.batch.MarshalAgent(i)), bt.RestoreOptions{Behaviors: g.behaviors}))
		// The twin too must forget what its audit has reported, which is not saved.
		g.restored(g.tree(i).Restore(g.saved(g.tree(i).MarshalBinary()), bt.RestoreOptions{Behaviors: g.behaviors}))
		ids = append(ids, uint64(g.world.ByPosition[i].ID))
	}
	g.batch = next
	g.arrange(ids)
}

// restore moves everyone to a new batch of some version, on another clock.
func (g *game[A]) restore(version int) {
	options := bt.RestoreOptions{Behaviors: g.behaviors, Migrate: version != g.version, Shift: time.Duration(g.IntN(21)-10) * time.Minute}
	id := func(a A) uint64 { return uint64(agentOf(&g.world, a).ID) }
	data, inOrder := g.saved(g.batch.MarshalBinary()), g.following == byValue && g.IntN(2) == 0
	if g.following == byValue && !inOrder {
		data = g.saved(g.batch.MarshalWithIDs(id))
	}
	if g.now += options.Shift; options.Migrate || g.IntN(2) == 0 {
		g.version, g.batch, g.spare = version, g.newBatch(version), nil
	}
	got, want := g.restored(g.batch.Restore(data, options)), bt.Migration{}
	for i, a := range g.world.ByPosition {
		data := g.saved(g.tree(i).MarshalBinary())
		g.trees[a.ID] = g.newTree(version)
		own := g.restored(g.tree(i).Restore(data, options))
		want.Restarted = append(want.Restarted, slices.Repeat([]int{i}, len(own.Restarted))...)
		for _, hook := range own.LostHooks {
			if hook.Position = i; hook.Hook != "halt" {
				g.lost[a.ID]++
			}
			want.LostHooks = append(want.LostHooks, hook)
		}
	}
	for ; len(got.LostHooks) > len(want.LostHooks) && got.LostHooks[len(got.LostHooks)-1].Position < 0; g.lostOnLeft++ {
		got.LostHooks = got.LostHooks[:len(got.LostHooks)-1]
	}
	if !slices.Equal(got.Restarted, want.Restarted) || !slices.Equal(got.LostHooks, want.LostHooks) {
		g.Fatalf("the migration is %v, want %v", got, want)
	}
	switch agents, pointers := any(g.world.ByPosition).([]A); {
	case inOrder:
		g.check(g.batch.RebindInOrder(agents))
	case pointers:
		staying := slices.DeleteFunc(slices.Clone(agents), func(A) bool { return g.IntN(30) == 0 })
		gone, err := g.batch.Rebind(staying, id)
		g.check(err)
		g.arrange(slices.DeleteFunc(g.ids(), func(id uint64) bool { return slices.Contains(gone, id) }))
	}
}

// rollBack takes a copy, plays on with other agents, and goes back to the copy.
func (g *game[A]) rollBack() {
	if g.spare == nil {
		g.spare = g.newBatch(g.version)
	}
	g.check(copyBatch(g.spare, g.batch))
	guess := g.world
	guess.Rehearsal = true
	if g.following == byValue {
		guess.ByPosition = guess.ByPosition[g.size()/2:]
	}
	for range 2 {
		guess.Tick += 3
		g.sync()
		g.batch.Broadcast(g.anySignal())
		g.checkTick(tickBatch(g.batch, &guess, nil, g.now+time.Minute))
	}
	if g.IntN(2) == 0 {
		g.batch, g.spare = g.spare, g.batch
	} else {
		g.check(copyBatch(g.batch, g.spare))
	}
}

func (g *game[A]) reload() {
	if g.version == generated {
		return
	}
	g.version = g.IntN(len(g.versions))
	next, options := g.versions[g.version], []dyn.ReloadOption{dyn.Migrate}[:g.IntN(2)]
	reload := func(b batch[A], w *World) {
		g.check(b.(interface {
			Reload(*dyn.Program[*World, A], *World, ...dyn.ReloadOption) error
		}).Reload(next, w, options...))
	}
	g.both(func() { reload(g.batch, &g.world) }, g.everyone(), func(i int) {
		g.check(g.tree(i).(*dyn.Tree[*World, A]).Reload(next, &g.mirror, g.agent(&g.mirror, i), options...))
	})
	if g.spare != nil {
		reload(g.spare, &World{Rehearsal: true, ByID: g.world.ByID, ByPosition: slices.Repeat(g.world.ByID[:1], g.spare.Len())})
	}
}
