package camp

import (
	"strings"
	"testing"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// changeTo ends the run of the Chooser's tree, so that the next tick starts another.
func (r *rig) changeTo(next behavior) {
	r.camp.People[0].Pick = next
	r.Signal(0, Next)
	r.warm(0)
}

func TestACustomNodeHandsOnTheSignalsThatNoTreeHasTaken(t *testing.T) {
	other := load(t, "Sentry", "Sentry", "Other").Behavior()
	busy := load(t, "Sentry", "Sentry", "Busy", "WaitUntil", "Wait(1h), WaitUntil").Behavior()
	for name, c := range map[string]struct {
		first behavior
		want  string
	}{
		"the first tree does not name it": {ToilerBehavior(), "heard"},
		"it is still pending there":       {busy, "heard"},
		"it was taken there":              {other, ""},
		"it was taken further in":         {WrapperBehavior(), ""},
		"there was no tree":               {nil, "heard"},
	} {
		for way, move := range map[string]bool{"": false, ", and saved": true} {
			t.Run(name+way, func(t *testing.T) {
				everyWay(t, "Chooser", 1, func(r *rig) {
					r.camp.People[0].Pick = c.first
					r.warm(0)
					r.Signal(0, Alarm)
					r.warm(0)
					if move {
						r = r.movedTo(r.maker, bt.RestoreOptions{Behaviors: []bt.AnyBehavior{ToilerBehavior(), WrapperBehavior(), other, busy}})
					}
					if r.camp.People[0].Pick = LookoutBehavior(); c.first != nil { // which passes it on in turn
						r.changeTo(LookoutBehavior())
					}
					r.warm(0)
					r.changeTo(SentryBehavior())
					r.tick(0, c.want)

					r.changeTo(SentryBehavior())
					r.tick(0)
					r.changeTo(other)
					r.tick(0)
				})
			})
		}
	}
}

func TestAnEditNeitherLosesNorRepeatsTheSignalsOfAPluggedTree(t *testing.T) {
	// The host names the signal too, and never takes it.
	host := func(holder string) program {
		return load(t, "Host", "Socket(Tool), Idle", holder+", Sequence => { Idle, WaitUntil(signal: Alarm) }")
	}
	reload := func(options ...dyn.ReloadOption) func(*rig, program) *rig {
		return func(r *rig, next program) *rig {
			check(r.T, r.batch.(*dyn.Batch[*Camp]).Reload(next, r.camp, options...))
			return r
		}
	}
	restore := func(r *rig, next program) *rig {
		return r.movedTo(loaded(next), bt.RestoreOptions{Migrate: true, Behaviors: []bt.AnyBehavior{SentryBehavior()}})
	}
	for way, edit := range map[string]func(*rig, program) *rig{"reload": reload(), "migrate": reload(dyn.Migrate), "restore": restore} {
		for _, holder := range []string{"Socket(Tool)", "Custom(SentryBehavior())"} {
			for _, edited := range []string{holder, "Timeout(1h) => { " + holder + " }"} {
				for before, want := range map[string]string{"signal": "heard", "tick signal": "heard", "tick restart signal": "heard", "signal tick": ""} {
					t.Run(way+" to "+edited+" after "+before, func(t *testing.T) {
						r := newRig(t, loaded(host(holder)), true, 1)
						r.Plug(0, "Tool", SentryBehavior())
						for step := range strings.FieldsSeq(before) {
							map[string]func(){"signal": func() { r.Signal(0, Alarm) }, "tick": func() { r.warm(0) }, "restart": func() { r.Restart(r.camp, 0) }}[step]()
						}
						r = edit(r, host(edited))
						r.Restart(r.camp, 0)
						r.tick(1, strings.TrimSpace("hurt? "+want))
					})
				}
			}
		}
	}
}
