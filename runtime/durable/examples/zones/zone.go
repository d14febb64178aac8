package main

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"time"

	"github.com/btgen/btgen/examples/ecosystem/wild"
)

// A Plan decides a run. The zones form a ring, with zone 0 to the east of the last.
type Plan struct {
	Zones     int
	Animals   int // in each zone, at the start
	Stretches int
	Steps     int // in each stretch
	Seed      uint64
}

// mostZones keeps a stretch well within the 2,000 activities that Temporal lets a workflow have pending.
const mostZones = 1000

func (p Plan) check() error {
	switch {
	case p.Zones < 1 || p.Zones > mostZones:
		return fmt.Errorf("-zones must be from 1 to %d", mostZones)
	case p.Animals < 1 || p.Animals > 100_000_000:
		return errors.New("-animals must be from 1 to 100000000")
	case p.Stretches < 1 || p.Steps < 1:
		return errors.New("-stretches and -steps must be at least 1")
	}
	return nil
}

// beyond returns the zone on the other side of a border of zone k, and which of its borders that is.
func (p Plan) beyond(k int, border wild.Border) (int, wild.Border) {
	if border == wild.West {
		return (k + p.Zones - 1) % p.Zones, wild.East
	}
	return (k + 1) % p.Zones, wild.West
}

// A zone is a fenced world and the trees of its animals. Gob saves both.
type zone struct {
	World *wild.World
	Minds *wild.AnimalBatch
}

// migrants are those who cross each of a zone's borders.
type migrants = [2][]wild.Migrant

func newZone(p Plan, k int) zone {
	seeds := wild.Rand(p.Seed*mostZones + uint64(k))
	z := zone{wild.NewWorld(p.Animals, seeds.Next()), new(wild.AnimalBatch)}
	z.World.Fenced = true
	return z
}

func (z zone) arrive(in migrants) error {
	return errors.Join(z.World.Arrive(z.Minds, wild.West, in[wild.West]), z.World.Arrive(z.Minds, wild.East, in[wild.East]))
}

// advance runs the steps of one stretch, with a call of stepped after each. It returns
// the animals that then stand at the borders, and the time that the steps took.
func (z zone) advance(ctx context.Context, steps int, stepped func()) (out migrants, ticking time.Duration, err error) {
	for range steps {
		began := time.Now()
		if err := errors.Join(ctx.Err(), z.World.Step(z.Minds)); err != nil {
			return out, 0, err
		}
		ticking += time.Since(began)
		stepped()
	}
	for border := range out {
		if out[border], err = z.World.Depart(z.Minds, wild.Border(border)); err != nil {
			return out, 0, err
		}
	}
	return out, ticking, nil
}

// Totals describe the end of a run, or one zone at that time.
type Totals struct {
	Animals, Births, Deaths, Crossings int
	// Checksum covers the grass, the animals and the state of their trees.
	Checksum uint64
}

func (t *Totals) add(other Totals) {
	const prime = 1099511628211
	*t = Totals{t.Animals + other.Animals, t.Births + other.Births, t.Deaths + other.Deaths,
		t.Crossings + other.Crossings, t.Checksum*prime + other.Checksum}
}

func (z zone) totals() (Totals, error) {
	sum, err := z.World.Checksum()
	if err != nil {
		return Totals{}, err
	}
	minds, err := z.Minds.MarshalBinary()
	h := fnv.New64a()
	h.Write(minds)
	return Totals{Animals: z.World.Len(), Births: z.World.Births, Deaths: z.World.Deaths, Checksum: sum ^ h.Sum64()}, err
}

// An Ending is the result of a run.
type Ending struct {
	Totals
	Ticking time.Duration // what the steps of all zones took together
}

// runHere needs no server and no store: it keeps every zone in memory.
func runHere(ctx context.Context, p Plan) (end Ending, err error) {
	zones, left := make([]zone, p.Zones), make([]migrants, p.Zones)
	for k := range zones {
		zones[k] = newZone(p, k)
	}
	for range p.Stretches {
		for k, z := range zones {
			var ticking time.Duration
			if left[k], ticking, err = z.advance(ctx, p.Steps, func() {}); err != nil {
				return end, err
			}
			end.Ticking += ticking
			end.Crossings += len(left[k][wild.West]) + len(left[k][wild.East])
		}
		for k, z := range zones {
			var in migrants
			for border := range in {
				neighbor, itsBorder := p.beyond(k, wild.Border(border))
				in[border] = left[neighbor][itsBorder]
			}
			if err := z.arrive(in); err != nil {
				return end, err
			}
		}
	}
	for _, z := range zones {
		totals, err := z.totals()
		if err != nil {
			return end, err
		}
		end.add(totals)
	}
	return end, nil
}
