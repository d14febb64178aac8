package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/btgen/btgen/examples/zone/ailib"
	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// A Zone is a map and all who are on it.
type Zone struct {
	Map   Map
	Units []*Unit

	minds map[string]*mind // by the name of their tree
	now   time.Duration
	dice  *rand.Rand
	log   io.Writer
}

// An ID is an index of Zone.Units. Variables hold these, since a pointer cannot be saved.
type ID int

// A Unit is a player or a creature. Times are in seconds.
type Unit struct {
	Name string
	Tree string // or "" for a player
	Hero bool   // it is on the players' side

	Life, Sight, Damage int
	Stride, Swing, Rise float64
	Route               []ailib.Tile
	Owner               ID
	Spell               struct {
		Name         string
		Effect, Cost int
		Time, Rest   float64
	}
	Taunts struct{ Pause, Boast, Threat, Grunt float64 }

	At, Alarm    ailib.Tile // Alarm is where the last call for help came from
	Health, Mana int
	Stun         time.Duration
}

// A mind is the batch of one tree, with the units that follow it.
type mind struct {
	batch interface {
		Tick(z *Zone, units []*Unit, now time.Duration) error
		TickSome(z *Zone, units []*Unit, positions []int, now time.Duration) error
		Cancel(z *Zone, position int)
		Restart(z *Zone, position int)
		Len() int
		Find(u *Unit) (position int, found bool)
		Signal(position int, s bt.Signal)
		Awake() int
		SetAudit(on bool)
	}
	units []*Unit
}

// load makes a zone from JSON.
func load(data []byte, log io.Writer) (*Zone, error) {
	z := &Zone{dice: rand.New(rand.NewPCG(1, 2)), log: log, minds: map[string]*mind{
		"Melee": {batch: new(MeleeBatch)}, "Caster": {batch: new(CasterBatch)}, "Healer": {batch: new(HealerBatch)},
		"Boss": {batch: new(BossBatch)}, "Guard": {batch: new(GuardBatch)}, "Pet": {batch: new(PetBatch)},
	}}
	if err := json.Unmarshal(data, z); err != nil {
		return nil, err
	}
	for _, u := range z.Units {
		u.Health = u.Life
		if m := z.minds[u.Tree]; m != nil {
			m.units = append(m.units, u)
		} else if u.Tree != "" {
			return nil, fmt.Errorf("%s: there is no tree %q", u.Name, u.Tree)
		}
	}
	return z, nil
}

// tick lets a step of time pass.
func (z *Zone) tick() (err error) {
	z.now += step
	for _, m := range z.minds {
		if m.batch.Len() < len(m.units) { // a batch must know a unit before another can signal it
			err = errors.Join(err, m.batch.TickSome(z, m.units, nil, z.now))
		}
	}
	for _, u := range z.Units {
		if u.Stun > 0 && u.Stun <= step {
			z.signal(u, ailib.Recovered)
		}
		u.Stun = max(0, u.Stun-step)
	}
	for _, tree := range slices.Sorted(maps.Keys(z.minds)) {
		m := z.minds[tree]
		err = errors.Join(err, m.batch.Tick(z, m.units, z.now))
	}
	return err
}

// signal tells a unit's tree that something has happened. A player has none.
func (z *Zone) signal(u *Unit, s bt.Signal) {
	if m := z.minds[u.Tree]; m != nil {
		if i, found := m.batch.Find(u); found {
			m.batch.Signal(i, s)
		}
	}
}

// refill brings everyone back to life.
func (z *Zone) refill() {
	for _, u := range z.Units {
		u.Health = u.Life
	}
	for _, m := range z.minds {
		for i := range m.batch.Len() {
			m.batch.Restart(z, i)
		}
	}
}

// close ends any search that is under way.
func (z *Zone) close() {
	for _, m := range z.minds {
		for i := range m.batch.Len() {
			m.batch.Cancel(z, i)
		}
	}
}

func (z *Zone) report(u *Unit, format string, args ...any) {
	fmt.Fprintf(z.log, "%4.1f %s %s\n", z.now.Seconds(), u.Name, fmt.Sprintf(format, args...))
}
