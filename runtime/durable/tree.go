package durable

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/workflow"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Tree says how a worker runs a tree whose world is a W and whose agents are of type A.
// An agent's data is the input of its workflow, and is saved as JSON after each tick.
type Tree[W, A any] struct {
	// Behavior is a generated tree's XBehavior(), or the Behavior() of a loaded program.
	Behavior bt.Behavior[W, A]
	// World is given to the leaves of all agents on this worker, on several goroutines at once. It is not saved.
	World W
	// Jobs has one item for each type of job in the tree and in Plugs.
	Jobs []Job
	// Period is the time between two ticks while an agent is awake. A tree that cannot always sleep needs one.
	// Without it, an agent that is awake is ticked again at once, and fails if it still is after 100 ticks.
	Period time.Duration
	// Plugs are plugged into every agent's sockets, by key.
	Plugs map[string]bt.Behavior[W, A]

	// Name is the type of the workflow. The default is the tree's name.
	Name string
	// Version keeps a worker from ticking an agent that one with a higher Version has ticked.
	// Raise it with each edit if old and new workers run side by side.
	Version int
	// MaxEvents is the length of history at which a workflow continues as new. The default is 1,000.
	MaxEvents int
	// MaxBytes limits an agent's saved state together with the jobs that it starts, and each job's result.
	// The default is 1 MiB, since Temporal refuses a payload over 2 MiB and a message of several over 4 MiB.
	MaxBytes int
}

const defaultMaxEvents, defaultMaxBytes = 1000, 1 << 20

// Registry is a worker, or the environment of a test from Temporal's package testsuite.
type Registry interface {
	RegisterWorkflowWithOptions(w any, options workflow.RegisterOptions)
	RegisterActivityWithOptions(a any, options activity.RegisterOptions)
}

// Register lets a worker run the tree's agents and their jobs.
// It refuses a tree that needs a Period, or has a job that nothing handles, blocking work, or agent data that JSON would lose.
func Register[W, A any](r Registry, tree Tree[W, A]) error {
	if tree.Behavior == nil {
		return errors.New("durable: the tree has no Behavior")
	}
	tree.Name = cmp.Or(tree.Name, tree.Behavior.Name())
	tree.MaxEvents, tree.MaxBytes = cmp.Or(tree.MaxEvents, defaultMaxEvents), cmp.Or(tree.MaxBytes, defaultMaxBytes)
	t := &registered[W, A]{tree, &handlers{tree: tree.Name, maxBytes: tree.MaxBytes}}
	if err := t.check(); err != nil {
		return fmt.Errorf("durable: tree %s: %w", t.Name, err)
	}
	r.RegisterWorkflowWithOptions(t.agentWorkflow, workflow.RegisterOptions{Name: t.Name})
	r.RegisterActivityWithOptions(t.decisionActivity, activity.RegisterOptions{Name: t.Name + decisionSuffix})
	r.RegisterActivityWithOptions(orderActivity, activity.RegisterOptions{Name: t.Name + orderSuffix})
	r.RegisterActivityWithOptions(rollCallActivity, activity.RegisterOptions{Name: t.Name + rollCallSuffix})
	r.RegisterWorkflowWithOptions(t.jobs.jobWorkflow, workflow.RegisterOptions{Name: t.Name + jobSuffix})
	r.RegisterActivityWithOptions(t.jobs.jobActivity, activity.RegisterOptions{Name: t.Name + jobSuffix})
	return nil
}

// These follow a tree's name in the types of its activities, and of its jobs' workflows.
const decisionSuffix, orderSuffix, rollCallSuffix, jobSuffix = ".decide", ".order", ".check", ".job"

// registered is a Tree with its defaults filled in.
type registered[W, A any] struct {
	Tree[W, A]
	jobs *handlers
}

func (t *registered[W, A]) check() error {
	if t.Period < 0 || t.MaxEvents < 0 || t.MaxBytes < 0 {
		return errors.New("its Period, MaxEvents or MaxBytes is negative")
	}
	if err := t.jobs.add(t.Jobs); err != nil {
		return err
	}
	if len(t.Plugs) > 0 && len(layoutOf(t.Behavior).Sockets) == 0 {
		return errors.New("it has Plugs, but no Socket")
	}
	errs := []error{checkData(reflect.TypeFor[A]()), t.checkNodes(layoutOf(t.Behavior))}
	for key, plugged := range t.Plugs {
		if plugged == nil {
			return fmt.Errorf("the plug %q is nil", key)
		}
		errs = append(errs, t.checkNodes(layoutOf(plugged)))
	}
	return errors.Join(errs...)
}

func (t *registered[W, A]) checkNodes(tree *state.Layout) error {
	for _, p := range tree.Values {
		if p.Type == shape.Struct && reflect.PointerTo(p.GoType).Implements(reflect.TypeFor[state.Worker]()) {
			return fmt.Errorf("the blocking work of %s would be lost after each tick: make it a job", p.GoType)
		}
	}
	if leaf := neverAsleep(tree); leaf != nil && t.Period == 0 {
		return fmt.Errorf("it needs a Period, since an agent cannot sleep at %s: btgen check --explain says why", leaf.Name)
	}
	return t.jobs.cover(tree)
}

// neverAsleep returns a leaf at which an agent is always awake, or nil. Among nodes that run side by side it finds only tasks.
func neverAsleep(tree *state.Layout) *shape.Node {
	places := tree.Shape.Places()
	for id := range tree.Shape.Nodes {
		n := &tree.Shape.Nodes[id]
		waits := slices.ContainsFunc(n.Keeps, func(p shape.Piece) bool { return p.Type == shape.Job || p.Type == shape.Answer })
		_, isPlace := slices.BinarySearch(places, id)
		if n.Kind == "task" && !waits || isPlace && n.Written() && tree.Nodes[id].Last == id && !n.Is(shape.Sleeps) {
			return n
		}
	}
	return nil
}

func layoutOf(b bt.AnyBehavior) *state.Layout { return b.(state.Behavior).Layout() }
