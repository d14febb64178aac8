package state

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// Unlisted are the controls of agents whose jobs are not listed.
const Unlisted = Paused | Interrupted

// jobLoop goes over a population's jobs of one type a word at a time: one slot, of some agents of a block.
type jobLoop struct {
	*Population
	agents, controls Pointer

	word   uint64 // a bit for each agent from first on that is yet to come, or has its turn
	first  int
	slot   JobSlot
	states Pointer // those that have the slot, from the agent at first on
	size   uintptr
}

// EachJob visits the running jobs of type J by position, with their agents, until yield returns false. The population must not be empty.
func EachJob[A, J any](p *Population, yield func(A, *J) bool) {
	l := jobLoop{Population: p, agents: p.Agents, controls: Pointer(&p.Controls.Items[0])}
	l.run(reflect.TypeFor[J](), func() bool { return yieldWord(&l, yield) })
}

// yieldWord looks at each agent only in its turn, since yield may change any.
// It is compiled in the user's package, where Go would not inline this package's methods.
func yieldWord[A, J any](l *jobLoop, yield func(A, *J) bool) bool {
	for ; l.word != 0; l.word &= l.word - 1 {
		k := bits.TrailingZeros64(l.word)
		i, s := l.first+k, unsafe.Add(l.states, uintptr(k)*l.size)
		job := (*Job)(unsafe.Add(s, l.slot.job))
		if job.Status != JobRunning || *(*Control)(unsafe.Add(l.controls, i))&Unlisted != 0 {
			continue
		}
		if !yield(AgentAt[A](l.agents, i), (*J)(unsafe.Add(s, l.slot.value))) {
			return false
		}
		if job.Status != JobRunning {
			l.noteReport()
		}
	}
	return true
}

// run calls visit for each word that may have jobs of type t, until that returns false.
func (l *jobLoop) run(t reflect.Type, visit func() bool) {
	l.Exposed.Store(true)
	l.Loops.Add(1)
	defer l.Loops.Add(-1)
	defer l.noteReport() // of a step that has left the loop, or panicked
	search := l.search(t)
	for first := 0; first < l.Controls.Len(); first += Block {
		usual, elsewhere := search.inUsual.members(&l.Index, first/Block), search.elsewhere.members(&l.Index, first/Block)
		// An agent that may have jobs elsewhere is searched by itself, after the others that come before it.
		for usual &^= elsewhere; ; elsewhere &= elsewhere - 1 {
			if l.word = usual & (elsewhere&-elsewhere - 1); l.word != 0 {
				usual &^= l.word
				if l.first, l.slot, l.states, l.size = first, search.usual, l.States.At(first), l.States.Size; !l.step(visit) {
					return
				}
			}
			if elsewhere == 0 {
				break
			}
			l.first = first + bits.TrailingZeros64(elsewhere)
			if !l.Layout.EachJob(l.States.At(l.first), t, func(at JobSlot, s Pointer) bool {
				l.word, l.slot, l.states = 1, at, s
				return l.step(visit)
			}) {
				return
			}
		}
	}
}

// step visits the word, once the jobs of its sleepers are as old as they should be.
func (l *jobLoop) step(visit func() bool) bool {
	if l.Sleepers.Len() > 0 {
		for word := l.word & (l.Sleepers.Asleep[uint(l.first)/Block] >> (uint(l.first) % Block)); word != 0; word &= word - 1 {
			if k := bits.TrailingZeros64(word); l.slot.Running(l.state(k)) && l.Controls.Items[l.first+k]&Unlisted == 0 {
				l.slot.CatchUp(l.state(k), l.Clocks.Of(l.first+k).Get())
			}
		}
	}
	return visit()
}

func (l *jobLoop) state(k int) Pointer { return unsafe.Add(l.states, uintptr(k)*l.size) }

// noteReport has the next tick wake the agent whose turn it is, if that sleeps and its job no longer runs.
func (l *jobLoop) noteReport() {
	if k := bits.TrailingZeros64(l.word); l.word != 0 && l.Sleepers.Has(l.first+k) && !l.slot.Running(l.state(k)) {
		l.Sleepers.Report(l.first + k)
	}
}
