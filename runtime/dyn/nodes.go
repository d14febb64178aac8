package dyn

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/runtime/bt"
)

// Sequence runs its children in turn, until one fails.
func Sequence[W, A any](children ...Node[W, A]) Node[W, A] { return composite(dsl.Sequence, children) }

// Fallback runs its children in turn, until one succeeds. They may have a [When].
func Fallback[W, A any](children ...Node[W, A]) Node[W, A] { return composite(dsl.Fallback, children) }

// Select runs the first of its children whose [When] passes, and asks again every tick.
func Select[W, A any](children ...Node[W, A]) Node[W, A] { return composite(dsl.Select, children) }

// Switch is a [Select] whose chosen branch's result is final.
func Switch[W, A any](children ...Node[W, A]) Node[W, A] { return composite(dsl.Switch, children) }

// Choose runs the first of its children whose [When] passes when it starts, and that one's result is final.
// A .bt file writes it as If.
func Choose[W, A any](children ...Node[W, A]) Node[W, A] { return composite(dsl.If, children) }

// ReactiveSequence is a [Sequence] that begins at its first child every tick.
func ReactiveSequence[W, A any](children ...Node[W, A]) Node[W, A] {
	return composite(dsl.ReactiveSequence, children)
}

// ReactiveFallback is a [Fallback] that begins at its first child every tick.
func ReactiveFallback[W, A any](children ...Node[W, A]) Node[W, A] {
	return composite(dsl.ReactiveFallback, children)
}

// Scored is a [Fallback] from the highest [Score] down.
func Scored[W, A any](children ...Node[W, A]) Node[W, A] { return composite(dsl.Scored, children) }

// Random is a [Fallback] in an order shuffled with roll, which gives numbers from 0 to 1.
func Random[W, A any, F ScoreForm[W, A]](roll F, children ...Node[W, A]) Node[W, A] {
	return composite(dsl.Random, children).taking(dsl.ScoreRole, roll)
}

// All runs its children side by side, until all have succeeded or one fails.
func All[W, A any](children ...Node[W, A]) Node[W, A] { return composite(dsl.All, children) }

// Any runs its children side by side, until one succeeds or all have failed.
func Any[W, A any](children ...Node[W, A]) Node[W, A] { return composite(dsl.Any, children) }

// Race runs its children side by side, until one ends.
func Race[W, A any](children ...Node[W, A]) Node[W, A] { return composite(dsl.Race, children) }

// Forever runs its body again each time it ends.
func Forever[W, A any](body ...Node[W, A]) Node[W, A] { return modifier(dsl.Forever, body) }

// RepeatWhile runs its body again and again while the condition passes, or until the body fails.
func RepeatWhile[W, A any, F ConditionForm[W, A]](condition F, body ...Node[W, A]) Node[W, A] {
	return modifier(dsl.RepeatWhile, body).asking(If[W, A](condition))
}

// RepeatUntilFailure runs its body until that fails, and then succeeds.
func RepeatUntilFailure[W, A any](body ...Node[W, A]) Node[W, A] {
	return modifier(dsl.RepeatUntilFailure, body)
}

// RepeatUntilSuccess runs its body until that succeeds.
func RepeatUntilSuccess[W, A any](body ...Node[W, A]) Node[W, A] {
	return modifier(dsl.RepeatUntilSuccess, body)
}

// Every is a [Forever] that starts its body at a fixed rate.
func Every[W, A any, F LengthForm[W, A]](length F, body ...Node[W, A]) Node[W, A] {
	return modifier(dsl.Every, body).taking(dsl.LengthRole, length)
}

// Repeat runs its body count times, unless it fails.
func Repeat[W, A any, F CountForm[W, A]](count F, body ...Node[W, A]) Node[W, A] {
	return modifier(dsl.Repeat, body).taking(dsl.CountRole, count)
}

// Retry runs its body until it succeeds, at most count times.
func Retry[W, A any, F CountForm[W, A]](count F, body ...Node[W, A]) Node[W, A] {
	return modifier(dsl.Retry, body).taking(dsl.CountRole, count)
}

