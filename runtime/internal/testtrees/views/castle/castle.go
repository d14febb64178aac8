// Package castle has the trees that traces, counts and their views are tested on.
package castle

import (
	"cmp"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// World is a soldier for each agent.
type World []Soldier

// Soldier is what one agent's leaves return. A task whose status is unset runs.
type Soldier struct {
	Hurt, Alarmed            bool
	Flee, Aim, Shoot, Patrol bt.Status
	Mana                     int
	Jam                      error // of aim
}

func (w World) hurt(i int) bool        { return w[i].Hurt }
func (w World) alarmed(i int) bool     { return w[i].Alarmed }
func (w World) mana(i int) int         { return w[i].Mana }
func (w World) shout(int)              {}
func (w World) flee(i int) bt.Status   { return cmp.Or(w[i].Flee, bt.Running) }
func (w World) shoot(i int) bt.Status  { return cmp.Or(w[i].Shoot, bt.Running) }
func (w World) patrol(i int) bt.Status { return cmp.Or(w[i].Patrol, bt.Running) }

func (w World) aim(i int) (bt.Status, error) { return cmp.Or(w[i].Aim, bt.Running), w[i].Jam }

// The signals that wake a sentry.
const (
	Hit   bt.Signal = "hit"
	Alarm bt.Signal = "alarm"
)

// Twice is a custom node that runs its child twice, and holds during the second run.
type Twice struct{ second bool }

// Tick ticks the child.
func (t *Twice) Tick(_ *World, _ int, c bt.Children) bt.Status {
	status := c.Tick(0)
	if status == bt.Running || t.second {
		return status
	}
	t.second = true
	return bt.Running
}

// Holds reports whether the first run is over.
func (t *Twice) Holds() bool { return t.second }

// Dog is an agent that is followed by value.
type Dog struct {
	Name  string
	Tired bool
}

func (d *Dog) String() string { return d.Name }
func (d *Dog) tired() bool    { return d.Tired }
