// Package lab has loadable trees that use as much of Go as a tree can.
package lab

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen . ../tools/v2

// Lab is the world. Its log shows all that the trees did.
type Lab struct {
	log     []string
	sum     float64
	numbers []int
	grid    [3]int
	names   map[string]int
	flags   uint16
	thing   any
	shape   shape
	twice   func(int) int
	limit   float64
	failure error
	brain   bt.Behavior[*Lab, *Robot]
}

// Robot is the agent.
type Robot struct {
	id     int
	at     point
	sort   Sort
	friend *Robot
}

type (
	point       struct{ x, y int }
	shape       interface{ area() int }
	pair[T any] struct{ a, b T }
	flag        bool
	wrapped     struct{ bt.Behavior[*Lab, *Robot] }
	route       []point
)

func (p point) area() int    { return p.x * p.y }
func (p *point) grow(by int) { p.x += by }
func (p pair[T]) second() T  { return p.b }

const (
	seven    int     = 7
	tenth            = 0.1
	third            = 1.0 / 3
	huge             = math.MaxUint64
	letter           = 'a'
	exact    float64 = 0.1
	greeting         = "hello"
	pause            = 2 * time.Second
)

var (
	counter int
	delay   time.Duration
	corners [2]point
	errJam  = errors.New("jammed")
)

// Note logs values with their types.
func (l *Lab) Note(r *Robot, values ...any) {
	line := fmt.Sprint(r.id, ":")
	for _, v := range values {
		line += fmt.Sprintf(" %T(%v)", v, v)
	}
	l.log = append(l.log, line)
}

func (r *Robot) String() string { return fmt.Sprint("robot ", r.id) }

// Wear is a method of the agent for the library.
func (r *Robot) Wear(parts ...int) int { return r.id + len(parts) }

// Tag is a method for the library that has the name of something else in this package.
func (r *Robot) Tag() string { return "robot" }

// Tag is a type.
type Tag string

func (l *Lab) check() error                 { return l.failure }
func (l *Lab) bump(*Robot)                  { counter++ }
func (l *Lab) sortOf(r *Robot) Sort         { return r.sort }
func (l *Lab) close(r *Robot)               { l.Note(r, "closed") }
func (l *Lab) flagged(r *Robot, f flag)     { l.Note(r, f) }
func (l *Lab) masked(r *Robot, mask uint16) { l.Note(r, mask) }
func (l *Lab) errand(r *Robot) walk         { return walk{stops: route{r.at}} }
func (l *Lab) spoil(r *Robot, list []int)   { list[0]++; l.Note(r, list) }

func (l *Lab) mind(r *Robot) (bt.Behavior[*Lab, *Robot], error) {
	if r.id == 1 {
		return nil, errJam
	}
	return HelperBehavior(), nil
}

func adder(n int) func(int) int          { return func(k int) int { return n + k } }
func apply(f func() int) int             { return f() }
func first[T any](a, _ T) T              { return a }
func zero[T any]() (nothing T)           { return nothing }
func sum(l *Lab, r *Robot, n ...int) int { return len(l.numbers) + r.id + len(n) }

// walk changes its own slice.
type walk struct{ stops route }

func (w *walk) Tick(l *Lab, r *Robot) bt.Status {
	if len(w.stops) > 0 {
		w.stops[0].x++
	}
	l.Note(r, w.stops)
	return bt.Success
}

func (l *Lab) near(r *Robot, p point, within float64, name string) bool {
	return float64(p.x-r.at.x+len(name)) < within
}

func (l *Lab) aim(r *Robot, a, b point, c [3]int, d time.Duration, e string) (point, bool) {
	return point{a.x + b.x + c[1] + r.id, int(d.Seconds()) + len(e)}, true
}

func (l *Lab) push(r *Robot, t bt.Task, p point, force float32) (bt.Status, error) {
	l.sum += float64(p.x+p.y+r.id) * float64(force)
	return bt.StatusOf(t.First()), nil
}

func (l *Lab) below(robots []*Robot, out []bool, limit float64, heights []int) {
	for k := range robots {
		out[k] = float64(heights[k]) < limit
	}
}

func (l *Lab) rate(robots []*Robot, out []float32, factor float32) error {
	for k, r := range robots {
		out[k] = float32(r.id) * factor
	}
	return nil
}

func (l *Lab) haul(robots []*Robot, _ []bt.Task, loads []point) bt.Status {
	for k, r := range robots {
		l.sum += float64(r.id * loads[k].x)
	}
	return bt.Success
}

func (l *Lab) count(r *Robot, values ...any) { l.Note(r, len(values)) }

func odd(_ *Lab, r *Robot) bool            { return r.id%2 == 1 }
func most[T cmp.Ordered](a T, rest ...T) T { return max(a, slices.Max(rest)) }

func tidy(*Robot)                          {}
func meet(r *Robot, others ...*Robot)      { r.at.x = 10*r.at.x + len(others) }
func crowd(_ *Robot, others ...*Robot) int { return len(others) }
func (r *Robot) move(x, y int)             { r.at.y += 10*x + y }
func (r *Robot) follow(others ...*Robot)   { r.id += len(others) }
