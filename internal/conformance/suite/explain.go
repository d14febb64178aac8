package suite

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/btgen/btgen/internal/conformance/interpret"
	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/runtime/bt"
)

// CheckExplained checks that explaining some agents changes no call, result or order, and that Why is true to the tick and
// the same in every way of ticking. compiled has the generated code of the specimens, or is nil to try only loaded trees.
func CheckExplained(t *testing.T, specimens []Specimen, compiled map[string]Implementation) {
	for _, s := range specimens {
		t.Run(s.Title, func(t *testing.T) {
			loaded, err := interpret.Load(s.Name, s.Tree)
			must(t, err)
			tried := loaded
			if compiled != nil {
				tried = compiled[s.Name]
			}
			if err := s.checkExplained(loaded, tried); err != nil {
				t.Fatalf("%s%s%v", s.Source().Trees, s.Source().Library, err)
			}
		})
	}
}

func (s Specimen) checkExplained(loaded, tried Implementation) error {
	script, partial := s.Script(false), s.Script(true)
	want, err := explainTrees(loaded, script)
	if err != nil {
		return fmt.Errorf("loaded, one agent at a time: %w", err)
	}
	got, err := explainTrees(tried, script)
	if err == nil {
		err = want.differs(got)
	}
	if err != nil {
		return fmt.Errorf("one agent at a time: %w", err)
	}
	for _, way := range []batchWay{{workers: 1}, {workers: 1, observed: true, partial: true}, {workers: 1, audited: true}, {workers: 2}} {
		if way.partial {
			err = way.check(tried, partial, nil)
		} else {
			err = way.check(tried, script, want)
		}
		if err != nil {
			return fmt.Errorf("in a batch, %+v: %w", way, err)
		}
	}
	return nil
}

// explains chooses some neighbors and some loners, all through the first blocks, and makes each take a break.
func explains(agent, tick int) bool {
	return agent < 400 && (agent%16 < 3 || agent%29 == 5) && (agent+tick)%11 != 10
}

// whys has the text of each Why, by tick and agent.
type whys map[[2]int]string

// text leaves out the line of a failure, since the generated trees share a file.
func text(why bt.Why) string {
	why.Cause.Source = ""
	return why.String()
}

func (want whys) differs(got whys) error {
	for _, key := range slices.SortedFunc(maps.Keys(want), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		if got[key] != want[key] {
			return fmt.Errorf("at tick %d agent %d says\n%sbut as a loaded tree\n%s", key[0], key[1], got[key], want[key])
		}
	}
	return nil
}

// aroundTicks returns a Player.Move that runs one function before each tick, and another after it.
func aroundTicks(before func(tick int), after func(tick int) error) func(int) error {
	begun := false
	return func(tick int) error {
		if begun = !begun; !begun {
			return after(tick)
		}
		before(tick)
		return nil
	}
}

type explainedTree interface {
	play.Tree[*probe.World]
	Explain(on bool)
	Why() bt.Why
}

func explainTrees(m Implementation, script *play.Script) (whys, error) {
	var trees []explainedTree
	newTree := m.NewTree
	m.NewTree = func() play.Tree[*probe.World] {
		trees = append(trees, newTree().(explainedTree))
		return trees[len(trees)-1]
	}
	w, told := probe.NewWorld(script.Agents()), whys{}
	player := play.Player{World: w, Subject: m.Trees(w, script.Agents())}
	outlines, logged := map[int]bt.Outline{}, map[int]int{}
	player.Move = aroundTicks(func(tick int) {
		for i, tree := range trees {
			if tree.Explain(explains(i, tick)); explains(i, tick) {
				outlines[i], logged[i] = tree.Outline(), len(w.Logs[i])
			}
		}
	}, func(tick int) error {
		step := script.Steps[tick]
		for i, tree := range trees {
			why := tree.Why()
			if !explains(i, tick) || why.Status == 0 || why.Now != step.Now || tick > 0 && script.Steps[tick-1].Now == step.Now {
				continue
			}
			told[[2]int{tick, i}] = text(why)
			if err := checkStops(why, outlines[i], w.Logs[i][logged[i]:]); err != nil {
				return fmt.Errorf("agent %d %w, in\n%vafter\n%v", i, err, why, outlines[i])
			}
		}
		return nil
	})
	return told, survive(player, script)
}