// Delay makes a [Retry] wait after each failure but the last.
func Delay[W, A any, F LengthForm[W, A]](retry Node[W, A], length F) Node[W, A] {
	arg, n := argumentOf[W, A](dsl.LengthRole, length), retry.copied()
	if n.source.Kind != dsl.Retry || n.source.Delay != nil {
		return n.fault("%s cannot be given a delay: only a Retry has one, and only one", n.source.Name)
	}
	if n.source.Delay, n.faults = arg.operand, n.faults.with(arg.faults...); !n.source.Named {
		n.source.Name = extended(n.source.Name, "delay: "+arg.text)
	}
	return n
}

// Invert swaps the success and the failure of its body.
func Invert[W, A any](body ...Node[W, A]) Node[W, A] { return modifier(dsl.Invert, body) }

// Succeed succeeds once its body, if it has one, has ended.
func Succeed[W, A any](body ...Node[W, A]) Node[W, A] { return modifier(dsl.Succeed, body) }

// Fail fails once its body, if it has one, has ended.
func Fail[W, A any](body ...Node[W, A]) Node[W, A] { return modifier(dsl.Fail, body) }

// Timeout cancels its body and fails once length has passed.
func Timeout[W, A any, F LengthForm[W, A]](length F, body ...Node[W, A]) Node[W, A] {
	return modifier(dsl.Timeout, body).taking(dsl.LengthRole, length)
}

// Commit holds while its body runs, so that only force stops it.
func Commit[W, A any](body ...Node[W, A]) Node[W, A] { return modifier(dsl.Commit, body) }

// State calls the struct's Enter before its body, and its Exit after.
func State[W, A any](state Value, body ...Node[W, A]) Node[W, A] {
	return modifier(dsl.State, body).taking(dsl.StateRole, state)
}

// Custom is a node that the struct's Tick method carries out, with a [bt.Children].
func Custom[W, A any](node Value, children ...Node[W, A]) Node[W, A] {
	return composite(dsl.Custom, children).taking(dsl.CustomRole, node)
}

// Embed runs another tree, generated or not. A .bt file writes it as Custom(behavior).
func Embed[W, A any](behavior bt.Behavior[W, A]) Node[W, A] {
	return composite[W, A](dsl.Custom, nil).taking(dsl.CustomRole, behavior)
}

// Socket runs what is plugged into the agent under key.
func Socket[W, A any](key string) Node[W, A] {
	n := composite[W, A](dsl.Socket, nil)
	n.source.Key = key
	return n.written(key, checkKey(key))
}

// Cond succeeds at once if the condition passes, and fails if not.
func Cond[W, A any, F ConditionForm[W, A]](condition F) Node[W, A] {
	return composite[W, A](dsl.Cond, nil).asking(If[W, A](condition))
}

// Task ticks a leaf or a struct until it ends. See also [Halt] and [Graceful].
func Task[W, A any, F TaskForm[W, A]](task F) Node[W, A] {
	return composite[W, A](dsl.Task, nil).taking(dsl.TaskRole, task)
}

// Act calls a leaf, and ends at once.
func Act[W, A any, F ActForm[W, A]](act F) Node[W, A] {
	return composite[W, A](dsl.Act, nil).taking(dsl.ActRole, act)
}

// WaitUntil asks the condition on every tick, and succeeds when it passes.
func WaitUntil[W, A any, F ConditionForm[W, A]](condition F) Node[W, A] {
	return composite[W, A](dsl.WaitUntil, nil).asking(If[W, A](condition))
}

// Idle runs until it is canceled.
func Idle[W, A any]() Node[W, A] { return composite[W, A](dsl.Idle, nil) }

// Wait succeeds once length has passed.
func Wait[W, A any, F LengthForm[W, A]](length F) Node[W, A] {
	return composite[W, A](dsl.Wait, nil).taking(dsl.LengthRole, length)
}
