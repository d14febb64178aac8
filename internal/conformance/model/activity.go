package model

import (
	"math"
	"slices"
	"time"
)

// Activity is how much an agent did in a tick. The model ticks every agent all the
// same: this is only a record, by which to judge an implementation that skips some.
type Activity uint8

// The activities, in rising order.
const (
	// Still is a tick that did nothing, with no call, signal or deadline since the one before.
	Still Activity = iota + 1
	// Unsure is any other tick that called no leaf and changed nothing.
	Unsure
	// Busy is a tick that called a leaf or changed something.
	Busy
)

// Activity returns how much the agent did in the last tick.
func (a *Agent) Activity() Activity { return a.activity }

func (a *Agent) stir(activity Activity) {
	if !a.auditing {
		a.activity = max(a.activity, activity)
	}
}

// noteNews looks at what has happened since the last tick.
func (a *Agent) noteNews() {
	ahead := slices.DeleteFunc(a.deadlines, func(at time.Duration) bool { return at <= a.now })
	if a.disturbed || len(ahead) < len(a.deadlines) {
		a.stir(Unsure)
	}
	a.deadlines, a.disturbed = ahead, false
}

// deadline returns the time that is length after start, and notes it if it lies ahead.
func (a *Agent) deadline(start, length time.Duration) time.Duration {
	at := start + length
	if at < start {
		at = math.MaxInt64
	}
	if at > a.now && !slices.Contains(a.deadlines, at) {
		a.deadlines = append(a.deadlines, at)
	}
	return at
}
