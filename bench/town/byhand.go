package town

import (
	"container/heap"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

type stage uint8

const (
	starting stage = iota
	walking
	resting
)

// Polling is town.bt as the usual state machine, which visits everyone on every tick.
type Polling struct {
	stages []stage
	until  []time.Duration
}

// NewPolling returns the machine for n citizens.
func NewPolling(n int) *Polling { return &Polling{make([]stage, n), make([]time.Duration, n)} }

// Tick ticks every citizen.
func (m *Polling) Tick(t *Town, now time.Duration) {
	for i, stage := range m.stages {
		if stage != resting || now >= m.until[i] || t.Scared(i) {
			m.advance(t, i, now)
		}
	}
}

// TickLooking is Tick with the costly condition, which it asks once of each citizen.
func (m *Polling) TickLooking(t *Town, now time.Duration) {
	for i, stage := range m.stages {
		if t.Looks(i) || stage != resting || now >= m.until[i] {
			m.advance(t, i, now)
		}
	}
}

func (m *Polling) advance(t *Town, i int, now time.Duration) {
	switch {
	case t.Scared(i):
		t.Hide(i)
		m.stages[i] = starting
	case m.stages[i] == resting:
		if now >= m.until[i] {
			m.stages[i] = starting
		}
	default:
		if m.stages[i] == starting {
			t.PickErrand(i)
			m.stages[i] = walking
		}
		if t.Walk(i) == bt.Success {
			m.stages[i], m.until[i] = resting, now+t.Rest(i)
		}
	}
}

// Scheduled is the same machine as an expert would drive it: a list of who is awake, and a heap of alarms.
type Scheduled struct {
	Polling
	awake   []int32
	isAwake []bool
	alarms  alarms
}

// NewScheduled returns the machine for n citizens.
func NewScheduled(n int) *Scheduled {
	m := &Scheduled{Polling: *NewPolling(n), isAwake: make([]bool, n)}
	for i := range n {
		m.Wake(i)
	}
	return m
}

// Wake has the next tick visit citizen i.
func (m *Scheduled) Wake(i int) {
	if !m.isAwake[i] {
		m.isAwake[i], m.awake = true, append(m.awake, int32(i))
	}
}

// Tick ticks the citizens that are awake or due.
func (m *Scheduled) Tick(t *Town, now time.Duration) {
	for len(m.alarms) > 0 && m.alarms[0].at <= now {
		m.Wake(int(m.alarms[0].who))
		last := len(m.alarms) - 1
		m.alarms[0], m.alarms = m.alarms[last], m.alarms[:last]
		heap.Fix(&m.alarms, 0)
	}
	still := m.awake[:0]
	for _, i := range m.awake {
		was := m.stages[i]
		m.advance(t, int(i), now)
		if m.stages[i] != resting {
			still = append(still, i)
			continue
		}
		m.isAwake[i] = false
		if was != resting {
			m.alarms = append(m.alarms, alarm{m.until[i], i})
			heap.Fix(&m.alarms, len(m.alarms)-1)
		}
	}
	m.awake = still
}

type alarm struct {
	at  time.Duration
	who int32
}

// alarms is changed by heap.Fix alone, since Push and Pop would allocate.
type alarms []alarm

func (a alarms) Len() int           { return len(a) }
func (a alarms) Less(i, j int) bool { return a[i].at < a[j].at }
func (a alarms) Swap(i, j int)      { a[i], a[j] = a[j], a[i] }
func (a *alarms) Push(x any)        { *a = append(*a, x.(alarm)) }

func (a *alarms) Pop() (last any) {
	last, *a = (*a)[len(*a)-1], (*a)[:len(*a)-1]
	return last
}
