package objects

import (
	"time"

	"example.com/game/trace"
	"github.com/btgen/btgen/runtime/bt"
)

const recoil = 0.8

var level = 1

type body struct{ trace.Log }

func (*body) alive() bool { return true }

func (b *body) heal(part float32, over time.Duration) { b.Add("heal", part, over) }

// Monster holds the tree that takes it as its agent, so it does not compile until that is generated.
type Monster struct {
	*body
	brain monsterTree
}

func (*Monster) bites() (uint, error) { return 2, nil }
func (*Monster) nap() time.Duration   { return time.Second }
func bite(m *Monster)                 { m.Add("bite") }
func roar(m *Monster) (failure error) { m.Add("roar"); return nil }

type alert struct{ level int }

func (a alert) Enter(m *Monster) error { m.Add("enter", a.level); return nil }
func (a alert) Exit(m *Monster)        { m.Add("exit", a.level) }

type walk struct {
	to   int
	pace time.Duration
}

func newWalk(to int) walk { return walk{to: to} }

func (w *walk) Start(m *Monster)                   { m.Add("walk", w.to, w.pace) }
func (w *walk) End(m *Monster, outcome bt.Outcome) { m.Add(outcome == bt.Succeeded) }

func (w *walk) Tick(*Monster, bt.Task) (bt.Status, error) {
	if w.to--; w.to > 0 {
		return bt.Running, nil
	}
	return bt.Success, nil
}

// carry refers to the tree whose state holds it.
type carry[T any] struct {
	load  T
	owner *monsterTree
}

func (c carry[T]) Tick(m *Monster) bt.Status { m.Add("carry", c.load); return bt.Success }

type twice struct{}

func (twice) Tick(_ *Monster, children bt.Children) bt.Status {
	children.Tick(0)
	return children.Tick(0)
}
