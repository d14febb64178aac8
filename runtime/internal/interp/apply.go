package interp

import (
	"time"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

func constant(x ir.Expr) int { return int(x.(ir.Const).Value) }

// apply calls a function of package bt. Arguments that are an ir.Context come from the frame.
func (c *compiler[W, A]) apply(x ir.Apply) scalar[W, A] {
	switch args := x.Args; x.Func {
	case ir.After:
		now, length := c.scalar(args[0]), c.scalar(args[1])
		return func(f *frame[W, A], l lane) Word {
			return Word(bt.After(time.Duration(now(f, l)), time.Duration(length(f, l))))
		}
	case ir.Seconds:
		seconds := c.scalar(args[0])
		return func(f *frame[W, A], l lane) Word { return Word(bt.Seconds(float(seconds(f, l)))) }
	case ir.StatusOf:
		ok := c.scalar(args[0])
		return func(f *frame[W, A], l lane) Word { return Word(bt.StatusOf(ok(f, l) != 0)) }
	case ir.OutcomeOf:
		return c.scalar(args[0])
	case ir.NoScore:
		return c.scalar(ir.Const{Type: ir.FloatType, Value: FloatWord(bt.NoScore())})
	case ir.BadStatus:
		return report[W](bt.BadStatus[A], constant(args[1]))
	case ir.BadAmount:
		return report[W](bt.BadAmount[A], constant(args[1]))
	case ir.AsWritten, ir.Rank, ir.Shuffle:
		return c.applyToOrder(x)
	case ir.PollJob, ir.EndJob, ir.EndWork:
		return c.applyToStruct(x)
	}
	return c.applyToSocket(x)
}

func report[W, A any](record func(*bt.Run, int, A), node int) scalar[W, A] {
	return func(f *frame[W, A], l lane) Word { record(f.run, node, f.agents[l]); return 0 }
}

func (c *compiler[W, A]) applyToOrder(x ir.Apply) scalar[W, A] {
	order := pointer[[]uint8](c, x.Args[0])
	switch x.Func {
	case ir.Rank:
		scores := x.Args[1].(*ir.Var)
		k := c.local(scores)
		return func(f *frame[W, A], l lane) Word {
			f.scores = f.scores[:0]
			for _, score := range f.registers[f.row+k:][:scores.Len] {
				f.scores = append(f.scores, float(score))
			}
			bt.Rank(*order(f, l), f.scores)
			return 0
		}
	case ir.Shuffle:
		k, roll := c.scalar(x.Args[1]), c.scalar(x.Args[2])
		return func(f *frame[W, A], l lane) Word {
			bt.Shuffle(*order(f, l), uint8(k(f, l)), float(roll(f, l)))
			return 0
		}
	}
	return func(f *frame[W, A], l lane) Word { bt.AsWritten(*order(f, l)); return 0 }
}

func (c *compiler[W, A]) applyToStruct(x ir.Apply) scalar[W, A] {
	value := c.object(x.Args[0])
	switch x.Func {
	case ir.PollJob:
		task := c.task(x.Args[1])
		return func(f *frame[W, A], l lane) Word { return Word(bt.PollJob(bt.JobOf(value(f, l)), task(f, l))) }
	case ir.EndJob:
		return func(f *frame[W, A], l lane) Word { bt.EndJob(bt.JobOf(value(f, l))); return 0 }
	}
	return func(f *frame[W, A], l lane) Word { bt.EndWorkOf(value(f, l)); return 0 }
}

func (c *compiler[W, A]) applyToSocket(x ir.Apply) scalar[W, A] {
	switch args := x.Args; x.Func {
	case ir.Plugged:
		key := string(args[2].(ir.Text))
		return func(f *frame[W, A], l lane) Word { return BoolWord(bt.Plugged(f.run, &f.state(l).far.plugs, key)) }
	case ir.Swapped:
		swapped := lookUp(c, bt.Swapped[W, A], args)
		return func(f *frame[W, A], l lane) Word { return BoolWord(swapped(f, l)) }
	case ir.Load:
		socket, behavior := pointer[bt.Socket[W, A]](c, args[0]), c.behavior(args[1])
		return func(f *frame[W, A], l lane) Word { bt.Load(socket(f, l), behavior(f, l)); return 0 }
	case ir.TickSocket:
		node, asked := constant(args[1]), constant(args[7]) != 0
		socket := pointer[bt.Socket[W, A]](c, args[3])
		return func(f *frame[W, A], l lane) Word {
			f.run.Position = f.positions[l]
			return Word(bt.TickSocket(f.run, node, &f.state(l).far.plugs, socket(f, l), f.world, f.agents[l], f.now, asked))
		}
	case ir.CancelSocket:
		socket := pointer[bt.Socket[W, A]](c, args[1])
		return func(f *frame[W, A], l lane) Word {
			bt.CancelSocket(f.run, socket(f, l), f.world, f.agents[l], f.now)
			return 0
		}
	case ir.SocketHolds:
		socket := pointer[bt.Socket[W, A]](c, args[0])
		return func(f *frame[W, A], l lane) Word { return BoolWord(bt.SocketHolds(socket(f, l))) }
	}
	panic("interp: unknown function " + x.Func)
}

// lookUp calls a function that compares a socket with what is plugged in under its key.
func lookUp[W, A, R any](c *compiler[W, A], ask func(*bt.Run, *bt.Plugs, *bt.Socket[W, A], string) R, args []ir.Expr) func(*frame[W, A], lane) R {
	socket, key := pointer[bt.Socket[W, A]](c, args[2]), string(args[3].(ir.Text))
	return func(f *frame[W, A], l lane) R { return ask(f.run, &f.state(l).far.plugs, socket(f, l), key) }
}

func (c *compiler[W, A]) behavior(x ir.Expr) func(*frame[W, A], lane) bt.Behavior[W, A] {
	if apply, ok := x.(ir.Apply); ok {
		return lookUp(c, bt.PluggedInto[W, A], apply.Args)
	}
	behavior := leafOf[W, A](x.(ir.Eval).Operand).Behavior
	return func(*frame[W, A], lane) bt.Behavior[W, A] { return behavior }
}
