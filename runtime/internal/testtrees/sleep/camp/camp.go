// Package camp has the trees on which signals and sleep are tested.
package camp

import (
	"context"
	"errors"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// The signals.
const (
	Hit   bt.Signal = "hit"
	Alarm bt.Signal = "alarm"
	Next  bt.Signal = "next"
)

// Camp is the world. Each leaf writes only to its own agent.
type Camp struct {
	People []*Person
	Meddle func(i int)   // what act(meddle) does
	Found  chan struct{} // ends a Dig
	Silent bool          // nothing is logged, so that nothing is allocated
}

// Person is what the camp knows of an agent.
type Person struct {
	Hurt  bool
	Blind bool
	Foe   string
	Nap   time.Duration
	Log   []string
	Pick  bt.Behavior[*Camp, int]
}

func (c *Camp) say(i int, word string) {
	if p := c.People[i]; !c.Silent {
		p.Log = append(p.Log, word)
	}
}

func (c *Camp) hurt(i int) bool {
	c.say(i, "hurt?")
	return c.People[i].Hurt
}

func (c *Camp) pick(i int) bt.Behavior[*Camp, int] { return c.People[i].Pick }

func (c *Camp) target(i int) (string, bool) { return c.People[i].Foe, c.People[i].Foe != "" }

var errBlind = errors.New("blind")

func (c *Camp) sees(i int) (bool, error) {
	if c.People[i].Blind {
		return false, errBlind
	}
	return false, nil
}

func (c *Camp) work(i int, word string) bt.Status {
	c.say(i, word)
	return bt.Running
}

func (c *Camp) nap(i int) time.Duration { return c.People[i].Nap }
func (c *Camp) meddle(i int)            { c.Meddle(i) }
func (c *Camp) answer(p *Person)        { p.Log = append(p.Log, "here") }

// Doze is a custom node that stirs once, after For. With no For it makes no promise to sleep.
type Doze struct {
	For     time.Duration
	stirred bool
}

// Tick ticks the child.
func (d *Doze) Tick(camp *Camp, i int, c bt.Children) bt.Status {
	if !d.stirred && c.Elapsed() >= d.For {
		camp.say(i, "stir")
		d.stirred = true
	}
	switch {
	case !d.stirred:
		c.Sleep(c.Now() - c.Elapsed() + d.For)
	case d.For > 0:
		c.Sleep(c.Now() + time.Hour)
	}
	return c.Tick(0)
}

// Haul is a job.
type Haul struct{ bt.Job }

// Dig is blocking work that waits for Camp.Found.
type Dig struct{ bt.Work[int] }

// Start begins the work.
func (d *Dig) Start(c *Camp, _ int) {
	found := c.Found
	d.Go(func(ctx context.Context) (int, error) {
		select {
		case <-found:
		case <-ctx.Done():
		}
		return 0, nil
	}, nil)
}

// Tick polls it.
func (d *Dig) Tick(c *Camp, i int) (bt.Status, error) {
	c.say(i, "poll")
	_, status, err := d.Poll()
	return status, err
}
