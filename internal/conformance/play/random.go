package play

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
)

// Improvise returns random inputs and calls for a tree, for [Record] to complete.
// If partial, some ticks leave agents out.
func Improvise(r *rand.Rand, tree *shape.Tree, agents, ticks int, partial bool) *Script {
	leaves, signaled := tree.Root.Leaves(), tree.HasSignals()
	actors := make([]actor, agents)
	for i := range actors {
		actors[i] = actor{
			Rand: r, flags: map[string]bool{}, choices: map[string]string{}, kind: shape.Pick(r, probe.Kinds...),
			haste: shape.Pick(r, 0.1, 0.25, 0.5), whim: shape.Pick(r, 0.1, 0.2, 0.4), trouble: shape.Pick(r, 0, 0, 0.02, 0.1),
		}
		if signaled {
			actors[i].noise = shape.Pick(r, 0.05, 0.15, 0.4)
		}
	}
	script := &Script{Steps: make([]Step, ticks)}
	now := shape.Pick(r, 0, 0, -2*time.Second, 1000*time.Hour)
	for k := range script.Steps {
		now += shape.Beat * shape.Pick[time.Duration](r, 0, 1, 1, 1, 2, 4)
		step := Step{Now: now, Turns: make([]Turn, agents)}
		if partial && r.IntN(2) == 0 {
			step.Some = r.Perm(agents)[:r.IntN(agents+1)]
		}
		if r.IntN(10) == 0 {
			step.Broadcast = shape.Pick(r, probe.Signals...)
		}
		// A batch leaf's error fails all its agents, so it is scripted for all or for none.
		var broken *shape.Leaf
		if len(leaves) > 0 && r.IntN(4) == 0 {
			broken = shape.Pick(r, leaves...)
		}
		for i := range step.Turns {
			step.Turns[i] = actors[i].turn(leaves)
			if broken != nil && broken.Batch && broken.Fallible {
				step.Turns[i].Inputs[broken.Name] = "err"
			}
		}
		script.Steps[k] = step
	}
	return script
}

// actor improvises for one agent.
type actor struct {
	*rand.Rand
	haste   float64 // the chance that a task ends
	whim    float64 // that a flag changes
	trouble float64 // that a leaf goes wrong
	noise   float64 // that a signal is sent
	kind    string
	flags   map[string]bool
	choices map[string]string
	paused  bool
}

func (a *actor) chance(p float64) bool { return a.Float64() < p }

func (a *actor) turn(leaves []*shape.Leaf) Turn {
	inputs := map[string]string{"kind": a.kind}
	for _, flag := range shape.Flags {
		if a.flags[flag] = a.flags[flag] != a.chance(a.whim); a.flags[flag] {
			inputs[flag] = ""
		}
	}
	for _, choice := range shape.Choices {
		if a.chance(a.whim) {
			delete(a.choices, choice)
		}
		if _, ok := a.choices[choice]; !ok && a.chance(0.6) {
			a.choices[choice] = shape.Pick(a.Rand, shape.Values...)
		}
	}
	maps.Copy(inputs, a.choices)
	for _, leaf := range leaves {
		if input := a.input(leaf); input != "" {
			inputs[leaf.Name] = input
		}
		if a.chance(a.trouble) {
			a.upset(leaf, inputs)
		}
	}
	return Turn{Inputs: inputs, Calls: a.calls()}
}

func (a *actor) input(leaf *shape.Leaf) string {
	switch leaf.Func {
	case shape.Number, shape.Length:
		return shape.Pick(a.Rand, "", "0.25", "0.5", "0.5", "0.75", "1", "2", "0.25,0.75", "0.5,0,1")
	case shape.Level:
		return shape.Pick(a.Rand, "0.25", "0.5", "0.75")
	case shape.Letters:
		return shape.Pick(a.Rand, "", "k", "km", "mk", "mmk")
	case shape.Count:
		return shape.Pick(a.Rand, "", "1", "2", "2", "3")
	case shape.Try, shape.Work, shape.Watch, shape.Stepper, shape.Errand, shape.Counter, shape.Scout, shape.Veteran:
		if a.chance(a.haste) {
			return shape.Pick(a.Rand, "ok", "fail")
		}
	}
	return ""
}

// upset makes a leaf return an error or an odd value, or change a flag in the middle of a tick.
func (a *actor) upset(leaf *shape.Leaf, inputs map[string]string) {
	switch {
	case a.chance(0.4):
		inputs["after:"+shape.Pick(a.Rand, "", "", "halt:")+leaf.Name] = shape.Pick(a.Rand, shape.Pick(a.Rand, shape.Flags, shape.Choices)...)
	case leaf.Func == shape.Turnstile, leaf.Func == shape.Veteran:
		inputs["start:"+leaf.Name] = "fail"
	case leaf.Func == shape.Gate, leaf.Func == shape.Errand && a.chance(0.5):
		inputs["start:"+leaf.Name] = "err"
	case leaf.Fallible && !leaf.Batch && a.chance(0.7):
		inputs[leaf.Name] = "err"
	case leaf.Func == shape.Number:
		inputs[leaf.Name] = shape.Pick(a.Rand, "-1", "nan", "inf")
	case leaf.Func == shape.Length:
		inputs[leaf.Name] = shape.Pick(a.Rand, "-1", "inf")
	case leaf.Func == shape.Count:
		inputs[leaf.Name] = "-1"
	default:
		inputs[leaf.Name] = "bad"
	}
}

func (a *actor) calls() (calls []Call) {
	if a.paused && a.chance(0.5) {
		calls, a.paused = append(calls, Resume), false
	}
	for p := 0.08; a.chance(p); p = 0.3 {
		call := shape.Pick(a.Rand, Restart, Restart, Restart, Restart, Pause, Pause, Cancel, Reset)
		calls, a.paused = append(calls, call), a.paused || call == Pause
	}
	for a.chance(a.noise) {
		calls = slices.Insert(calls, a.IntN(len(calls)+1), shape.Pick(a.Rand, Ping, Pong))
	}
	return calls
}
