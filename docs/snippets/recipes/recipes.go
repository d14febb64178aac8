// Package recipes is the code that the page of recipes quotes.
package recipes

import (
	"slices"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

type knight struct {
	id     uint64
	health int
	did    []string
}

func (k *knight) swing() bt.Status {
	k.did = append(k.did, "swing")
	return bt.Running
}

func (k *knight) dropSword() { k.did = append(k.did, "drop sword") }
func (k *knight) fall()      { k.did = append(k.did, "fall") }

type hound struct {
	inSight []string // the nearest first
	chased  []string
}

func (h *hound) nearestHare() (string, bool) {
	if len(h.inSight) == 0 {
		return "", false
	}
	return h.inSight[0], true
}

func (h *hound) sees(hare string) bool { return slices.Contains(h.inSight, hare) }

func (h *hound) chase(hare string) bt.Status {
	h.chased = append(h.chased, hare)
	return bt.Running
}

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
