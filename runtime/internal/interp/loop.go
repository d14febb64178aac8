package interp

import (
	"slices"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// loop returns a loop that does some statements of a route for each agent of a list.
// The commonest, a condition, a task and a deadline, have loops of their own.
func (c *compiler[W, A]) loop(stmts []ir.Stmt) func(*engine.Chunk) {
	p, first := c.program, c.stmts(stmts, c.stay)
	stays, leaves := first.next == c.stay, first.other
	if !stays {
		leaves = first.next
	}
	switch isTest := stays || first.other == c.stay; {
	case runsNodes(stmts):
		return p.limitedLoop(first)
	case isTest && first.kind == ifLeaf:
		return p.skippingLoop(leaves, func(f *frame[W, A], positions []int) int {
			f.chunk.Node = first.node
			return askWhile(f.chunk, positions, f.world, first.test, stays)
		})
	case stays && first.kind == tickLeaf:
		return p.skippingLoop(leaves, func(f *frame[W, A], positions []int) (n int) {
			f.chunk.Node = first.node
			n, f.status = tickWhile(f.chunk, positions, f.world, first.tick, first.status)
			return n
		})
	case stays && first.kind == ifBefore:
		return p.skippingLoop(leaves, func(f *frame[W, A], positions []int) int {
			return waitWhile(f.chunk, positions, p.size, first.offset)
		})
	}
	return func(chunk *engine.Chunk) {
		f := enterChunk[W, A](chunk)
		for _, i := range chunk.List {
			f.setAgent(chunk, i, p.size)
			if stop := f.exec(first); stop.kind == leaveOp {
				p.resume(f, stop.next, 0)
			}
		}
		f.leave()
	}
}

// skippingLoop returns a loop in which skip says how many agents pass a test. The next goes on at failed.
func (p *Program[W, A]) skippingLoop(failed *op[W, A], skip func(f *frame[W, A], positions []int) int) func(*engine.Chunk) {
	return func(chunk *engine.Chunk) {
		f := enterChunk[W, A](chunk)
		for rest := chunk.List; len(rest) > 0; rest = rest[1:] {
			if rest = rest[skip(f, rest):]; len(rest) == 0 {
				break
			}
			f.setAgent(chunk, rest[0], p.size)
			stop := failed
			if stop.kind != leaveOp {
				stop = f.exec(stop)
			}
			if stop.kind == leaveOp {
				p.resume(f, stop.next, 0)
			}
		}
		f.leave()
	}
}

// runsNodes reports whether statements tick a custom node's children or a plugged tree, which may take any number of steps.
func runsNodes(stmts []ir.Stmt) (runs bool) {
	for _, s := range stmts {
		for _, x := range flow.Reads(s) {
			ir.Inspect(x, func(x ir.Expr) {
				apply, _ := x.(ir.Apply)
				runs = runs || apply.Func == ir.NewChildren || apply.Func == ir.TickSocket
			})
		}
	}
	return runs
}

// limitedLoop returns a loop that holds each agent to MaxSteps.
func (p *Program[W, A]) limitedLoop(first *op[W, A]) func(*engine.Chunk) {
	return func(chunk *engine.Chunk) {
		f := enterChunk[W, A](chunk)
		for _, i := range chunk.List {
			f.setAgent(chunk, i, p.size)
			chunk.Steps = 0
			switch stop := p.run(f, first); {
			case stop == nil:
				p.done(f)
			case stop.kind == leaveOp:
				p.resume(f, stop.next, chunk.Steps)
			}
		}
		f.leave()
	}
}

// askWhile asks a condition for agents until one does not give an answer, and returns how many did.
func askWhile[W, A any](chunk *engine.Chunk, positions []int, w W, test func(W, A) bool, answer bool) int {
	if byIndex, indexed := any(test).(func(W, int) bool); indexed {
		for k, i := range positions {
			if chunk.Position = i; byIndex(w, i) != answer {
				return k
			}
		}
		return len(positions)
	}
	for k, i := range positions {
		if chunk.Position = i; test(w, btimpl.AgentAt[A](chunk, i)) != answer {
			return k
		}
	}
	return len(positions)
}

// tickWhile is askWhile for a task. It also returns the status that differed.
func tickWhile[W, A any](chunk *engine.Chunk, positions []int, w W, tick func(W, A) bt.Status, answer bt.Status) (int, bt.Status) {
	for k, i := range positions {
		chunk.Position = i
		if status := tick(w, state.AgentAt[A](chunk.Agents, i)); status != answer {
			return k, status
		}
	}
	return len(positions), answer
}

// waitWhile returns how many agents come before the first whose deadline has come.
func waitWhile(chunk *engine.Chunk, positions []int, size, deadline uintptr) int {
	states, now := chunk.States, chunk.Now
	k := slices.IndexFunc(positions, func(i int) bool { return now >= field[state.Time](states, uintptr(i)*size+deadline).Get() })
	if k < 0 {
		return len(positions)
	}
	return k
}
