package apitest

import "github.com/btgen/btgen/runtime/bt"

// World is for the headers that have one. An int agent or an ID is an index of Actors.
type World struct {
	Actors []*Actor
	Calls  [][]int // the agents of each call of the batch leaf
	Err    error   // what the batch leaf returns

	OnMarch func(agents []int) // called by the batch leaf
}

// ID is a handle, as an ECS has them.
type ID struct{ Index int }

func (w *World) alarmed(i int) bool                       { return w.Actors[i].alarmed() }
func (w *World) flee(i int)                               { w.Actors[i].flee() }
func (w *World) step(i int, t bt.Task) (bt.Status, error) { return w.Actors[i].step(t) }
func (w *World) halt(i int)                               { w.Actors[i].halt() }

func isAlarmed(w *World, id ID) bool                         { return w.alarmed(id.Index) }
func runAway(w *World, id ID)                                { w.flee(id.Index) }
func takeStep(w *World, id ID, t bt.Task) (bt.Status, error) { return w.step(id.Index, t) }
func standStill(w *World, id ID)                             { w.halt(id.Index) }

func (w *World) march(agents []int, tasks []bt.Task, out []bt.Status) error {
	w.Calls = append(w.Calls, append([]int(nil), agents...))
	if w.OnMarch != nil {
		w.OnMarch(agents)
	}
	for k, i := range agents {
		out[k] = w.Actors[i].play("march", tasks[k])
	}
	return w.Err
}

// Probe is a Search for int agents.
type Probe struct{ Search }

// Start starts the work.
func (p *Probe) Start(w *World, i int) error { return p.Search.Start(w.Actors[i]) }

// Tick polls the work.
func (p *Probe) Tick(w *World, i int) (bt.Status, error) { return p.Search.Tick(w.Actors[i]) }
