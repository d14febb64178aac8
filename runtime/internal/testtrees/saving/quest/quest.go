// Package quest has the trees that saving is tested on.
//
// What a leaf returns depends only on its agent, the tick and what the tree remembers, and each call is
// logged with all that it was told. So an agent that lost anything soon logs something else.
package quest

import (
	"fmt"
	"hash/crc32"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// TickLength is the game time between ticks.
const TickLength = 100 * time.Millisecond

// World counts the ticks and logs the calls. A copy goes on from the same tick.
type World struct {
	Tick int
	Log  []Call
}

// Call is one call of an act, a task or a hook.
type Call struct {
	Tick, Agent int
	What        string
}

func (w *World) log(i int, what ...any) {
	w.Log = append(w.Log, Call{w.Tick, i, fmt.Sprintln(what...)})
}

func dice(i, turn int, name string) int {
	return int(crc32.ChecksumIEEE(fmt.Append(nil, i*7919+turn*turn, name, turn)) % 100)
}

// Chance passes on about percent of the ticks.
func (w *World) Chance(i int, name string, percent int) bool { return dice(i, w.Tick, name) < percent }

// Mood passes for one of seven moods, which changes every eight ticks.
func (w *World) Mood(i, mood int) bool { return dice(i, (w.Tick+i)/8, "mood")%7 == mood }

// Roll is from 0 to 1.
func (w *World) Roll(i int, name string) float64 { return float64(dice(i, w.Tick, name)) / 100 }

// Length is under ten ticks.
func (w *World) Length(i int) time.Duration {
	return time.Duration(dice(i, w.Tick, "length")) * TickLength / 10
}

// Say only logs.
func (w *World) Say(i int, word string) { w.log(i, word) }

// Halt only logs.
func (w *World) Halt(i int) { w.log(i, "halt") }

// Step mostly runs, and at times succeeds or fails.
func (w *World) Step(i int, name string) bt.Status {
	w.log(i, name)
	if n := dice(i, w.Tick, name); n < 35 {
		return bt.StatusOf(n < 15)
	}
	return bt.Running
}

// StepAll is Step as a batch leaf.
func (w *World) StepAll(agents []int, out []bt.Status, name string) {
	for k, i := range agents {
		out[k] = w.Step(i, name)
	}
}

// Pray logs its bt.Task, and may succeed when it is asked to stop.
func (w *World) Pray(i int, t bt.Task) bt.Status {
	if w.log(i, t.Elapsed(), t.First(), t.Interrupted()); t.Interrupted() && w.Chance(i, "amen", 50) {
		return bt.Success
	}
	return w.Step(i, "pray")
}

// Travel is a task whose fields are unexported and refer to other memory.
type Travel struct {
	route []int
	seen  map[string]float64
	began time.Duration `bt:"time"`
}

// Tick adds to the fields.
func (t *Travel) Tick(w *World, i int, task bt.Task) bt.Status {
	if task.First() {
		t.began = task.Now()
	}
	if t.seen == nil {
		t.seen = map[string]float64{}
	}
	t.route = append(t.route, dice(i, w.Tick, "route")-50)
	t.seen[fmt.Sprint("inn ", w.Tick%3)] += w.Roll(i, "inn")
	w.log(i, t.route, t.seen, task.Now()-t.began)
	return w.Step(i, "travel")
}

// End logs how the run ended.
func (t *Travel) End(w *World, i int, outcome bt.Outcome) { w.log(i, "arrive", t.route, outcome) }

// Dig is a job.
type Dig struct {
	bt.Job
	depth uint8
}

// Work does one tick's digging.
func (d *Dig) Work(w *World, i int) {
	d.depth++
	w.log(i, d.depth, d.Elapsed(), d.Interrupted())
	switch w.Step(i, "dig") {
	case bt.Success:
		d.Succeed()
	case bt.Failure:
		d.Fail()
	}
}

// Alternate is a custom node that ticks its children in turn, and holds on every other tick.
type Alternate struct{ turn uint8 }

// Tick ticks the next child.
func (a *Alternate) Tick(_ *World, _ int, c bt.Children) bt.Status {
	a.turn++
	return c.Tick(int(a.turn) % c.Len())
}

// Holds reports whether the turn is odd.
func (a *Alternate) Holds() bool { return a.turn%2 == 1 }

// Camp is a state that remembers when it was entered.
type Camp struct{ pitched int }

// Enter notes the tick.
func (c *Camp) Enter(w *World, _ int) { c.pitched = w.Tick }

// Exit logs it.
func (c *Camp) Exit(w *World, i int) { w.log(i, "strike camp", c.pitched) }

// Hero is an agent that is followed by value.
type Hero struct{ ID uint64 }

// Greet only logs.
func (w *World) Greet(h *Hero, word string) { w.log(int(h.ID), word) }

// Pace is as many ticks as the hero's id.
func (w *World) Pace(h *Hero) time.Duration { return time.Duration(h.ID) * TickLength }
