package suite

import (
	"fmt"
	"runtime/debug"

	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/probe"
)

// Implementation is a tree over the leaves of package probe.
type Implementation = play.Implementation[*probe.World]

// Check ticks an implementation of the specimen in every way, and returns the first difference.
func (s Specimen) Check(m Implementation) error {
	whole, partial := s.Script(false), s.Script(true)
	for _, way := range []struct {
		name   string
		script *play.Script
		player func(m Implementation, w *probe.World, agents int) play.Player
	}{
		{"one agent at a time", whole, oneByOne},
		{"in a batch", whole, batched(1, false)},
		{"in a batch that is observed, at times only some agents", partial, batched(1, true)},
		{"on two goroutines, at times only some agents", partial, batched(2, true)},
	} {
		agents := way.script.Agents()
		if err := survive(way.player(m, probe.NewWorld(agents), agents), way.script); err != nil {
			return fmt.Errorf("%s:\n%s%w", way.name, s.Text(), err)
		}
	}
	return nil
}

// survive turns a panic into an error, so that it is shown with its tree.
func survive(player play.Player, script *play.Script) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return player.Play(script)
}

func oneByOne(m Implementation, w *probe.World, agents int) play.Player {
	return play.Player{World: w, Subject: m.Trees(w, agents)}
}

func batched(workers int, observed bool) func(Implementation, *probe.World, int) play.Player {
	return func(m Implementation, w *probe.World, agents int) play.Player {
		population := m.Population(w, agents)
		population.SetWorkers(workers)
		population.Observe(observed)
		return play.Player{World: w, Subject: population, Whole: workers == 1}
	}
}
