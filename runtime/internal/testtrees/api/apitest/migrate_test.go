package apitest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

var migrate = bt.RestoreOptions{Migrate: true}

const lit = `State(Lamp{Name: "lamp"}) => { task(Use{Name: "a"}, halt: halt) }`

func TestARestartedAgentEndsWhatItHadStarted(t *testing.T) {
	for _, c := range []struct{ name, edited, log, lost string }{
		{"in place", `State(Lamp{Name: "new"}) => { Timeout(1h) => { task(Use{Name: "b"}, halt: halt) } }`, "step:halt a:canceled lamp:exit new:enter b:start", ""},
		{"moved", `All => { task(Use{Name: "b"}, halt: halt), State(Lamp{Name: "new"}) => { Wait(1h) } }`, "step:halt a:canceled lamp:exit b:start new:enter", ""},
		{"without the task", `State(Lamp{Name: "new"}) => { Wait(1h) }`, "lamp:exit new:enter", "halt End "},
		{"without either", `Wait(1h)`, "", "halt End Exit "},
	} {
		t.Run(c.name, func(t *testing.T) {
			bothLoaded(t, load(t, lit), func(r *rig) {
				r.tick(bt.Running, "lamp:enter a:start")
				edited := load(t, c.edited)
				m, lost := r.moveTo(edited, migrate), ""
				for _, hook := range m.LostHooks {
					lost += hook.Hook + " "
				}
				equal(r.T, "the number restarted", len(m.Restarted), 1)
				equal(r.T, "what is lost", lost, c.lost)
				r.moveTo(edited, bt.RestoreOptions{}) // the hooks that are due are saved too
				r.logged("")
				r.tick(bt.Running, c.log)
			})
		})
	}
}

func TestAGeneratedTreeEndsWhatAMigrationRestarted(t *testing.T) {
	r := newRig(t, treeOf(load(t, `Timeout(1h) => { All => { task(Use{Name: "old"}) } }`)), nil)
	r.tick(bt.Running, "old:start")
	var b apitest.LatheBatch
	m := must(b.Admit(r.actor, r.save(), migrate))
	equal(t, "the migration", fmt.Sprint(m.Restarted, m.LostHooks), "[0] []")
	check(t, b.Tick([]*actor{r.actor}, r.now))
	r.logged("old:canceled lathe:start")
}

func TestStructsThatNowShareAPlaceAreEndedOrListed(t *testing.T) {
	bothLoaded(t, load(t, `All => { task(Use{Name: "a"}), task(Use{Name: "b"}) }`), func(r *rig) {
		r.tick(bt.Running, "a:start b:start")
		m := r.moveTo(load(t, `task(Use{Name: "c"}), task(Use{Name: "d"})`), migrate)
		equal(r.T, "the number lost", len(m.LostHooks), 1)
		equal(r.T, "what is lost", m.LostHooks[0].Node+m.LostHooks[0].Hook, `task(Use{Name: "b"})End`)
		r.tick(bt.Running, "a:canceled c:start")
	})
}

// claim is a State with any fields. Its name in a snapshot leaves out the type argument.
type claim[T any] struct {
	Token Token
	Rest  T
}

func (*claim[T]) Enter(*actor)    {}
func (c *claim[T]) Exit(a *actor) { a.Note("exit", fmt.Sprint(*c)) }

func TestAStructThatGainedOrLostAFieldStillEnds(t *testing.T) {
	with := func(v any) *program { return load(t, "State(Claim) => { Wait(1h) }", names{"Claim": v}) }
	short := with(shortClaim())
	long, retyped := with(dyn.Struct(claim[[]string]{7, []string{"x"}})), with(dyn.Struct(claim[int]{}))
	for _, c := range []struct {
		from, to *program
		log      string
		lost     int
	}{{short, long, "exit:{7 []}", 0}, {long, short, "exit:7", 0}, {long, retyped, "", 1}} {
		bothLoaded(t, c.from, func(r *rig) {
			r.tick(bt.Running, "")
			equal(r.T, "the number lost", len(r.moveTo(c.to, migrate).LostHooks), c.lost)
			r.tick(bt.Running, c.log)
		})
	}
}

// Token is a State.
type Token int

func (*Token) Enter(*actor)    {}
func (t *Token) Exit(a *actor) { a.Note("exit", fmt.Sprint(*t)) }

func shortClaim() dyn.Value {
	type claim struct{ Token }
	return dyn.Struct(claim{7})
}

func TestANewChildOfAParallelNodeSimplyStarts(t *testing.T) {
	for _, kind := range []string{"All", "Any", "Race"} {
		edited := load(t, kind+` => { task(step), task(Use{Name: "a"}), Wait(1h) }`)
		for _, change := range []func(*rig){func(r *rig) { r.moveTo(edited, migrate) }, func(r *rig) { r.reload(edited, dyn.Migrate) }} {
			bothLoaded(t, load(t, kind+` => { task(Use{Name: "a"}), Wait(1h) }`), func(r *rig) {
				r.tick(bt.Running, "a:start")
				change(r)
				r.tick(bt.Running, "step:tick a:tick")
			})
		}
	}
}

func TestReloadWithMigrateKeepsRunsAndEndsTheRestAtOnce(t *testing.T) {
	bothLoaded(t, load(t, lit), func(r *rig) {
		r.tick(bt.Running, "lamp:enter a:start")
		r.reload(load(t, "Succeed, "+lit+", Fail"), dyn.Migrate)
		r.tick(bt.Running, "a:tick")
		r.reload(load(t, "Wait(1h)"), dyn.Migrate)
		r.logged("step:halt a:canceled lamp:exit")
	})
}

func TestAMigrationCoolsTheBranchThatItCancels(t *testing.T) {
	const text = `tree T(*Actor) restarts { Select => { when(cooldown(10s)) => Sequence => { %s }, Succeed } }`
	edited := load(t, fmt.Sprintf(text, `task(step)`))
	for _, change := range []func(*rig){func(r *rig) { r.moveTo(edited, migrate) }, func(r *rig) { r.reload(edited, dyn.Migrate) }} {
		bothLoaded(t, load(t, fmt.Sprintf(text, "Wait(1h)")), func(r *rig) {
			r.tick(bt.Running, "")
			change(r)
			r.tick(bt.Success, "")
			change(r)
			r.tick(bt.Success, "")
			r.now += 10 * time.Second
			r.tick(bt.Running, "step:tick")
		})
	}
}
