package btimpl

import (
	"time"

	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// The compiler gives generated code the body of a method from an internal package, to inline,
// only if this package has inlined it too. So this calls each that a tick needs. It never runs.
var _ = func(r *Run, c *Chunk, p *engine.Program, gate *state.Gate, t *Time, job *state.Job, s *Socket, plugs *Plugs, now time.Duration) bool {
	r.Count(0, 0)
	r.CountUp(0, 0, r.Wait(len(c.Answers())))
	r.LeaveSocket(r.EnterSocket(0, nil, plugs), 0)
	t.Set(t.Get())
	gate.Enter()
	gate.EnterAt(now)
	job.Poll(now, job.Waits(gate.Skips(now) || gate.Slept()))
	gate.Sleep(r.Until(r.Leave(gate, 0)))
	c.Rest(c.CalledSlot(0))
	return c.Enter(0) && r.Asked(0, 0, r.Gathers()) && r.Full() && !r.MayNest() && s.Swapped(r.Plugs(plugs), "") &&
		gate.Runs() && gate.RunsAgain() && gate.Later(now) && gate.Busy() && r.Unsettled(gate) && p.Sleeps()
}
