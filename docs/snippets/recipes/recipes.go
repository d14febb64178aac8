// Package recipes is the code that the page of recipes quotes.
package recipes

import "github.com/btgen/btgen/runtime/bt"

//go:generate go tool btgen gen

type knight struct {
	id     uint64
	health int
	did    []string
}

func (k *knight) untilDead() bt.Status {
	if k.health > 0 {
		return bt.Running
	}
	return bt.Success
}

func (k *knight) swing() bt.Status {
	k.did = append(k.did, "swing")
	return bt.Running
}

func (k *knight) dropSword() { k.did = append(k.did, "drop sword") }
func (k *knight) fall()      { k.did = append(k.did, "fall") }

type phone struct{ busyFor, calls int }

func (p *phone) dial() bool {
	p.calls++
	return p.calls > p.busyFor
}

type table struct{ seats, eating, queueing int }

// takeSeat checks and claims in one call, so no other diner can come between the two.
func (t *table) takeSeat(diners []int, seated []bool) {
	for k := range diners[:min(t.seats, len(diners))] {
		seated[k] = true
		t.seats--
	}
}

func (t *table) leaveSeat(diners []int) { t.seats += len(diners) }

func (t *table) eat(diners []int) bt.Status {
	t.eating = len(diners)
	return bt.Running
}

func (t *table) queue(diners []int) bt.Status {
	t.queueing = len(diners)
	return bt.Running
}
