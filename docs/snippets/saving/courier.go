// Package saving has the code that docs/saving.md and docs/format.md quote.
package saving

import (
	"fmt"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// Courier is an agent.
type Courier struct{ ID uint64 }

func courierID(c *Courier) uint64 { return c.ID }

func (c *Courier) report() { fmt.Println("courier", c.ID, "reports") }

// Walk visits a place on its route every second.
type Walk struct {
	route []string
	next  time.Duration `bt:"time"`
}

// Tick visits the next place once it is due.
func (w *Walk) Tick(c *Courier, t bt.Task) bt.Status {
	if t.First() || t.Now() >= w.next {
		fmt.Println("courier", c.ID, "is at the", w.route[0])
		w.route, w.next = w.route[1:], t.Now()+time.Second
	}
	if len(w.route) == 0 {
		return bt.Success
	}
	return bt.Running
}
