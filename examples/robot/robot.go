package main

import (
	"errors"
	"image"
	"log/slog"
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

const (
	stepTime  = 300 * time.Millisecond // to drive from one cell to the next
	spinTime  = time.Second
	scanRange = 5 // in cells
	safeRange = 3 // from a person
)

// robot has the leaves. On a real one they would call the planner, the controller and the drivers.
type robot struct {
	floor *floor
	log   *slog.Logger

	at, goal image.Point
	trail    []image.Point        // where it has been
	path     []image.Point        // where it means to go
	marks    map[image.Point]bool // the obstacles that it has seen, which may be gone by now

	driving      bool
	arrives      time.Duration // at the next cell
	scannerFails time.Duration // 0 for never
}

func newRobot(f *floor, log *slog.Logger) *robot {
	return &robot{floor: f, log: log, at: find('S'), goal: find('G'), marks: map[image.Point]bool{}}
}

var errScanner = errors.New("the scanner does not answer")

func (r *robot) personNear() (bool, error) {
	if r.scannerFails > 0 && r.floor.now >= r.scannerFails {
		return false, errScanner
	}
	person, there := r.floor.person()
	return there && distance(r.at, person) <= safeRange, nil
}

// scan marks the obstacles in range. Like a costmap, it never takes a mark away.
func (r *robot) scan() {
	for _, p := range r.floor.obstacles() {
		if distance(r.at, p) <= scanRange {
			r.marks[p] = true
		}
	}
}

func (r *robot) forgetObstacles() {
	clear(r.marks)
	r.scan()
}

func (r *robot) plan() bool {
	path, found := shortestPath(r.at, r.goal, r.marks)
	if found && !slices.Equal(path, r.path) {
		r.log.Info("new path", "from", r.at, "steps", len(path))
	}
	r.path = path
	return found
}

// follow drives along the path, which plan may replace at any time.
func (r *robot) follow() bt.Status {
	if len(r.path) > 0 && !r.marks[r.path[0]] {
		if r.drive() {
			r.trail, r.at, r.path = append(r.trail, r.at), r.path[0], r.path[1:]
		}
		return bt.Running
	}
	r.brake()
	return bt.StatusOf(r.at == r.goal)
}

// drive reports whether the robot has got to the next cell.
func (r *robot) drive() bool {
	arrived := r.driving && r.floor.now >= r.arrives
	if arrived || !r.driving {
		r.driving, r.arrives = true, r.floor.now+stepTime
	}
	return arrived
}

func (r *robot) brake() { r.driving = false }

// spin turns on the spot, to look around.
func (r *robot) spin(t bt.Task) bt.Status {
	if r.driving = t.Elapsed() < spinTime; r.driving {
		return bt.Running
	}
	r.forgetObstacles()
	return bt.Success
}

// backUp goes back by one cell.
func (r *robot) backUp() bt.Status {
	last := len(r.trail) - 1
	if last < 0 {
		return bt.Failure
	}
	if !r.drive() {
		return bt.Running
	}
	r.at, r.trail = r.trail[last], r.trail[:last]
	r.brake()
	return bt.Success
}
