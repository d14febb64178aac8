package model

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/btgen/btgen/internal/conformance/shape"
)

// name evaluates a leaf's first argument, and reports whether that went without an error.
func (a *Agent) name(leaf *shape.Leaf) (string, bool) {
	a.stir(Busy)
	if leaf.Inner == nil {
		return leaf.Name + a.values[leaf.Variable], true
	}
	letter, ok := a.pick(leaf.Inner)
	return leaf.Name + letter, ok
}

// read calls a leaf that takes nothing but its name.
func read[T any](a *Agent, leaf *shape.Leaf, call func(i int, name string) (T, error)) (result T, ok bool) {
	name, ok := a.name(leaf)
	if !ok {
		return result, false
	}
	result, err := call(a.index, name)
	return result, a.check(err == nil)
}

// pick calls a leaf that gives a variable its value, and reports whether there is one.
func (a *Agent) pick(leaf *shape.Leaf) (string, bool) {
	a.stir(Busy)
	if leaf.Func == shape.Choice {
		return a.world.Pick(a.index, leaf.Name, leaf.Input)
	}
	letter, err := a.world.LetterErr(a.index, leaf.Name, leaf.Input)
	return letter, a.check(err == nil)
}

// list returns the elements of a ForEach.
func (n *node) list() (elements []string, ok bool) {
	if n.Leaf != nil {
		letters, ok := read(n.agent, n.Leaf, n.agent.world.LettersErr)
		return slices.Clone(letters), ok
	}
	count, ok := n.agent.count(n.Amount)
	for k := range count {
		elements = append(elements, strconv.Itoa(k))
	}
	return elements, ok
}

// number returns NaN for an error.
func (a *Agent) number(leaf *shape.Leaf) float64 {
	if number, ok := read(a, leaf, a.world.NumberErr); ok {
		return number
	}
	return math.NaN()
}

func (a *Agent) weight(amount *shape.Amount) float64 {
	switch {
	case amount == nil:
		return 1
	case amount.Leaf == nil:
		return float64(amount.Count)
	}
	if weight := a.number(amount.Leaf); a.check(weight >= 0 && !math.IsInf(weight, 1)) {
		return weight
	}
	return 0
}

func (a *Agent) length(amount shape.Amount) (time.Duration, bool) {
	if amount.Leaf == nil {
		return amount.Length, true
	}
	length, ok := read(a, amount.Leaf, a.world.LengthErr)
	return length, a.check(ok && length >= 0)
}

func (a *Agent) count(amount shape.Amount) (int, bool) {
	if amount.Leaf == nil {
		return amount.Count, true
	}
	count, ok := read(a, amount.Leaf, a.world.CountErr)
	return count, a.check(ok && count >= 0)
}
