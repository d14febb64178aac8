// Package sleep is the code that the page on signals and sleep quotes.
package sleep

import (
	"fmt"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// The signals.
const (
	Hit   bt.Signal = "hit"
	Alarm bt.Signal = "alarm"
	Mail  bt.Signal = "mail"
)

// Keep is the world.
type Keep struct {
	Now    time.Duration
	Health []int
	Inbox  [][]string
	Looks  int // how often anyone has looked for an intruder
}

// NewKeep returns a keep of n healthy people.
func NewKeep(n int) *Keep {
	k := &Keep{Health: make([]int, n), Inbox: make([][]string, n)}
	for i := range n {
		k.Health[i] = 100
	}
	return k
}

func (k *Keep) hurt(i int) bool       { return k.Health[i] < 30 }
func (k *Keep) seesIntruder(int) bool { k.Looks++; return false }
func (k *Keep) patrol(int) bt.Status  { return bt.Success }
func (k *Keep) chase(int) bt.Status   { return bt.Running }

func (k *Keep) flee(i int) bt.Status {
	fmt.Println(i, "flees")
	return bt.Running
}

func (k *Keep) runToGate(i int) bt.Status {
	fmt.Println(i, "runs to the gate")
	return bt.Running
}

func (k *Keep) untilMyTurn(i int) time.Duration {
	const frame, frames = 50 * time.Millisecond, 5
	const period = frames * frame
	return period - (k.Now+time.Duration(i%frames)*frame)%period
}

func (k *Keep) hasMail(i int) bool { return len(k.Inbox[i]) > 0 }

func (k *Keep) answerOldest(i int) {
	fmt.Println(i, "answers", k.Inbox[i][0])
	k.Inbox[i] = k.Inbox[i][1:]
}
