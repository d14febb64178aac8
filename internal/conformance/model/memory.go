package model

import (
	"slices"
	"time"

	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// answer is what conditions said. A task that is running counts as a no.
type answer struct {
	yes   bool
	value string // of a when's variable
}

// memory is a remembered answer. The zero value has none.
type memory struct {
	answer
	known    bool
	expires  bool
	until    time.Duration
	reported bool // by the audit
}

// question asks conditions or calls a task. ok is false after an error.
type question func() (said answer, ok bool)

// consult returns the answer in m if that stands, and otherwise asks, and remembers what the options say to.
func (a *Agent) consult(m *memory, options shape.Memory, yesStands bool, ask question) (said answer, ok, fresh bool) {
	if m.known && (!m.yes || yesStands) && (!m.expires || a.now < m.until) {
		return m.answer, true, false
	}
	a.stir(Unsure)
	*m = memory{}
	next := memory{known: options.Remembers(), expires: options.Every != nil}
	if next.expires {
		length, ok := a.length(*options.Every)
		if !ok {
			return answer{}, false, true
		}
		next.until = a.deadline(a.now, length)
	}
	if next.answer, ok = ask(); ok {
		*m = next
	}
	return next.answer, ok, true
}

// decide is consult for conditions, which are audited.
func (a *Agent) decide(m *memory, options shape.Memory, yesStands bool, ask question) answer {
	said, _, fresh := a.consult(m, options, yesStands, ask)
	if !fresh && options.Audited() && !m.reported {
		a.auditing = true
		if truth, ok := ask(); ok && truth != said {
			m.reported, a.missed = true, append(a.missed, options)
		}
		a.auditing = false
	}
	return said
}

// conditionPasses asks the condition of a WaitUntil or a RepeatWhile.
func (n *node) conditionPasses() bool {
	bodyRuns := n.runningChild() >= 0
	return n.Condition == nil || n.agent.decide(&n.memory, n.Memory, bodyRuns, func() (answer, bool) {
		passed, ok := n.agent.askAll(n.Condition)
		return answer{yes: passed}, ok
	}).yes
}

// Signal sends s to the agent's tree, and to each tree in a socket.
func (a *Agent) Signal(s bt.Signal) {
	a.disturbed = true
	for _, n := range a.nodes {
		n.pending[s] = true
		if slices.Contains(n.Memory.On, s) {
			n.memory = memory{}
		}
		if slices.Contains(n.WhenMemory.On, s) {
			n.whenMemory, n.out = memory{}, false
		}
	}
}

// set gives a variable a value, which every when that mentions it has yet to see.
func (a *Agent) set(v *shape.Variable, value string) {
	a.values[v] = value
	for _, n := range a.nodes {
		if n.whenMemory.known && n.Mentions(v) {
			n.whenMemory = memory{}
		}
	}
}
