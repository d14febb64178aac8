package nodes_test

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/nodes"
	"github.com/btgen/btgen/runtime/nodes/behavior3"
)

// tree is one of trees_test.bt, generated, and the same built in Go.
type tree struct {
	single, batch func() player
	built         *dyn.Program[*stage, int]
}

func both[T, B any](built *dyn.Program[*stage, int], err error) tree {
	return tree{func() player { return any(new(T)).(single) }, func() player { return any(new(B)).(batch) }, must(built, err)}
}

type node = dyn.Node[*stage, int]

func custom[T any](v T, children ...node) node { return dyn.Custom(dyn.Struct(v), children...) }

func working(name string) node {
	task := dyn.Task[*stage, int](func(s *stage, i int) (bt.Status, error) { return s.work(i, name) })
	return dyn.On(poke, dyn.Halt(task, func(s *stage, i int) { s.halt(i, name) }))
}

func saying(name string) node { return dyn.Act[*stage, int](func(s *stage, i int) { s.yes(i, name) }) }

var x, y, z = working("x"), working("y"), working("z")

func restarting(root node) (*dyn.Program[*stage, int], error) { return dyn.BuildRestarting("T", root) }

var trees = map[string]tree{
	"pipeline":   both[pipelineTree, pipelineBatch](restarting(custom(nodes.Pipeline{}, x, y, z))),
	"rate":       both[rateTree, rateBatch](restarting(custom(nodes.Pipeline{}, custom(nodes.Rate{Period: 3 * time.Second}, x), y))),
	"rateInLoop": both[rateInLoopTree, rateInLoopBatch](dyn.Build("T", dyn.Forever(custom(nodes.Rate{Period: 3 * time.Second}, x)))),
	"recovery":   both[recoveryTree, recoveryBatch](restarting(custom(nodes.Recovery{Retries: 2}, x, y))),
	"roundRobin": both[roundRobinTree, roundRobinBatch](restarting(custom(nodes.RoundRobin{}, x, y, z))),
	"noWrap":     both[noWrapTree, noWrapBatch](restarting(custom(nodes.RoundRobin{NoWrap: true}, x, y))),
	"resume":     both[resumeTree, resumeBatch](restarting(custom(nodes.Resume{}, x, y, z))),
	"quorum":     both[quorumTree, quorumBatch](restarting(custom(nodes.Quorum{Need: 2}, x, y, z))),
	"join":       both[joinTree, joinBatch](restarting(custom(nodes.Join{}, x, y, z))),
	"limiter":    both[limiterTree, limiterBatch](restarting(custom(behavior3.Limiter{MaxLoop: 2}, x))),
	"maxTime":    both[maxTimeTree, maxTimeBatch](restarting(custom(behavior3.MaxTime{Limit: 2 * time.Second}, x))),
	"repeater":   both[repeaterTree, repeaterBatch](restarting(custom(behavior3.Repeater{MaxLoop: 3}, x))),
	"stopped": both[stoppedTree, stoppedBatch](restarting(dyn.Select(
		dyn.On(poke, dyn.When((*stage).a, z)),
		dyn.All(custom(nodes.Recovery{Retries: 1}, x, y), dyn.Commit(working("g"))),
	))),
	"strictly": both[strictlyTree, strictlyBatch](dyn.BuildWith(dyn.Header{Name: "T", Restarts: true, Strict: true}, custom(nodes.Join{},
		z,
		custom(behavior3.Limiter{MaxLoop: 1}, custom(nodes.Recovery{Retries: 2}, x, y)),
	))),
	"navigate": both[navigateTree, navigateBatch](dyn.Build("T", custom(nodes.Recovery{Retries: 3},
		custom(nodes.Pipeline{},
			custom(nodes.Rate{Period: time.Second}, custom(nodes.Recovery{Retries: 1}, working("plan"), saying("clearGlobal"))),
			custom(nodes.Recovery{Retries: 1}, working("follow"), saying("clearLocal")),
		),
		dyn.ReactiveFallback(
			dyn.Cond[*stage, int]((*stage).a),
			custom(nodes.RoundRobin{}, saying("clearBoth"), working("spin"), working("backUp")),
		),
	))),
}
