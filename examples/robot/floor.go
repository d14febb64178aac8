package main

import (
	"image"
	"slices"
	"strings"
	"time"
)

// layout has walls, the robot's start S and its goal G, and three things that its map does not show:
// a crate c, a door d that is shut at first, and a place p where a person stands for a while.
var layout = strings.Fields(`
	#####################
	#S.......c.....d..G.#
	#.###########..#....#
	#.....p........#....#
	#####################
`)

// floor is the simulated world.
type floor struct {
	now                     time.Duration
	doorOpens               time.Duration
	personComes, personGoes time.Duration
}

func newFloor() *floor {
	return &floor{doorOpens: 10 * time.Second, personComes: 2 * time.Second, personGoes: 5 * time.Second}
}

func find(mark byte) image.Point {
	y := slices.IndexFunc(layout, func(row string) bool { return strings.IndexByte(row, mark) >= 0 })
	return image.Pt(strings.IndexByte(layout[y], mark), y)
}

func wall(p image.Point) bool { return layout[p.Y][p.X] == '#' }

// obstacles returns the cells that are blocked now, though they are no walls.
func (f *floor) obstacles() []image.Point {
	if f.now < f.doorOpens {
		return []image.Point{find('c'), find('d')}
	}
	return []image.Point{find('c')}
}

func (f *floor) person() (at image.Point, there bool) {
	return find('p'), f.personComes <= f.now && f.now < f.personGoes
}

// distance counts the steps between two cells, as if there were no walls.
func distance(a, b image.Point) int {
	d := a.Sub(b)
	return max(d.X, -d.X) + max(d.Y, -d.Y)
}

// shortestPath returns the cells after from, up to to, and whether there is a way.
func shortestPath(from, to image.Point, blocked map[image.Point]bool) (path []image.Point, found bool) {
	next := map[image.Point]image.Point{to: to} // toward the goal
	for queue := []image.Point{to}; len(queue) > 0; queue = queue[1:] {
		for _, step := range []image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			p := queue[0].Add(step)
			if _, seen := next[p]; !seen && !wall(p) && !blocked[p] {
				next[p], queue = queue[0], append(queue, p)
			}
		}
	}
	if _, found := next[from]; !found {
		return nil, false
	}
	for from != to {
		from = next[from]
		path = append(path, from)
	}
	return path, true
}
