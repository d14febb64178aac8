package play

import (
	"fmt"
	"slices"
	"time"

	"github.com/btgen/btgen/internal/conformance/model"
	"github.com/btgen/btgen/runtime/bt"
)

// sleeper is a Subject that skips agents, as all but the model do.
type sleeper interface {
	Due() (time.Duration, bool)
	SetAudit(on bool)
}

// due reports whether the subject says that a tick at now could do anything.
func (p Player) due(now time.Duration) bool {
	at, ok := p.Subject.(sleeper).Due()
	return ok && at <= now
}

// leavesOut reports whether tick k is not to be made.
func (p Player) leavesOut(script *Script, k int) bool {
	// These calls happen at the time of the last tick, and only a tick tells of the status that they leave.
	needsTick := func(step Step) bool {
		return slices.ContainsFunc(step.Turns, func(turn Turn) bool {
			return slices.ContainsFunc(turn.Calls, func(call Call) bool { return call == Cancel || call == Restart || call == Reset })
		})
	}
	return p.OnlyWhenDue && !p.due(script.Steps[k].Now) && !slices.ContainsFunc(script.Steps[k:min(k+2, len(script.Steps))], needsTick)
}

// checkLeftOut checks that the tick would have done nothing.
func (p Player) checkLeftOut(step Step) error {
	for i, result := range p.Subject.Results() {
		if turn := step.Turns[i]; len(turn.Log) > 0 || turn.Erred || turn.Result.Finished || turn.Result.Status != result.Status {
			return fmt.Errorf("the tick was left out, since Due said that agent %d had nothing to do", i)
		}
	}
	return nil
}

// mustAndMay returns how many agents a tick has to visit, and how many it is allowed to.
func (p Player) mustAndMay(step Step) (must, may int) {
	for _, turn := range step.Turns {
		if turn.Activity == model.Busy {
			must++
		}
		if turn.Activity != model.Still || !p.Sleeps {
			may++
		}
	}
	return must, may
}

// checkDue runs just before the tick.
func (p Player) checkDue(step Step) error {
	if _, ok := p.Subject.(sleeper); !ok {
		return nil
	}
	switch must, may := p.mustAndMay(step); {
	case must > 0 && !p.due(step.Now):
		return fmt.Errorf("nothing is due, but %d agents have something to do", must)
	case may == 0 && step.Some == nil && p.due(step.Now):
		return fmt.Errorf("a tick is due, but all %d agents should be asleep", len(step.Turns))
	}
	return nil
}

func (p Player) checkAwake(step Step, anyMay bool) error {
	p.Sleeps = p.Sleeps && !anyMay
	subject, ok := p.Subject.(interface{ Awake() int })
	if !ok {
		return nil
	}
	if must, may := p.mustAndMay(step); subject.Awake() < must || subject.Awake() > may {
		return fmt.Errorf("%d agents were awake, want %d to %d", subject.Awake(), must, may)
	}
	return nil
}

// Audit says when the audit is on.
type Audit uint8

// The choices.
const (
	Never     Audit = iota
	Always          // and it must report just what the model does
	Sometimes       // on for two ticks, and off for two
)

func (a Audit) at(tick int) bool { return a == Always || a == Sometimes && tick%4 < 2 }

func (p Player) checkMissed(turn Turn, i, tick int, reported report) error {
	switch missed := reported.missed[i]; {
	case missed != nil && (!p.Audit.at(tick) || p.Audit == Always && p.World.Detailed && !turn.Missed):
		return fmt.Errorf("the audit reported %w", missed)
	case missed == nil && p.Audit == Always && turn.Missed && !reported.cut:
		return fmt.Errorf("the audit did not report %w", bt.ErrMissedSignal)
	}
	return nil
}