// checkStops compares a Why with what ran before the tick, and with the calls in it.
func checkStops(why bt.Why, before bt.Outline, calls []string) error {
	ran, steps := map[string]bool{}, map[string]bt.Step{}
	for _, line := range before {
		ran[line.ID] = line.Running
	}
	for _, step := range why.Steps {
		steps[step.ID] = step
		runs := ran[step.ID]
		if n := len(step.Results); n > 0 {
			runs = step.Results[n-1] == bt.Running
		}
		switch mayHaveRun := ran[step.ID] || slices.Contains(step.Results, bt.Running); {
		case step.Stopped && !mayHaveRun && len(step.Results) < 8:
			return fmt.Errorf("has stopped %s, which never ran", step.Name)
		case runs != step.Running && !step.Stopped:
			return fmt.Errorf("does not say what became of %s", step.Name)
		case (step.Stopped || step.Stopping) && step.For.ID == "":
			return fmt.Errorf("does not say why %s was stopped", step.Name)
		case slices.Contains(step.Results, bt.Failure) && step.Cause.ID == "":
			return fmt.Errorf("does not say where the failure of %s began", step.Name)
		}
	}
	for _, line := range before {
		if _, told := steps[line.ID]; line.Running && !told {
			return fmt.Errorf("leaves out %s, which ran", line.Name)
		}
	}
	halted := slices.ContainsFunc(calls, func(call string) bool { return strings.HasPrefix(call, "halt:") })
	if halted && !slices.ContainsFunc(why.Steps, func(s bt.Step) bool { return s.Stopped }) && why.Cause.Error == "" {
		return fmt.Errorf("has stopped nothing, though it called %v", calls)
	}
	return nil
}

type batchWay struct {
	workers                    int
	observed, audited, partial bool
}

// seen is all that a program can see of a batch's ticks, beside what the player checks.
type seen struct {
	order []int
	sleep []string
	whys  whys
}

func (way batchWay) check(m Implementation, script *play.Script, want whys) error {
	plain, err := way.play(m, script, false)
	if err != nil {
		return fmt.Errorf("without Explain: %w", err)
	}
	got, err := way.play(m, script, true)
	switch {
	case err != nil:
		return err
	case way.workers == 1 && !slices.Equal(got.order, plain.order):
		return fmt.Errorf("the agents' calls came in the order\n%v, and without Explain\n%v", got.order, plain.order)
	case !slices.Equal(got.sleep, plain.sleep):
		return fmt.Errorf("the results of Awake and Due were\n%v, and without Explain\n%v", got.sleep, plain.sleep)
	}
	return want.differs(got.whys)
}

func (way batchWay) play(m Implementation, script *play.Script, explaining bool) (seen, error) {
	w := probe.NewWorld(script.Agents())
	player, s := batched(m, way.workers, way.observed)(w), seen{whys: whys{}}
	if way.audited {
		player.Audit = play.Always
	}
	batch := player.Subject.(*population).Batch
	explainer := batch.(interface {
		Explain(i int, on bool)
		Why(i int) bt.Why
	})
	player.Move = aroundTicks(func(tick int) {
		for i := range batch.Len() {
			explainer.Explain(i, explaining && explains(i, tick))
		}
	}, func(tick int) error {
		due, ever := batch.Due()
		s.sleep = append(s.sleep, fmt.Sprint(batch.Awake(), due, ever))
		for i := range batch.Len() {
			if why := explainer.Why(i); why.Status != 0 {
				s.whys[[2]int{tick, i}] = text(why)
			}
		}
		return nil
	})
	err := survive(player, script)
	s.order = w.Order()
	return s, err
}
