package interp

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// TickTree ticks a single tree. Like a generated Tick, it leaves all that is unusual to btimpl.
func (p *Program[W, A]) TickTree(gate *state.Gate, s state.Pointer, w W, agent A, now time.Duration) (bt.Status, error) {
	if !gate.Runs() && (!p.restarts || !gate.RunsAgain()) || gate.Later(now) || gate.Slept() || gate.Audit {
		if gate.Skips(now) {
			return bt.Running, nil
		}
		return btimpl.TickTree(p.single(gate, s), w, agent, now)
	}
	gate.EnterAt(now)
	var c cursor[W, A]
	c.world, c.agent, c.now, c.state = w, agent, now, s
	defer func() {
		if gate.Busy() {
			p.fail(gate, &c, recover())
		}
	}()
	stop := c.exec(p.start(s))
	if stop.kind > stayOp || gate.Pending != 0 || p.engine.MaySleep(s) {
		return p.finishTree(gate, &c, stop)
	}
	return (*engine.Run).Leave(nil, gate, c.status), nil
}

func (p *Program[W, A]) single(gate *state.Gate, s state.Pointer) state.Single {
	return state.Single{Gate: gate, Behavior: p.Behavior, State: s}
}

// finishTree does the rest of a tick that needs a Run.
func (p *Program[W, A]) finishTree(gate *state.Gate, c *cursor[W, A], rest *op[W, A]) (status bt.Status, err error) {
	r := p.engine.Borrow()
	f := p.enter(r, c.state, c.world, c.agent, c.now)
	f.status, f.err, c.frame = c.status, c.err, f
	p.run(f, rest)
	f.leave()
	t := engine.Single{Single: p.single(gate, c.state)}
	if t.TakeRaised(r); r.Unsettled(gate) {
		status, err = btimpl.Settle(t.Single, r, c.world, c.agent, f.status)
	} else if status = r.Leave(gate, f.status); status == bt.Running && p.engine.MaySleep(c.state) {
		t.Sleep(r, c.now)
	}
	p.engine.Return(r)
	return status, err
}

// fail ends a tick that a panic has cut short.
func (p *Program[W, A]) fail(gate *state.Gate, c *cursor[W, A], value any) {
	r := &engine.Run{Scratch: &engine.Scratch{Node: c.node}}
	if c.frame != nil {
		r = c.frame.run
	}
	btimpl.Fail(p.single(gate, c.state), r, c.world, c.agent, value)
}
