package importer

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// builtIn is a node of behavior3go v0.0.4.
type builtIn struct {
	category string
	// translate fills in an element, which has its children and what they can do. x is the value of the property.
	translate func(e *element, x int64)
	property  string
	most      int64
}

// A count must be an int on every system, and a length a time.Duration even with a millisecond added.
const (
	mostLoops        = math.MaxInt32
	mostMilliseconds = math.MaxInt64/int64(time.Millisecond) - 1
)

// Log is a stub, so that people can send it to their own logger.
var builtIns = map[string]builtIn{
	"Sequence":    {category: composite, translate: reactive("ReactiveSequence")},
	"Priority":    {category: composite, translate: reactive("ReactiveFallback")},
	"MemSequence": {category: composite, translate: plain("Sequence")},
	"MemPriority": {category: composite, translate: plain("Fallback")},

	"Inverter":           {category: decorator, translate: plain("Invert")},
	"Limiter":            {decorator, limiter, "maxLoop", mostLoops},
	"MaxTime":            {decorator, maxTime, "maxTime", mostMilliseconds},
	"Repeater":           {decorator, loop("Custom(behavior3.Repeater{MaxLoop: %d})", plain("Forever")), "maxLoop", mostLoops},
	"RepeatUntilFailure": {decorator, loop("Repeat(%d)", untilFailure), "maxLoop", mostLoops},
	"RepeatUntilSuccess": {decorator, loop("Retry(%d)", plain("RepeatUntilSuccess")), "maxLoop", mostLoops},

	"Succeeder": {category: action, translate: plain("Succeed")},
	"Failer":    {category: action, translate: plain("Fail")},
	"Runner":    {category: action, translate: func(e *element, _ int64) { e.head, e.runs = "Idle", true }},
	"Error":     {category: action, translate: plain("Custom(behavior3.Error{})")},
	"Wait":      {action, wait, "milliseconds", mostMilliseconds},
}

func (b builtIn) apply(n *node, e *element) error {
	if b.category == decorator && len(n.children) == 0 {
		e.fail(n.Name + " has no child")
		e.note("this %s has no child, so it is an error to reach it, as in behavior3go", n.Name)
		return nil
	}
	var x float64
	if b.property != "" {
		v := n.Properties.get(b.property)
		var ok bool
		if x, ok = v.number(); !ok {
			return fmt.Errorf("%v needs a number for %q, and has %s", n, b.property, mention(string(v)))
		} else if x > float64(b.most) {
			return fmt.Errorf("%v has %s for %q, which may be at most %d", n, mention(string(v)), b.property, b.most)
		}
	}
	b.translate(e, int64(max(x, -1))) // behavior3go drops a fraction too
	return nil
}

// fail makes the element give behavior3go's status ERROR.
func (e *element) fail(reason string) {
	e.head = "Custom(behavior3.Error{Reason: " + strconv.QuoteToGraphic(reason) + "})"
}

func plain(head string) func(*element, int64) {
	return func(e *element, _ int64) { e.head = head }
}

func reactive(head string) func(*element, int64) {
	return func(e *element, _ int64) {
		e.head = head
		for k, child := range e.children {
			e.leavesRunning = e.leavesRunning || k > 0 && child.runs
		}
	}
}

// wait adds a millisecond, since behavior3go waits until more than its length has passed, in whole milliseconds.
func wait(e *element, milliseconds int64) {
	e.head, e.runs = fmt.Sprintf("Wait(%dms)", milliseconds+1), milliseconds >= 0
}

const refused = "behavior3go refuses to load a %s below 1; here "

func limiter(e *element, times int64) {
	e.head, e.counts = fmt.Sprintf("Custom(behavior3.Limiter{MaxLoop: %d})", max(times, 0)), true
	if times < 1 {
		e.note(refused+"the child never runs", "maxLoop")
	}
}

func maxTime(e *element, milliseconds int64) {
	e.head = fmt.Sprintf("Custom(behavior3.MaxTime{Limit: %dms})", max(milliseconds, 0))
	if milliseconds < 1 {
		e.note(refused+"time runs out after a millisecond", "maxTime")
	}
	if e.runs {
		e.note("when time runs out, behavior3go may close the wrong nodes, and hides an error of the child; " +
			"here just the child is canceled, and an error ends the tick")
	}
}

func loop(counted string, endless func(*element, int64)) func(*element, int64) {
	return func(e *element, times int64) {
		if times < 0 { // the editor's default, and its word for no limit
			endless(e, times)
			e.runs = true
			e.note(refused+"the loop has no limit, and starts its child at most once in a tick", "maxLoop")
			return
		}
		e.head = fmt.Sprintf(counted, times)
		if times == 0 {
			e.note(refused+"the child never runs", "maxLoop")
		} else if times > 1 && e.leavesRunning {
			e.note("if this loop comes back, within one tick, to a running node that a Sequence or a Priority has just left, " +
				"behavior3go lets that node go on; here it starts again")
		}
	}
}

// untilFailure ends by failing, which our RepeatUntilFailure does not.
func untilFailure(e *element, _ int64) {
	inner := &element{head: "RepeatUntilFailure", children: e.children}
	inner.measure()
	e.head, e.children = "Invert", []*element{inner}
}
