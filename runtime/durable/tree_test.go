package durable_test

import (
	"context"
	"net/netip"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/testsuite"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/durable"
	"github.com/btgen/btgen/runtime/durable/internal/testtrees"
	"github.com/btgen/btgen/runtime/dyn"
)

func register[W, A any](tree durable.Tree[W, A]) error {
	return durable.Register(new(testsuite.WorkflowTestSuite).NewTestWorkflowEnvironment(), tree)
}

func registerAgent[A comparable](t *testing.T) error {
	program, err := dyn.Build("Test", dyn.Idle[bt.NoWorld, A]())
	check(t, err)
	return register(durable.Tree[bt.NoWorld, A]{Behavior: program.Behavior()})
}

func TestRegisterRefusesWhatWouldGoWrongLater(t *testing.T) {
	type plugs = map[string]bt.Behavior[*testtrees.Base, *bot]
	type secret struct{ code int } //nolint:unused // Register finds it
	idle, works, socket := load(t, `Idle`), load(t, `task(Work)`), load(t, `Socket(tool)`)
	job := durable.Handle(func(context.Context, *work) error { return nil })
	for want, err := range map[string]error{
		"has no Behavior":                    register(tree{}),
		"is negative":                        register(tree{Behavior: idle, Period: -1}),
		"tree Test: nothing handles the job": register(tree{Behavior: works}),
		"the job testtrees.Work: add a":      register(tree{Behavior: socket, Plugs: plugs{"tool": works}}),
		"two of its Jobs":                    register(tree{Behavior: works, Jobs: []durable.Job{job, job}}),
		"not made by Handle":                 register(tree{Behavior: idle, Jobs: []durable.Job{{}}}),
		"a Period, since an agent cannot sleep at task(poll)": register(tree{Behavior: load(t, `All => { Idle, Wait(1s), task(poll) }`)}),
		"cannot sleep at Wait(1h)":                            register(tree{Behavior: load(t, `Select => { when(counted > 1) => act(count), Wait(1h) }`)}),
		"Search would be lost":                                register(tree{Behavior: load(t, `task(Search)`), Period: time.Second}),
		"no Socket":                                           register(tree{Behavior: idle, Plugs: plugs{"tool": idle}}),
		`the plug "tool" is nil`:                              register(tree{Behavior: socket, Plugs: plugs{"tool": nil}}),
		"agent.Keys[...].code is not exported":                registerAgent[*struct{ Keys map[string]secret }](t),
		"agent.secret.code is not exported":                   registerAgent[*struct{ secret }](t),
		"agent.Extra is of type interface {}, which JSON":     registerAgent[*struct{ Extra any }](t),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestATreeThatSleepsNeedsNoPeriod(t *testing.T) {
	for _, body := range []string{
		`Forever => { task(poll, every: 1m) }`,
		`Select => { when(counted > 1, on: Ping) => Socket(Tool), Retry(2, delay: 1s) => { WaitUntil(counted > 0, every: 1s) } }`,
	} {
		check(t, register(tree{Behavior: load(t, body)}))
	}
}

func TestRegisterTakesWhatJSONKeeps(t *testing.T) {
	type position struct{ X, Y float64 }
	type device struct {
		position
		Seen    time.Time
		Address netip.Addr
		Next    *device
		Cache   func() `json:"-"`
	}
	check(t, registerAgent[*device](t))
	check(t, registerAgent[string](t))
}
