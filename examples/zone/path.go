package main

import (
	"context"
	"errors"
	"slices"

	"github.com/btgen/btgen/examples/zone/ailib"
	"github.com/btgen/btgen/runtime/bt"
)

// A Map has a string for each row, with '#' for a wall. It never changes, so any goroutine may read it.
type Map []string

func (m Map) open(t ailib.Tile) bool {
	return t.Y >= 0 && t.Y < len(m) && t.X >= 0 && t.X < len(m[t.Y]) && m[t.Y][t.X] != '#'
}

var errNoRoute = errors.New("there is no route")

// route searches breadth first, and returns the tiles after from.
func (m Map) route(ctx context.Context, from, to ailib.Tile) ([]ailib.Tile, error) {
	before := map[ailib.Tile]ailib.Tile{from: from}
	for queue := []ailib.Tile{from}; len(queue) > 0; queue = queue[1:] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		at := queue[0]
		if at == to {
			var route []ailib.Tile
			for ; at != from; at = before[at] {
				route = append(route, at)
			}
			slices.Reverse(route)
			return route, nil
		}
		for _, way := range []ailib.Tile{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
			next := ailib.Tile{X: at.X + way.X, Y: at.Y + way.Y}
			if _, seen := before[next]; !seen && m.open(next) {
				before[next] = at
				queue = append(queue, next)
			}
		}
	}
	return nil, errNoRoute
}

// FindPath searches for a Route without holding up the tick.
type FindPath struct {
	bt.Work[[]ailib.Tile]
	To    ailib.Tile
	Route []ailib.Tile
}

// Start begins the search.
func (f *FindPath) Start(z *Zone, u *Unit) {
	m, from, to := z.Map, u.At, f.To // copies: the goroutine must not touch z, u or f
	f.Go(func(ctx context.Context) ([]ailib.Tile, error) { return m.route(ctx, from, to) }, nil)
}

// Tick takes the route once it is there.
func (f *FindPath) Tick(_ *Zone, _ *Unit, t bt.Task) (status bt.Status, err error) {
	if t.First() {
		return bt.Running, nil // whether a short search is done yet is a matter of luck
	}
	f.Route, status, err = f.Poll()
	return status, err
}
