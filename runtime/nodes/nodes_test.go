package nodes_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ways returns, for each tree, every way to make a new player of it.
func ways() map[string]map[string]func() player {
	loaded := must(names.LoadFS(os.DirFS("."), "trees_test.bt"))
	all := map[string]map[string]func() player{}
	for name, tree := range trees {
		all[name] = map[string]func() player{"generated": tree.single, "generated batch": tree.batch}
		for way, program := range map[string]*dyn.Program[*stage, int]{"loaded": loaded[name], "built": tree.built} {
			all[name][way] = func() player { return new(dyn.NewTree(program)) }
			all[name][way+" batch"] = func() player { return dyn.NewBatch(program) }
		}
	}
	return all
}

// rest says how a running agent waits for its next tick.
func rest(p player, now, shift time.Duration) string {
	switch due, ok := p.Due(); {
	case !ok:
		return " asleep"
	case due > now+shift:
		return fmt.Sprint(" until ", (due - shift).Seconds())
	}
	return " awake"
}

func TestGames(t *testing.T) {
	ways := ways()
	for _, game := range must(txtar.ParseFile("testdata/games.txtar")).Files {
		tree, _, _ := strings.Cut(game.Name, ":")
		if len(ways[tree]) == 0 {
			t.Errorf("there is no tree %s", tree)
		}
		for way, fresh := range ways[tree] {
			for _, saved := range []bool{false, true} {
				p, shift := fresh(), time.Duration(0)
				for _, step := range must(parseSteps(string(game.Data))) {
					got, status := tick(p, step.inputs, step.now+shift)
					if status == bt.Running && !strings.HasSuffix(step.want, "running") {
						got += rest(p, step.now, shift)
					}
					if got != step.want {
						t.Errorf("%s\n%s, saved %v, at %v: %s, want %s", game.Name, way, saved, step.now, got, step.want)
						break
					}
					if saved { // and restored on another clock
						data := must(p.MarshalBinary())
						p, shift = fresh(), shift+time.Hour
						must(p.Restore(data, bt.RestoreOptions{Shift: time.Hour}))
					}
				}
			}
		}
	}
}

// Under an audit nobody sleeps, so this finds a node that has promised too much.
func TestSleepChangesNothing(t *testing.T) {
	for tree, ways := range ways() {
		for way, fresh := range ways {
			random := rand.New(rand.NewPCG(1, 2))
			sleeper, awake, a := fresh(), ways["generated"](), false
			awake.SetAudit(true)
			for k := range 400 {
				inputs := []string{"quiet"}
				if random.IntN(3) == 0 {
					inputs, a = nil, random.IntN(3) == 0
				}
				for _, task := range []string{"x", "y", "z", "g", "plan", "follow", "spin", "backUp"} {
					inputs = append(inputs, task+[]string{"=ok", "=fail", "", "", ""}[random.IntN(5)])
				}
				if a {
					inputs = append(inputs, "a")
				}
				if k%40 == 39 {
					inputs = append(inputs, "restart")
				}
				now := time.Duration(k) * 500 * time.Millisecond
				want, _ := tick(awake, inputs, now)
				if got, _ := tick(sleeper, inputs, now); got != want {
					t.Errorf("%s, %s, at %v: %s, want %s", tree, way, now, got, want)
					break
				}
			}
		}
	}
}

func TestMisuseAndEdges(t *testing.T) {
	for _, test := range []struct {
		body   string
		status bt.Status
		err    string
	}{
		{"Custom(nodes.Recovery{}) => { Idle }", bt.Failure, "nodes.Recovery needs 2 children, and has 1"},
		{"Custom(nodes.Recovery{}) => { Idle, Idle, Idle }", bt.Failure, "nodes.Recovery needs 2 children, and has 3"},
		{"Custom(nodes.Recovery{Retries: -1}) => { Idle, Idle }", bt.Failure, "nodes.Recovery has -1 retries"},
		{"Custom(nodes.Recovery{}) => { Fail, Idle }", bt.Failure, ""},
		{"Custom(nodes.Rate{})", bt.Failure, "nodes.Rate needs 1 child, and has 0"},
		{"Custom(nodes.Rate{}) => { Idle, Idle }", bt.Failure, "nodes.Rate needs 1 child, and has 2"},
		{"Custom(nodes.Rate{Period: -1ns}) => { Idle }", bt.Failure, "nodes.Rate has a period of -1ns"},
		{"Repeat(2) => { Custom(nodes.Rate{}) => { Succeed } }", bt.Success, ""},
		{"Repeat(2) => { Custom(nodes.Rate{Period: 2562047h47m16s}) => { Succeed } }", bt.Running, ""},
		{"Custom(nodes.Quorum{Need: 2}) => { Idle }", bt.Failure, "nodes.Quorum needs at least 2 children, and has 1"},
		{"Custom(nodes.Quorum{Need: -1}) => { Idle }", bt.Failure, "nodes.Quorum needs -1 children"},
		{"Custom(nodes.Quorum{}) => { Idle }", bt.Success, ""},
		{"Custom(nodes.Pipeline{})", bt.Success, ""},
		{"Custom(nodes.Resume{})", bt.Success, ""},
		{"Custom(nodes.Join{})", bt.Success, ""},
		{"Custom(nodes.RoundRobin{})", bt.Failure, ""},
		{"Custom(behavior3.Limiter{})", bt.Failure, "behavior3.Limiter needs 1 child, and has 0"},
		{"Custom(behavior3.MaxTime{})", bt.Failure, "behavior3.MaxTime needs 1 child, and has 0"},
		{"Custom(behavior3.MaxTime{Limit: 2562047h47m16.854775807s}) => { Idle }", bt.Running, ""},
		{"Custom(behavior3.Repeater{})", bt.Failure, "behavior3.Repeater needs 1 child, and has 0"},
		{"Custom(behavior3.Repeater{}) => { Idle }", bt.Success, ""},
		{"Custom(behavior3.Error{}) => { Idle }", bt.Failure, "behavior3.Error needs 0 children, and has 1"},
		{"Custom(behavior3.Error{})", bt.Failure, "an Error node was reached"},
		{`Custom(behavior3.Error{Reason: "no fuel"})`, bt.Failure, "no fuel"},
	} {
		tree := dyn.NewTree(must(load("", test.body)))
		status, err := tree.Tick(&stage{}, 0, time.Second)
		if status != test.status || (err == nil) != (test.err == "") || !strings.Contains(fmt.Sprint(err), test.err) ||
			errors.Is(err, bt.ErrNegative) != strings.Contains(test.err, "-1") {
			t.Errorf("%s gives %v, %v", test.body, status, err)
		}
	}
}

func TestAKeptPlaceSurvivesTheLossOfChildren(t *testing.T) {
	for _, node := range []string{"RoundRobin", "Resume"} {
		tree := dyn.NewTree(must(load("restarts", "Custom(nodes."+node+`{}) => { @ work("x"), @ work("y"), @ work("z") }`)))
		tick(&tree, map[string][]string{"RoundRobin": {"x=fail", "y=ok"}, "Resume": {"x=ok", "y=ok", "z=fail"}}[node], 0)
		if err := tree.Reload(must(load("restarts", "Custom(nodes."+node+`{}) => { @ work("x") }`)), &stage{}, 0, dyn.Migrate); err != nil {
			t.Fatal(err)
		}
		if got, _ := tick(&tree, nil, 0); got != "x | running" {
			t.Errorf("%s gives %s", node, got)
		}
	}
}
