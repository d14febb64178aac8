package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"

	"github.com/btgen/btgen/examples/ecosystem/wild"
)

// A Stretch is the work of one activity: some steps of one zone.
//
// It reads only the blobs of the stretch before, which never change, and writes only its own. So
// a second attempt, even beside the first, writes the same again, and loses and doubles nobody.
type Stretch struct {
	Plan
	Run          string // with Number and Zone, it makes the names of the blobs
	Number, Zone int
}

// blobs are the names of what a stretch leaves: its zone, and those who left that at each border.
type blobs struct {
	zone string
	left [2]string
}

func (s Stretch) blobs(number, zone int) blobs {
	name := fmt.Sprintf("%s/stretch%d-zone%d", s.Run, number, zone)
	return blobs{name, [2]string{wild.West: name + "-west", wild.East: name + "-east"}}
}

// Advanced is the result of a stretch.
type Advanced struct {
	Crossings int
	Ticking   time.Duration
}

type activities struct{ store store }

// Advance runs a stretch.
func (a *activities) Advance(ctx context.Context, s Stretch) (Advanced, error) {
	z, err := a.load(ctx, s)
	if err != nil {
		return Advanced{}, err
	}
	out, ticking, err := z.advance(ctx, s.Steps, func() { activity.RecordHeartbeat(ctx) })
	if err != nil {
		return Advanced{}, err
	}
	to := s.blobs(s.Number, s.Zone)
	return Advanced{len(out[wild.West]) + len(out[wild.East]), ticking}, errors.Join(
		put(ctx, a.store, to.zone, z),
		put(ctx, a.store, to.left[wild.West], out[wild.West]),
		put(ctx, a.store, to.left[wild.East], out[wild.East]))
}

// Count takes the place of a stretch after the last.
func (a *activities) Count(ctx context.Context, s Stretch) (Totals, error) {
	z, err := a.load(ctx, s)
	if err != nil {
		return Totals{}, err
	}
	return z.totals()
}

// load returns a zone at the start of a stretch, with its newcomers.
func (a *activities) load(ctx context.Context, s Stretch) (zone, error) {
	if s.Number == 0 {
		return newZone(s.Plan, s.Zone), nil
	}
	// Every zone has finished the stretch before, so nobody needs what that one read.
	if old := s.blobs(s.Number-2, s.Zone); s.Number >= 2 {
		if err := a.store.remove(ctx, old.zone, old.left[wild.West], old.left[wild.East]); err != nil {
			return zone{}, err
		}
	}
	z, err := get[zone](ctx, a.store, s.blobs(s.Number-1, s.Zone).zone)
	if err != nil {
		return z, err
	}
	var in migrants
	for border := range in {
		neighbor, itsBorder := s.beyond(s.Zone, wild.Border(border))
		if in[border], err = get[[]wild.Migrant](ctx, a.store, s.blobs(s.Number-1, neighbor).left[itsBorder]); err != nil {
			return z, err
		}
	}
	return z, z.arrive(in)
}
