// Package forager is the workload with heavy leaves: they search for neighbors, scan
// a map and step along paths, at some hundreds of instructions each.
package forager

import (
	"time"

	"github.com/btgen/btgen/bench/internal/noise"
)

const (
	digestion = time.Second
	patience  = 500 * time.Millisecond

	side       = 128 // the meadow is so many tiles wide and high, and wraps around
	cellSide   = 8   // wolves are filed in cells of so many tiles
	cells      = side / cellSide
	wolfCount  = 256
	wolfRadius = 2
	foodRadius = 3
)

type point struct{ x, y int32 }

func (p point) plus(q point) point { return point{(p.x + q.x) & (side - 1), (p.y + q.y) & (side - 1)} }

// squareTo returns the square of the shortest distance to q.
func (p point) squareTo(q point) int32 {
	dx, dy := (q.x-p.x+side/2)&(side-1)-side/2, (q.y-p.y+side/2)&(side-1)-side/2
	return dx*dx + dy*dy
}

func pointFrom(r uint64) point { return point{int32(r) & (side - 1), int32(r>>16) & (side - 1)} }

type tile struct{ mud, food uint8 }

type meadow struct {
	tiles  [side][side]tile
	wolves [cells][cells][]point

	at, goal      []point
	hunger, meals []int32
	luck          []uint64
}

func newMeadow(n int) *meadow {
	m := &meadow{
		at: make([]point, n), goal: make([]point, n),
		hunger: make([]int32, n), meals: make([]int32, n), luck: make([]uint64, n),
	}
	for k := range side * side {
		r := noise.Mix(uint64(k))
		t := &m.tiles[k/side][k%side]
		if t.mud = uint8(r & 3); r>>8&15 == 0 {
			t.food = 1 + uint8(r>>16&15)
		}
	}
	for k := range wolfCount {
		p := pointFrom(noise.Mix(uint64(k) << 20))
		cell := &m.wolves[p.y/cellSide][p.x/cellSide]
		*cell = append(*cell, p)
	}
	for i := range n {
		m.luck[i] = noise.Mix(uint64(i) << 40)
		m.at[i] = pointFrom(m.luck[i])
	}
	return m
}

func (m *meadow) Stir(tick int) {
	for i, r := range noise.Events(tick, len(m.at)) {
		m.hunger[i] += int32(r & 15)
	}
}

func (m *meadow) Checksum() (h uint64) {
	for i, at := range m.at {
		h = noise.Fold(h, at.x, at.y, m.goal[i].x, m.goal[i].y, m.hunger[i], m.meals[i])
	}
	return h
}
