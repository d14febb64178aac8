package suite

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/probe"
)

// Implementation is a tree over the leaves of package probe.
type Implementation = play.Implementation[*probe.World]

// way is one way to tick an implementation.
type way struct {
	name   string
	script *play.Script
	player func(w *probe.World) play.Player
	replay bool // it must interleave the agents exactly as the way before it did
}

// check ticks an implementation of the specimen in every way, and returns the first difference.
func (s Specimen) check(m Implementation) error {
	whole, partial := s.Script(false), s.Script(true)
	ways := []way{
		{name: "one agent at a time", script: whole, player: oneByOne(m)},
		{name: "one agent at a time, saved and restored", script: whole, player: oneByOne(m, m)},
		{name: "in a batch", script: whole, player: batched(m, 1, false)},
		{name: "in a batch that is saved and restored", script: whole, player: moved((*population).RestoreInto, m), replay: true},
		{name: "in a batch that is copied", script: whole, player: copied(m), replay: true},
		{name: "in a batch that is observed, at times only some agents", script: partial, player: batched(m, 1, true)},
		{name: "on two goroutines, at times only some agents", script: partial, player: batched(m, 2, true)},
		{name: "one agent at a time, audited", script: whole, player: with(oneByOne(m), play.Player{Audit: play.Always})},
		{name: "in a batch that is observed and audited", script: partial, player: with(batched(m, 1, true), play.Player{Audit: play.Always})},
		{name: "in a batch that is saved and restored, at times audited", script: whole, player: with(moved((*population).RestoreInto, m), play.Player{Audit: play.Sometimes})},
	}
	for i := range min(whole.Agents(), followedAlone) {
		alone, lazy := whole.Only(i), play.Player{OnlyWhenDue: true, Sleeps: true}
		ways = append(ways,
			way{name: "alone, ticked only when due", script: alone, player: with(oneByOne(m), lazy)},
			way{name: "alone in a batch, ticked only when due", script: alone, player: with(batched(m, 1, false), lazy)})
	}
	return s.play(append(ways,
		way{name: "in a batch that must skip its sleepers", script: whole, player: with(batched(m, 1, false), play.Player{Sleeps: true})},
		way{name: "on two goroutines that must skip the sleepers, observed", script: partial, player: with(batched(m, 2, true), play.Player{Sleeps: true})}))
}

// followedAlone is how many agents are also played by themselves. In a crowd, someone is always due.
const followedAlone = 6

// with gives a player the settings for sleep that another has.
func with(plain func(*probe.World) play.Player, settings play.Player) func(*probe.World) play.Player {
	return func(w *probe.World) play.Player {
		player := plain(w)
		player.Sleeps, player.OnlyWhenDue, player.Audit = settings.Sleeps, settings.OnlyWhenDue, settings.Audit
		return player
	}
}

// checkExchange ticks implementations of the specimen in turn, each from what the one before it saved.
func (s Specimen) checkExchange(turns ...Implementation) error {
	whole, partial := s.Script(false), s.Script(true)
	return s.play([]way{
		{name: "one agent at a time, between implementations", script: whole, player: oneByOne(turns[0], turns...)},
		{name: "in a batch, between implementations", script: partial, player: moved((*population).RestoreInto, turns...)},
		{name: "handed from batch to batch, between implementations", script: partial, player: moved((*population).HandOver, turns...), replay: true},
	})
}

func (s Specimen) play(ways []way) error {
	var order []int
	for _, way := range ways {
		w := probe.NewWorld(way.script.Agents())
		err := survive(way.player(w), way.script)
		if err == nil && way.replay && !slices.Equal(w.Order(), order) {
			err = errors.New("the agents' calls came in another order than before")
		}
		if err != nil {
			source := s.Source()
			return fmt.Errorf("%s:\n%s%s%w", way.name, source.Trees, source.Library, err)
		}
		order = w.Order()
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

// oneByOne ticks trees of m. Given turns, it restores them into each of those in turn.
func oneByOne(m Implementation, turns ...Implementation) func(*probe.World) play.Player {
	return func(w *probe.World) play.Player {
		trees := m.Trees(w, len(w.Inputs))
		player := play.Player{World: w, Subject: trees}
		if turns != nil {
			player.Move = func(tick int) error { return trees.RestoreInto(turns[tick%len(turns)]) }
		}
		return player
	}
}

type population = play.Population[*probe.World]

func batched(m Implementation, workers int, observed bool) func(*probe.World) play.Player {
	return func(w *probe.World) play.Player {
		batch := m.Population(w, len(w.Inputs))
		batch.SetWorkers(workers)
		batch.Observe(observed)
		return play.Player{World: w, Subject: batch, Whole: workers == 1}
	}
}

// moved ticks a batch that moves into each of turns in turn.
func moved(move func(*population, Implementation) error, turns ...Implementation) func(*probe.World) play.Player {
	return func(w *probe.World) play.Player {
		batch := turns[0].Population(w, len(w.Inputs))
		return play.Player{World: w, Subject: batch, Whole: true, Move: func(tick int) error { return move(batch, turns[tick%len(turns)]) }}
	}
}

// copied ticks a batch that is copied to and fro, as for rollback. Each source
// then goes on in another world, which would show if the two shared anything.
func copied(m Implementation) func(*probe.World) play.Player {
	spare := m.NewBatch()
	return moved(func(batch *population, _ Implementation) error {
		if err := m.Copy(spare, batch.Batch); err != nil {
			return err
		}
		batch.Batch, spare = spare, batch.Batch
		return spare.Tick(probe.NewWorld(spare.Len()), spare.Len(), 2000*time.Hour)
	}, m)
}
