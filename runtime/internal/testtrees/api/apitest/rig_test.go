package apitest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	actor    = apitest.Actor
	behavior = bt.Behavior[bt.NoWorld, *actor]
)

// tree is what a generated tree of actors offers.
type tree interface {
	Tick(a *actor, now time.Duration) (bt.Status, error)
	Cancel(a *actor)
	Restart(a *actor)
	Reset()
	Pause()
	Resume()
	Outcome() bt.Outcome
	Finished() bool
}

// batch is what a generated batch of actors offers.
type batch interface {
	Tick(actors []*actor, now time.Duration) error
	TickSome(actors []*actor, positions []int, now time.Duration) error
	Cancel(i int)
	Restart(i int)
	Reset(i int)
	Pause(i int)
	Resume(i int)
	Outcome(i int) bt.Outcome
	Status(i int) bt.Status
	Finished() []int
}

// member drives one agent of a batch as if it were a tree. It stands between two paused ones.
type member struct {
	batch
	actors []*actor
}

func newMember(t *testing.T, b batch, a *actor) *member {
	t.Helper()
	m := &member{b, []*actor{{Name: "left"}, a, {Name: "right"}}}
	check(t, b.TickSome(m.actors, nil, 0))
	b.Pause(0)
	b.Pause(2)
	t.Cleanup(func() { equal(t, "the neighbours' log", m.actors[0].Log()+m.actors[2].Log(), "") })
	return m
}

func (m *member) Tick(_ *actor, now time.Duration) (bt.Status, error) {
	err := m.batch.Tick(m.actors, now)
	return m.Status(1), err
}
func (m *member) Cancel(*actor)       { m.batch.Cancel(1) }
func (m *member) Restart(*actor)      { m.batch.Restart(1) }
func (m *member) Reset()              { m.batch.Reset(1) }
func (m *member) Pause()              { m.batch.Pause(1) }
func (m *member) Resume()             { m.batch.Resume(1) }
func (m *member) Outcome() bt.Outcome { return m.batch.Outcome(1) }
func (m *member) Finished() bool      { return slices.Contains(m.batch.Finished(), 1) }

// rig ticks one actor, a second apart, whichever way its tree is run.
type rig struct {
	*testing.T
	tree
	*actor
	now time.Duration
}

// bothWays runs a scenario on a tree and on a batch.
func bothWays(t *testing.T, one tree, many batch, scenario func(r *rig)) {
	t.Helper()
	t.Run("tree", func(t *testing.T) { scenario(newRig(t, one, nil)) })
	t.Run("batch", func(t *testing.T) { scenario(newRig(t, nil, many)) })
}

func newRig(t *testing.T, one tree, many batch) *rig {
	t.Helper()
	a := &actor{Name: "ada"}
	if one == nil {
		one = newMember(t, many, a)
	}
	return &rig{T: t, tree: one, actor: a}
}

func (r *rig) try() (bt.Status, error) {
	r.now += time.Second
	return r.Tick(r.actor, r.now)
}

// tick ticks, and checks the status and all that has been logged.
func (r *rig) tick(want bt.Status, log string) {
	r.Helper()
	status, err := r.try()
	check(r.T, err)
	r.logged(log)
	equal(r.T, "the status", status, want)
}

// fails ticks, and checks that the tree fails with this error.
func (r *rig) fails(want error, log string) {
	r.Helper()
	status, err := r.try()
	is(r.T, err, want)
	r.logged(log)
	equal(r.T, "the status", status, bt.Failure)
}

func (r *rig) logged(want string) {
	r.Helper()
	equal(r.T, "the log", r.Log(), want)
}

func (r *rig) ended(outcome bt.Outcome, finished bool) {
	r.Helper()
	equal(r.T, "Outcome", r.Outcome(), outcome)
	equal(r.T, "Finished", r.Finished(), finished)
}

func cast(n int) []*actor {
	actors := make([]*actor, n)
	for i := range actors {
		actors[i] = &actor{Name: fmt.Sprint("actor", i)}
	}
	return actors
}

func logs(actors ...*actor) string {
	all := make([]string, len(actors))
	for i, a := range actors {
		all[i] = a.Log()
	}
	return strings.Join(all, "|")
}

func (r *rig) plug(key string, b behavior) {
	if m, ok := r.tree.(*member); ok {
		m.batch.(interface{ Plug(int, string, behavior) }).Plug(1, key, b)
	} else {
		r.tree.(interface{ Plug(string, behavior) }).Plug(key, b)
	}
}

func (r *rig) unplug(key string) {
	if m, ok := r.tree.(*member); ok {
		m.batch.(interface{ Unplug(int, string) }).Unplug(1, key)
	} else {
		r.tree.(interface{ Unplug(string) }).Unplug(key)
	}
}
