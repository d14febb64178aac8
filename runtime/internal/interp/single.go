package interp

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// TickTree ticks a single tree. Like a generated Tick, it leaves all that is unusual to btimpl.
func TickTree[W, A any](gate *state.Gate, tree *btimpl.Loaded, w W, agent A, now time.Duration) (bt.Status, error) {
	if gate.Skips(now) {
		return bt.Running, nil
	}
	p, plain := btimpl.CodeOf[W, A](tree).(*Program[W, A]) // a strict tree's is wrapped
	s := tree.State
	if !plain || s == nil || !gate.Runs() && (!p.restarts || !gate.RunsAgain()) || gate.Later(now) || gate.Slept() || gate.Audit {
		tree.Start()
		return btimpl.TickTree(state.Single{Gate: gate, Behavior: tree.Behavior, State: tree.State}, w, agent, now)
	}
	gate.EnterAt(now)
	var c cursor[W, A]
	c.world, c.agent, c.now, c.state = w, agent, now, s
	defer func() {
		if gate.Busy() {
			p.fail(gate, &c, recover())
		}
	}()
	// Most routes are a few conditions, and then a task or a wait. Taking those here saves a fifth of the tick.
	o := p.start(s)
	for o.kind == ifBits {
		o = o.then(o.hasBits(s))
	}
	for o.kind == ifLeaf {
		c.node = o.node
		o = o.then(o.test(c.world, c.agent))
	}
	switch o.kind {
	case tickLeaf:
		c.node = o.node
		c.status = o.tick(c.world, c.agent)
		o = o.then(c.status == o.status)
	case ifBefore:
		o = o.then(o.isBefore(c.state, c.now))
	}
	if o.kind == stayOp {
		c.status = bt.Running
	} else if o = c.exec(o); o.kind != returnOp && o.kind != stayOp {
		return p.finishTree(gate, &c, o)
	}
	if gate.Pending != 0 || p.quiet != nil && p.engine.MaySleep(s) {
		return p.finishTree(gate, &c, o)
	}
	return (*engine.Run).Leave(nil, gate, c.status), nil // which does not use its Run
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
	} else if status = r.Leave(gate, f.status); status == bt.Running && p.quiet != nil && p.engine.MaySleep(c.state) {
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
