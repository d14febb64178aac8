package interp

import (
	"time"
	"unsafe"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

func constant(x ir.Expr) int { return int(x.(ir.Const).Value) }

// apply calls a function of the runtime. Arguments that are an ir.Context come from the frame.
func (c *compiler[W, A]) apply(x ir.Apply) expr[W, A] {
	switch args := x.Args; x.Func {
	case ir.After:
		now, length := c.expr(args[0]), c.expr(args[1])
		return func(f *frame[W, A]) Word { return Word(btimpl.After(time.Duration(now(f)), time.Duration(length(f)))) }
	case ir.Seconds:
		seconds := c.expr(args[0])
		return func(f *frame[W, A]) Word { return Word(btimpl.Seconds(float(seconds(f)))) }
	case ir.StatusOf:
		ok := c.expr(args[0])
		return func(f *frame[W, A]) Word { return Word(bt.StatusOf(ok(f) != 0)) }
	case ir.OutcomeOf:
		return c.expr(args[0])
	case ir.NoScore:
		return c.expr(ir.Const{Type: ir.FloatType, Value: FloatWord(btimpl.NoScore())})
	case ir.Checked:
		node, status := constant(args[1]), c.expr(args[3])
		return func(f *frame[W, A]) Word { return Word(btimpl.Checked(f.run, node, f.agent, bt.Status(status(f)))) }
	case ir.BadAmount:
		return report[W](btimpl.BadAmount[A], constant(args[1]))
	case flow.Raised:
		node := constant(args[1])
		return func(f *frame[W, A]) Word { return BoolWord(btimpl.Raised(f.run, node, f.agent, f.err)) }
	case ir.NextBeat:
		beat, period, now := c.expr(args[0]), c.expr(args[1]), c.expr(args[2])
		return func(f *frame[W, A]) Word {
			return Word(btimpl.NextBeat(time.Duration(beat(f)), time.Duration(period(f)), time.Duration(now(f))))
		}
	case ir.Weight:
		node, weight := constant(args[1]), c.expr(args[3])
		return func(f *frame[W, A]) Word { return FloatWord(btimpl.Weight(f.run, node, f.agent, float(weight(f)))) }
	case ir.Same, ir.Fill, ir.Empty, ir.Length, ir.Element, ir.Number, ir.CopyKept, ir.CopyKeptForParent:
		return c.applyToData(x)
	case ir.AsWritten, ir.Rank, ir.Shuffle, ir.WeightlessFirst, ir.Draw:
		return c.applyToOrder(x)
	case ir.Raise, ir.Auditing, ir.Mute, ir.Missed, ir.Promise, ir.Before, ir.JobWaits:
		return c.applyToSleep(x)
	case ir.StopIfStrict:
		return func(f *frame[W, A]) Word { btimpl.StopIfStrict(f.run); return 0 }
	case ir.PollJob:
		value, task := c.object(args[0]), c.task(args[1])
		return func(f *frame[W, A]) Word { return Word(btimpl.PollJob(state.JobOf(value(f).(state.Jobber)), task(f))) }
	case ir.EndWork:
		value := c.object(args[0])
		return func(f *frame[W, A]) Word { btimpl.EndWork(value(f).(state.Worker)); return 0 }
	}
	return c.applyToSocket(x)
}

func report[W, A any](record func(*engine.Run, int, A), node int) expr[W, A] {
	return func(f *frame[W, A]) Word { record(f.run, node, f.agent); return 0 }
}

func (c *compiler[W, A]) applyToSleep(x ir.Apply) expr[W, A] {
	switch args := x.Args; x.Func {
	case ir.Raise:
		signal := string(args[1].(ir.Text))
		return func(f *frame[W, A]) Word { btimpl.Raise(f.run, signal); return 0 }
	case ir.Mute:
		on := constant(args[1]) != 0
		return func(f *frame[W, A]) Word { btimpl.Mute(f.run, on); return 0 }
	case ir.Missed:
		node, flags, doubted := constant(args[1]), c.offset(args[3]), uint8(constant(args[4]))
		return func(f *frame[W, A]) Word {
			btimpl.Missed(f.run, node, f.agent, field[uint8](f.state, flags), doubted)
			return 0
		}
	case ir.Promise:
		until := c.expr(args[1])
		return func(f *frame[W, A]) Word { return Word(btimpl.Promise(f.run, until(f))) }
	case ir.Before:
		deadline := c.offset(args[2])
		return func(f *frame[W, A]) Word {
			return BoolWord(btimpl.Before(f.run, f.now, field[state.Time](f.state, deadline).Get()))
		}
	case ir.JobWaits:
		value, interrupted := c.object(args[0]), constant(args[1]) != 0
		return func(f *frame[W, A]) Word {
			return Word(btimpl.JobWaits(state.JobOf(value(f).(state.Jobber)), interrupted))
		}
	}
	return func(f *frame[W, A]) Word { return BoolWord(btimpl.Auditing(f.run)) }
}

func (c *compiler[W, A]) applyToOrder(x ir.Apply) expr[W, A] {
	order := c.order(x.Args[0])
	switch x.Func {
	case ir.Rank:
		scores := c.floats(x.Args[1])
		return func(f *frame[W, A]) Word { btimpl.Rank(order(f), scores(f)); return 0 }
	case ir.WeightlessFirst:
		weights := c.floats(x.Args[1])
		return func(f *frame[W, A]) Word { return Word(btimpl.WeightlessFirst(order(f), weights(f))) }
	case ir.Draw:
		weights, k, roll := c.floats(x.Args[1]), c.expr(x.Args[2]), c.expr(x.Args[3])
		return func(f *frame[W, A]) Word { btimpl.Draw(order(f), weights(f), uint8(k(f)), float(roll(f))); return 0 }
	case ir.Shuffle:
		k, roll := c.expr(x.Args[1]), c.expr(x.Args[2])
		return func(f *frame[W, A]) Word { btimpl.Shuffle(order(f), uint8(k(f)), float(roll(f))); return 0 }
	}
	return func(f *frame[W, A]) Word { btimpl.AsWritten(order(f)); return 0 }
}

// floats returns a local that is an array of floating-point numbers.
func (c *compiler[W, A]) floats(x ir.Expr) func(*frame[W, A]) []float64 {
	k, n := c.local(x.(*ir.Var)), x.(*ir.Var).Len
	return func(f *frame[W, A]) []float64 { return unsafe.Slice((*float64)(unsafe.Pointer(f.local(k))), n) }
}

func (c *compiler[W, A]) applyToSocket(x ir.Apply) expr[W, A] {
	switch args := x.Args; x.Func {
	case ir.Plugged:
		plugs, key := c.offset(args[1]), string(args[2].(ir.Text))
		return func(f *frame[W, A]) Word {
			return BoolWord(btimpl.Plugged(f.run, field[state.Plugs](f.state, plugs), key))
		}
	case ir.Swapped:
		swapped := lookUp(c, btimpl.Swapped, args)
		return func(f *frame[W, A]) Word { return BoolWord(swapped(f)) }
	case ir.Load:
		plugs, socket, behavior := c.offset(args[1]), c.offset(args[2]), c.behavior(args[3])
		return func(f *frame[W, A]) Word {
			btimpl.Load(f.run, field[state.Plugs](f.state, plugs), field[state.Socket](f.state, socket), behavior(f))
			return 0
		}
	case ir.SocketWaits:
		plugs, socket := c.offset(args[1]), c.offset(args[2])
		return func(f *frame[W, A]) Word {
			return Word(btimpl.SocketWaits(f.run, field[state.Plugs](f.state, plugs), field[state.Socket](f.state, socket), f.now))
		}
	case ir.TickSocket:
		node, plugs, socket, asked := constant(args[1]), c.offset(args[2]), c.offset(args[3]), constant(args[7]) != 0
		return func(f *frame[W, A]) Word {
			return Word(btimpl.TickSocket(f.run, node, field[state.Plugs](f.state, plugs), field[state.Socket](f.state, socket), f.world, f.agent, f.now, asked))
		}
	case ir.CancelSocket:
		socket := c.offset(args[1])
		return func(f *frame[W, A]) Word {
			btimpl.CancelSocket(f.run, field[state.Socket](f.state, socket), f.world, f.agent, f.now)
			return 0
		}
	case ir.SocketHolds:
		socket := c.offset(args[0])
		return func(f *frame[W, A]) Word { return BoolWord(btimpl.SocketHolds(field[state.Socket](f.state, socket))) }
	}
	panic("interp: unknown function " + x.Func)
}

// lookUp calls a function that compares a socket with what is plugged in under its key.
func lookUp[W, A, R any](c *compiler[W, A], ask func(*engine.Run, *state.Plugs, *state.Socket, string) R, args []ir.Expr) func(*frame[W, A]) R {
	plugs, socket, key := c.offset(args[1]), c.offset(args[2]), string(args[3].(ir.Text))
	return func(f *frame[W, A]) R {
		return ask(f.run, field[state.Plugs](f.state, plugs), field[state.Socket](f.state, socket), key)
	}
}

func (c *compiler[W, A]) behavior(x ir.Expr) func(*frame[W, A]) bt.AnyBehavior {
	if apply, ok := x.(ir.Apply); ok {
		return lookUp(c, btimpl.PluggedInto, apply.Args)
	}
	if operand, ok := x.(ir.Eval); !ok || leafOf[W, A](operand.Operand).Expr != nil {
		from := c.address(x)
		return func(f *frame[W, A]) bt.AnyBehavior { return *(*bt.AnyBehavior)(from(f)) }
	}
	var behavior bt.AnyBehavior = leafOf[W, A](x.(ir.Eval).Operand).Behavior
	return func(*frame[W, A]) bt.AnyBehavior { return behavior }
}
