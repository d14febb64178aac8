package peers

import (
	"strconv"

	b3 "github.com/magicsea/behavior3go"
	"github.com/magicsea/behavior3go/composites"
	"github.com/magicsea/behavior3go/config"
	"github.com/magicsea/behavior3go/core"

	"github.com/btgen/btgen/runtime/bt"
)

var b3Status = [...]b3.Status{bt.Success: b3.SUCCESS, bt.Failure: b3.FAILURE, bt.Running: b3.RUNNING}

// behavior3 has one tree and a blackboard for each agent, as the library intends.
func behavior3(c *cursor, n int) func() error {
	kinds := b3.NewRegisterStructMaps()
	kinds.Register("Priority", &composites.Priority{})
	kinds.Register("Sequence", &composites.Sequence{})
	kinds.Register("MemSequence", &composites.MemSequence{})
	kinds.Register("Leaf", &b3Leaf{})
	kinds.Register("Wait", &b3Wait{})

	nodes := map[string]config.BTNodeCfg{}
	add := func(kind string, children ...string) string {
		id := strconv.Itoa(len(nodes))
		nodes[id] = config.BTNodeCfg{Id: id, Name: kind, Children: children, Properties: map[string]any{}}
		return id
	}
	do := func(l leaf) string {
		id := add("Leaf")
		nodes[id].Properties["run"] = l
		return id
	}
	root := add("Priority",
		add("Sequence", do(hurt), do(flee)),
		add("Sequence", do(sees), add("MemSequence", do(chase), do(shoot), add("Wait"))),
		add("Sequence", do(remembers), do(search)),
		do(patrol))
	tree := core.NewBeTree()
	tree.Load(&config.BTTreeCfg{Root: root, Nodes: nodes}, kinds, nil)

	target := &b3Target{c, make([]timer, n)}
	boards := make([]*core.Blackboard, n)
	for i := range boards {
		boards[i] = core.NewBlackboard()
	}
	return func() error {
		for i, board := range boards {
			c.agent = i
			tree.Tick(target, board)
		}
		return nil
	}
}

// b3Target keeps the deadlines, which would cost three map look-ups on the blackboard.
type b3Target struct {
	*cursor
	timers []timer
}

type b3Leaf struct {
	core.Action
	run leaf
}

func (l *b3Leaf) Initialize(cfg *config.BTNodeCfg) {
	l.Action.Initialize(cfg)
	l.run = cfg.Properties["run"].(leaf)
}

func (l *b3Leaf) OnTick(tick *core.Tick) b3.Status {
	return b3Status[l.run(tick.GetTarget().(*b3Target).cursor)]
}

type b3Wait struct{ core.Action }

func (*b3Wait) OnOpen(tick *core.Tick) {
	t := tick.GetTarget().(*b3Target)
	t.timers[t.agent].start(t.cursor)
}

func (*b3Wait) OnTick(tick *core.Tick) b3.Status {
	t := tick.GetTarget().(*b3Target)
	return b3Status[t.timers[t.agent].status(t.cursor)]
}
