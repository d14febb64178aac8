// Package farm holds the trees that the examples of package bt run, and that the manual quotes.
package farm

import (
	"errors"
	"fmt"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// ErrNoNest is the error of a homeless hen that has to lay.
var ErrNoNest = errors.New("no nest")

// Bird is an agent without a world. It pecks until it is no longer hungry, and then lays.
type Bird struct {
	Name     string
	Hunger   int
	Homeless bool
}

func (b *Bird) String() string { return b.Name }

func (b *Bird) peck() bt.Status {
	if b.Hunger == 0 {
		return bt.Success
	}
	b.Hunger--
	return bt.Running
}

func (b *Bird) squawk() { fmt.Println(b, "squawks") }

func (b *Bird) lay() error {
	if b.Homeless {
		return ErrNoNest
	}
	fmt.Println(b, "lays")
	return nil
}

// Field is a world whose agents are indexes of its column.
type Field struct{ Height []int }

func (f *Field) grow(i int) bt.Status {
	if f.Height[i]++; f.Height[i] < 3 {
		return bt.Running
	}
	return bt.Success
}

// Worker is an agent that says what it does.
type Worker struct{ Name string }

func (w *Worker) say(what string) { fmt.Println(w.Name, what) }
