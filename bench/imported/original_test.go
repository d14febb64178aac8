package imported

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	b3 "github.com/magicsea/behavior3go"
	"github.com/magicsea/behavior3go/config"
	"github.com/magicsea/behavior3go/core"
	"github.com/magicsea/behavior3go/loader"
)

// original is a file as behavior3go loads it.
type original struct {
	configs []config.BTTreeCfg
	trees   map[string]*core.BehaviorTree // by id
}

var builtIn = map[string]bool{
	"Sequence": true, "Priority": true, "MemSequence": true, "MemPriority": true,
	"Inverter": true, "Limiter": true, "MaxTime": true, "Repeater": true, "RepeatUntilFailure": true, "RepeatUntilSuccess": true,
	"Succeeder": true, "Failer": true, "Runner": true, "Error": true, "Wait": true,
}

func load(t *testing.T, path string) *original {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		config.BTTreeCfg
		Trees []config.BTTreeCfg
		Data  config.BTProjectCfg
	}
	if err := json.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	o := &original{configs: append(file.Trees, file.Data.Trees...), trees: map[string]*core.BehaviorTree{}}
	if o.configs == nil {
		o.configs = append(o.configs, file.BTTreeCfg)
	}
	for _, tree := range o.configs {
		custom := b3.NewRegisterStructMaps()
		for _, node := range tree.Nodes {
			switch {
			case builtIn[node.Name]:
			case node.Name == "Log":
				custom.Register(node.Name, &logger{})
			case node.Category == b3.COMPOSITE:
				custom.Register(node.Name, &composite{})
			case node.Category == b3.DECORATOR:
				custom.Register(node.Name, &decorator{})
			case node.Category == b3.CONDITION:
				custom.Register(node.Name, &condition{})
			default:
				custom.Register(node.Name, &action{})
			}
		}
		loaded := loader.CreateBevTreeFromConfig(&tree, custom)
		watch(loaded.GetRoot())
		o.trees[tree.ID] = loaded
	}
	return o
}

// game is the target of a tick.
type game struct {
	Script
	open map[*action]bool
	watcher
}

// play must run in a synctest bubble, since behavior3go reads the clock itself.
func (o *original) play(id string, number int) *game {
	core.SetSubTreeLoadFunc(func(id string) *core.BehaviorTree { return o.trees[id] })
	g := &game{Script: Script{Game: number}, open: map[*action]bool{}, watcher: watcher{runs: map[*spy]*run{}}}
	board := core.NewBlackboard()
	for range Ticks {
		time.Sleep(g.Pause())
		g.End(results[o.trees[id].Tick(g, board)])
	}
	return g
}

var (
	results  = map[b3.Status]Result{b3.SUCCESS: Success, b3.FAILURE: Failure, b3.RUNNING: Running, b3.ERROR: Error}
	statuses = map[Result]b3.Status{Success: b3.SUCCESS, Failure: b3.FAILURE, Running: b3.RUNNING, Error: b3.ERROR}
)

func gameOf(tick *core.Tick) *game { return tick.GetTarget().(*game) }

type action struct {
	core.Action
	leaf string
}

func (n *action) Initialize(c *config.BTNodeCfg) {
	n.Action.Initialize(c)
	n.leaf = Leaf(c.Name, c.Properties)
}

func (n *action) OnOpen(tick *core.Tick) {
	gameOf(tick).open[n] = true
	gameOf(tick).Open(n.leaf)
}

func (n *action) OnTick(tick *core.Tick) b3.Status { return statuses[gameOf(tick).Act(n.leaf)] }

// OnClose is called a second time for a node that ends on a later tick than its first.
func (n *action) OnClose(tick *core.Tick) {
	if g := gameOf(tick); g.open[n] {
		g.open[n] = false
		g.Close(n.leaf)
	}
}

type logger struct{ action }

func (*logger) OnOpen(*core.Tick) {}

func (n *logger) OnTick(tick *core.Tick) b3.Status {
	gameOf(tick).Call(n.leaf)
	return b3.SUCCESS
}

type condition struct{ logger }

func (n *condition) OnTick(tick *core.Tick) b3.Status { return statuses[gameOf(tick).Ask(n.leaf)] }

// decorator gives its child's result.
type decorator struct {
	core.Decorator
	leaf string
}

func (n *decorator) Initialize(c *config.BTNodeCfg) {
	n.Decorator.Initialize(c)
	n.leaf = Leaf(c.Name, c.Properties)
}

func (n *decorator) OnTick(tick *core.Tick) b3.Status {
	gameOf(tick).Call(n.leaf)
	return n.GetChild().Execute(tick)
}

// composite gives its last child's result.
type composite struct {
	core.Composite
	leaf string
}

func (n *composite) Initialize(c *config.BTNodeCfg) {
	n.Composite.Initialize(c)
	n.leaf = Leaf(c.Name, c.Properties)
}

func (n *composite) OnTick(tick *core.Tick) b3.Status {
	gameOf(tick).Call(n.leaf)
	return n.GetChild(n.GetChildCount() - 1).Execute(tick)
}
