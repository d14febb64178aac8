// Package boxer is the workload whose agents change place on most ticks: a task
// seldom runs for more than one, and what comes next depends on chance.
package boxer

import (
	"github.com/btgen/btgen/bench/internal/noise"
	"github.com/btgen/btgen/runtime/bt"
)

type boxer struct {
	luck                           uint64
	gap, daze, breath, hits, falls int32
	moving                         bool // a move has begun
}

type ring struct{ boxers []boxer }

func newRing(n int) *ring {
	r := &ring{make([]boxer, n)}
	for i := range n {
		r.boxers[i].luck = noise.Mix(uint64(i))
	}
	return r
}

func (r *ring) Stir(tick int) {
	for i, bits := range noise.Events(tick, len(r.boxers)) {
		r.boxers[i].daze = 1 + int32(bits&1)
	}
}

func (r *ring) Checksum() (h uint64) {
	for _, b := range r.boxers {
		h = noise.Fold(h, int32(b.luck>>32), b.gap, b.daze, b.breath, b.hits, b.falls)
	}
	return h
}

// roll returns 0 to 7.
func (b *boxer) roll() int32 {
	b.luck = b.luck*6364136223846793005 + 1
	return int32(b.luck >> 61)
}

// done begins a move or goes on with it. Seven moves in eight are done on the tick after they begin.
func (b *boxer) done() bool {
	b.moving = !b.moving || b.roll() == 0
	return !b.moving
}

// move adds an amount to a field once the move is done.
func (b *boxer) move(field *int32, amount int32) bt.Status {
	if !b.done() {
		return bt.Running
	}
	*field += amount
	return bt.Success
}

func (r *ring) dazed(i int) bool   { return r.boxers[i].daze > 0 }
func (r *ring) inReach(i int) bool { return r.boxers[i].gap <= 0 }

func (r *ring) windUp(i int) bt.Status   { b := &r.boxers[i]; return b.move(&b.breath, -1) }
func (r *ring) stumble(i int) bt.Status  { b := &r.boxers[i]; return b.move(&b.falls, 1) }
func (r *ring) stepBack(i int) bt.Status { b := &r.boxers[i]; return b.move(&b.gap, b.hits&3) }
func (r *ring) feint(i int) bt.Status    { b := &r.boxers[i]; return b.move(&b.breath, 1) }
func (r *ring) stepIn(i int) bt.Status   { b := &r.boxers[i]; return b.move(&b.gap, -2) }

func (r *ring) cover(i int) bt.Status {
	b := &r.boxers[i]
	b.daze, b.moving = b.daze-1, false
	return bt.Running
}

func (r *ring) punch(i int) bt.Status {
	b := &r.boxers[i]
	switch {
	case !b.done():
		return bt.Running
	case b.roll() < 3:
		return bt.Failure
	}
	b.hits++
	return bt.Success
}
