// Package lair has the trees on which Why is tested.
package lair

import (
	"errors"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// Dragon is a boss.
type Dragon struct {
	Name         string
	Health, Mana int
	Angry, Blind bool
	Prey         *Dragon
	Intruder     string
	Waited       time.Duration
	Mood         Mood
	Hoard        any
}

func (d *Dragon) String() string { return d.Name }

// Mood has names for its values.
type Mood int

// The moods.
const (
	Calm Mood = iota
	Furious
)

func (m Mood) String() string { return [...]string{"calm", "furious"}[m] }

var errBlind = errors.New("too dark to aim")

func (d *Dragon) aggro() bool             { return d.Angry }
func (d *Dragon) los() bool               { return true }
func (d *Dragon) nearest() (string, bool) { return d.Intruder, d.Intruder != "" }
func (d *Dragon) gold() (int, error)      { return 12, nil }
func (d *Dragon) fire()                   { d.Mana -= 20 }
func (d *Dragon) flee() bt.Status         { return bt.Running }
func (d *Dragon) chase(string) bt.Status  { return bt.Running }
func (d *Dragon) prowl() bt.Status        { return bt.Running }

func (d *Dragon) aim() (bt.Status, error) {
	if d.Blind {
		return bt.Failure, errBlind
	}
	return bt.Success, nil
}
