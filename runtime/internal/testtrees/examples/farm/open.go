package farm

import (
	"context"
	"fmt"

	"github.com/btgen/btgen/runtime/bt"
)

// Road is a world of carts.
type Road struct{ X []int }

func (*Road) unload(i int) { fmt.Println("cart", i, "unloads") }

// Drive is a job: it has no Tick.
type Drive struct {
	bt.Job
	To int
}

// Rider is an agent with a search that takes too long for a tick.
type Rider struct {
	Goal   string
	Search func(ctx context.Context, goal string) ([]string, error)
	Route  []string
}

// Plan searches on a goroutine.
type Plan struct{ bt.Work[[]string] }

// Start begins the search.
func (p *Plan) Start(r *Rider) {
	search, goal := r.Search, r.Goal // copies: the goroutine must not touch r
	p.Go(func(ctx context.Context) ([]string, error) { return search(ctx, goal) }, nil)
}

// Tick takes the route once it is there.
func (p *Plan) Tick(r *Rider) (bt.Status, error) {
	route, status, err := p.Poll()
	if status == bt.Success {
		r.Route = route
	}
	return status, err
}

// Quorum runs its children side by side, until Need of them have succeeded or too few are left.
type Quorum struct{ Need int }

// Tick ticks the children that have not ended.
func (q *Quorum) Tick(_ *Worker, c bt.Children) bt.Status {
	running := 0
	for k := range c.Len() {
		if q.Need > 0 && (c.First() || c.Running(k)) {
			switch c.Tick(k) {
			case bt.Success:
				q.Need--
			case bt.Running:
				running++
			}
		}
	}
	if q.Need > 0 && running >= q.Need {
		return bt.Running
	}
	return bt.StatusOf(q.Need <= 0)
}
