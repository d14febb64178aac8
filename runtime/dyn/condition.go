package dyn

import (
	"cmp"
	"strconv"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/internal/adapt"
)

// Condition is a formula over leaves. It is asked from left to right, and no further than its result needs.
type Condition[W, A any] struct {
	source   *dsl.Condition
	cooldown *dsl.Cooldown
	variable *dsl.Variable // that its first operand declares
	signal   dsl.Signal
	text     string
	faults   faults

	operators, depth int
}

// If returns a leaf or a constant as a Condition, to be combined with others.
func If[W, A any, F ConditionForm[W, A]](condition F) Condition[W, A] {
	if c, ok := any(condition).(Condition[W, A]); ok {
		return c.made()
	}
	arg := argumentOf[W, A](dsl.ConditionRole, condition)
	return Condition[W, A]{source: &dsl.Condition{Op: dsl.Ask, Operand: arg.operand, Text: arg.text}, text: arg.text, faults: arg.faults}
}

// IsKind passes for the agents for which kindOf gives kind. name is for traces.
func IsKind[W, A any, F KindForm[W, A]](kindOf F, kind uint8, name string) Condition[W, A] {
	arg := argumentOf[W, A](adapt.KindRole, kindOf)
	source := &dsl.Condition{Op: dsl.IsKind, Operand: arg.operand, Kind: adapt.Kind[W, A](int(kind)), Text: call("is_kind", strconv.Quote(name))}
	return Condition[W, A]{source: source, text: source.Text, faults: arg.faults}
}

// Plugged passes while something is plugged in under the key of one of the tree's sockets.
func Plugged[W, A any](key string) Condition[W, A] {
	source := &dsl.Condition{Op: dsl.Plugged, Key: key, Text: call("plugged", key)}
	return Condition[W, A]{source: source, text: source.Text, faults: checkKey(key)}
}

// Cooldown does not pass until length after its branch last ended. It belongs in a [When], by itself or under [And].
func Cooldown[W, A any, F LengthForm[W, A]](length F) Condition[W, A] {
	return cooldown[W, A](length, "")
}

// SharedCooldown is a [Cooldown] that has one deadline for all of an agent's branches with this key.
func SharedCooldown[W, A any, F LengthForm[W, A]](length F, key string) Condition[W, A] {
	c := cooldown[W, A](length, key)
	c.faults = c.faults.with(checkKey(key)...)
	return c
}

func cooldown[W, A any](length any, key string) Condition[W, A] {
	arg := argumentOf[W, A](dsl.LengthRole, length)
	if key != "" {
		arg.text += ", shared: " + key
	}
	return Condition[W, A]{
		source: &dsl.Condition{Op: dsl.Cooled, Text: call("cooldown", arg.text)}, cooldown: &dsl.Cooldown{Length: arg.operand, Key: key},
		text: call("cooldown", arg.text), faults: arg.faults,
	}
}

// AfterSuccess returns a [Cooldown] or a [SharedCooldown] that only a success of its branch starts.
func AfterSuccess[W, A any](cooldown Condition[W, A]) Condition[W, A] {
	c := cooldown.made()
	if c.source.Op != dsl.Cooled {
		return c.replaced("AfterSuccess takes a cooldown, and %s is none", c.text)
	}
	c.cooldown, c.text = new(*c.cooldown), extended(c.text, "after: success")
	c.cooldown.AfterSuccess = true
	return c
}

// Not passes if c does not, unless a leaf returned an error.
func Not[W, A any](c Condition[W, A]) Condition[W, A] {
	if c = c.made(); c.variable != nil {
		return c.misplacedFound()
	} else if c.signal != "" {
		return c.misplacedSignal()
	}
	c.text = clipped("!" + c.enclosed(dsl.Not))
	c.source, c.operators, c.depth = &dsl.Condition{Op: dsl.Not, X: c.source}, c.operators+1, c.depth+1
	return c.limited()
}

// And passes if all of its conditions do.
func And[W, A any](first Condition[W, A], rest ...Condition[W, A]) Condition[W, A] {
	return join(dsl.And, " && ", first, rest)
}

// Or passes if any of its conditions does.
func Or[W, A any](first Condition[W, A], rest ...Condition[W, A]) Condition[W, A] {
	return join(dsl.Or, " || ", first, rest)
}

func join[W, A any](op dsl.Op, symbol string, x Condition[W, A], rest []Condition[W, A]) Condition[W, A] {
	x = x.made()
	for _, y := range rest {
		if y = y.made(); y.variable != nil || x.variable != nil && op != dsl.And {
			y = y.misplacedFound()
		}
		if x.signal != "" && y.signal != "" || op != dsl.And && x.signal+y.signal != "" {
			return x.misplacedSignal()
		}
		x = Condition[W, A]{
			source: &dsl.Condition{Op: op, X: x.source, Y: y.source}, cooldown: cmp.Or(x.cooldown, y.cooldown), variable: x.variable, signal: x.signal + y.signal,
			text: clipped(x.enclosed(op) + symbol + y.enclosed(op)), faults: x.faults.with(y.faults...),
			operators: x.operators + y.operators + 1, depth: max(x.depth, y.depth) + 1,
		}.limited()
	}
	return x
}

func (c Condition[W, A]) misplacedFound() Condition[W, A] {
	return c.replaced("Found must be the whole condition of a When, or come first under its And")
}

// enclosed returns the text of an operand of op.
func (c Condition[W, A]) enclosed(op dsl.Op) string {
	if own := c.source.Op; own == dsl.Or && op != dsl.Or || own == dsl.And && op == dsl.Not {
		return "(" + c.text + ")"
	}
	return c.text
}

func (c Condition[W, A]) limited() Condition[W, A] {
	switch {
	case c.depth > dsl.MaxNesting:
		return c.replaced("a condition is nested more than %d deep", dsl.MaxNesting)
	case c.operators > dsl.MaxNodes:
		return c.replaced("a condition has more than %d operators", dsl.MaxNodes)
	}
	return c
}

// made returns c, or for the zero Condition one that says what is wrong.
func (c Condition[W, A]) made() Condition[W, A] {
	if c.source == nil {
		return c.replaced("a Condition is the zero value: make it with a function such as If")
	}
	return c
}

// replaced returns a stand-in for a condition that the checks could not walk.
func (c Condition[W, A]) replaced(format string, args ...any) Condition[W, A] {
	standIn := If[W, A](false)
	standIn.faults = c.faults.with(diag.Errorf(0, format, args...))
	return standIn
}
