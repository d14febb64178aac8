package apitest

import "github.com/btgen/btgen/runtime/bt"

// Use is a task that follows the script under its name.
type Use struct{ Name string }

// Tick plays the script.
func (u *Use) Tick(a *Actor, t bt.Task) bt.Status { return a.play(u.Name, t) }

// End logs the outcome.
func (u *Use) End(a *Actor, outcome bt.Outcome) { a.Note(u.Name, outcome.String()) }

// Drop logs, unless the actor is no longer known.
func (u *Use) Drop(a *Actor) {
	if a != nil {
		a.Note(u.Name, "dropped")
	}
}

// Haul is a job with hooks.
type Haul struct {
	bt.Job
	Load int
}

// Start reports the job at once if the script has a result for it.
func (h *Haul) Start(a *Actor) error {
	a.Note("haul", "start")
	if a.Result["haul"] == bt.Failure {
		h.Fail()
	}
	return a.Err
}

// End logs the outcome.
func (*Haul) End(a *Actor, outcome bt.Outcome) { a.Note("haul", outcome.String()) }

// Sweep is a job and nothing more.
type Sweep struct{ bt.Job }

// Search runs the actor's Work.
type Search struct{ bt.Work[int] }

// Start starts the work, and may then fail.
func (s *Search) Start(a *Actor) error {
	s.Go(a.Work, a.Discard)
	return a.Err
}

// Tick polls the work.
func (s *Search) Tick(a *Actor) (status bt.Status, err error) {
	a.Found, status, err = s.Poll()
	return status, err
}

// Puppet is a custom node that runs the actor's Script.
type Puppet struct{ holds bool }

// Start logs.
func (*Puppet) Start(a *Actor) { a.Note("puppet", "start") }

// Tick runs the script.
func (p *Puppet) Tick(a *Actor, c bt.Children) (bt.Status, error) {
	p.holds = a.Holding
	return a.Script(c), a.Err
}

// Holds reports what the actor said at the last tick.
func (p *Puppet) Holds() bool { return p.holds }

// End logs the outcome.
func (*Puppet) End(a *Actor, outcome bt.Outcome) { a.Note("puppet", outcome.String()) }

// Through is a custom node that knows nothing of holding.
type Through struct{}

// Tick ticks the only child.
func (Through) Tick(_ *Actor, c bt.Children) bt.Status { return c.Tick(0) }
