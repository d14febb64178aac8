package bt

import "time"

// RegenerateWithMatchingBtgen1 is named by generated code. A release that cannot run
// older output renames it, so that such output stops compiling and says what to do.
const RegenerateWithMatchingBtgen1 = true

// NoWorld is the world of a tree whose header names only an agent.
type NoWorld = struct{}

// Program is a tree's code, generated or interpreted. S is one agent's state,
// whose zero value has not started.
type Program[W, A, S any] interface {
	Shape() *Shape

	// Slot returns the address of one part of the state: an *uint8, *uint16, *uint32, *int64 or
	// *time.Duration for a number, a *Time, a pointer to an array or a slice of uint8 for an order,
	// a *Socket[W, A], a *Plugs, or a pointer to the user's struct.
	Slot(s *S, slot int) any

	Tick(r *Run, s *S, w W, agent A, now time.Duration) Status
	// WindDown ticks a running tree that is asked to stop.
	WindDown(r *Run, s *S, w W, agent A, now time.Duration) Status
	Cancel(r *Run, s *S, w W, agent A, now time.Duration)
	Holds(s *S) bool

	// Group deals agents, from position first on, into g. Their number is a multiple of four. It returns
	// how many it has dealt, and the last four cursors if it stopped because a Put returned true.
	Group(g Groups, states []S, first int) (dealt int, cursors [4]int)
	// Shortcut returns the shortcut for a place, or nil.
	Shortcut(place int) Shortcut[W, A, S]
	// TickAll ticks the agents at these positions, and calls c.End for those whose root ends.
	TickAll(c *Crowd[W, A, S], positions []int)
}

// Crowd is the population that a Program ticks. It is for generated code.
type Crowd[W, A, S any] struct {
	Run    *Run
	World  W
	Agents []A // nil when agents are their own positions
	States []S
	Now    time.Duration

	controls []byte
}

// End records that the root of the agent at position i has ended.
func (c *Crowd[W, A, S]) End(i int, status Status) { c.controls[i] = finished | byte(status) }

// Gather returns the agents at these positions, for one call of a batch leaf.
func (c *Crowd[W, A, S]) Gather(positions []int) []A {
	agents := resize(c.Run, &Scratch[gathered[A]](c.Run).buffer, len(positions))
	for k, i := range positions {
		agents[k] = c.Agents[i]
	}
	return agents
}
