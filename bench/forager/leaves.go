package forager

import (
	"math"

	"github.com/btgen/btgen/runtime/bt"
)

var directions = [...]point{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}

// nearestWolf searches the nine cells around p.
func (m *meadow) nearestWolf(p point) (wolf point, square int32) {
	square = math.MaxInt32
	for dy := int32(-1); dy <= 1; dy++ {
		for dx := int32(-1); dx <= 1; dx++ {
			for _, w := range m.wolves[(p.y/cellSide+dy)&(cells-1)][(p.x/cellSide+dx)&(cells-1)] {
				if d := p.squareTo(w); d < square {
					wolf, square = w, d
				}
			}
		}
	}
	return wolf, square
}

// step moves to the least muddy tile on the way to the target or, with a negative pull, away from it.
func (m *meadow) step(i int, target point, pull int32) {
	from, least := m.at[i], int32(math.MaxInt32)
	for _, d := range directions {
		p := from.plus(d)
		if cost := pull*p.squareTo(target) + int32(m.tiles[p.y][p.x].mud); cost < least {
			m.at[i], least = p, cost
		}
	}
}

func (m *meadow) hungry(i int) bool { return m.hunger[i] > 4 }

func (m *meadow) threatened(i int) bool {
	_, square := m.nearestWolf(m.at[i])
	return square <= wolfRadius*wolfRadius
}

func (m *meadow) flee(i int) bt.Status {
	wolf, _ := m.nearestWolf(m.at[i])
	m.step(i, wolf, -1)
	return bt.Running
}

// findFood makes the richest tile in sight the goal.
func (m *meadow) findFood(i int) bool {
	var most uint8
	for dy := int32(-foodRadius); dy <= foodRadius; dy++ {
		for dx := int32(-foodRadius); dx <= foodRadius; dx++ {
			p := m.at[i].plus(point{dx, dy})
			if food := m.tiles[p.y][p.x].food; food > most {
				m.goal[i], most = p, food
			}
		}
	}
	return most > 0
}

func (m *meadow) walk(i int) bt.Status {
	if m.at[i] == m.goal[i] {
		return bt.Success
	}
	m.step(i, m.goal[i], 2)
	return bt.Running
}

func (m *meadow) eat(i int) {
	at := m.at[i]
	m.hunger[i] = max(0, m.hunger[i]-int32(m.tiles[at.y][at.x].food))
	m.meals[i]++
}

func (m *meadow) wander(i int) bt.Status {
	m.luck[i] = m.luck[i]*6364136223846793005 + 1
	m.step(i, m.at[i].plus(directions[m.luck[i]>>61]), 2)
	return bt.Running
}
