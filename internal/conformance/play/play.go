package play

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/runtime/bt"
)

// Player plays a script against a subject.
type Player struct {
	World   *probe.World // the subject's
	Subject Subject
	// Whole says that the subject is a batch on one goroutine, and so must keep to Step.Once.
	Whole bool
	// Move, if not nil, moves the subject's state to another value. It runs just before and just after each tick.
	Move func(tick int) error
	// Sleeps says that the subject must skip the agents that are asleep.
	Sleeps bool
	// OnlyWhenDue leaves out the ticks that come before the subject's Due.
	OnlyWhenDue bool
	Audit       Audit
}

// Play returns an error that describes the first difference, if there is one.
func (p Player) Play(script *Script) error {
	p.World.Detailed = script.Detailed
	unseen := false // a tick was left out, so whoever was woken for it is still awake
	for k, step := range script.Steps {
		inStory := func(err error) error {
			return fmt.Errorf("tick %d: %w\nagent 0 should do:\n%s", k, err, script.story(0, k))
		}
		p.prepare(step)
		if err := p.move(k); err != nil {
			return fmt.Errorf("before tick %d: %w", k, err)
		}
		if p.Audit != Never {
			p.Subject.(sleeper).SetAudit(p.Audit.at(k))
		}
		if err := p.checkDue(step); err != nil {
			return inStory(err)
		}
		if p.leavesOut(script, k) {
			if err := p.checkLeftOut(step); err != nil {
				return inStory(err)
			}
			unseen = true
			continue
		}
		reported, err := readReport(p.Subject.Tick(step.Some, step.Now))
		wrongAwake := p.checkAwake(step, unseen)
		unseen = false
		if err := errors.Join(err, p.move(k)); err != nil {
			return fmt.Errorf("tick %d: %w", k, err)
		}
		for i, result := range p.Subject.Results() {
			if err := cmp.Or(p.checkTurn(step.Turns[i], i, result, reported), p.checkMissed(step.Turns[i], i, k, reported)); err != nil {
				return fmt.Errorf("agent %d should do:\n%sbut %w", i, script.story(i, k), err)
			}
		}
		if err := errors.Join(reported.covers(step), p.checkOnce(step), p.checkCounts(step), wrongAwake); err != nil {
			return inStory(err)
		}
	}
	return nil
}

func (p Player) move(tick int) error {
	if p.Move == nil {
		return nil
	}
	return p.Move(tick)
}

func (p Player) prepare(step Step) {
	for i, turn := range step.Turns {
		p.World.Inputs[i], p.World.Logs[i] = maps.Clone(turn.Inputs), p.World.Logs[i][:0]
		for _, call := range turn.Calls {
			if s, ok := signals[call]; ok {
				p.Subject.Signal(i, s)
			} else {
				p.Subject.Call(call, i)
			}
		}
	}
	if step.Broadcast != "" {
		p.Subject.Broadcast(step.Broadcast)
	}
}

func (p Player) checkTurn(turn Turn, i int, result Result, reported report) error {
	if !p.World.Detailed {
		result = Result{Status: result.Status}
	}
	if log := p.World.Logs[i]; !slices.Equal(log, turn.Log) || result != turn.Result {
		return fmt.Errorf("it did -> %s | %+v, want %+v", strings.Join(log, " "), result, turn.Result)
	}
	if got := reported.first[i]; got != nil && !turn.Erred {
		return fmt.Errorf("it had the error %w", got)
	}
	if turn.Erred && reported.first[i] == nil && reported.others == 0 && !reported.cut {
		return errors.New("its error was not reported")
	}
	subject, outlined := p.Subject.(interface{ Outline(int) bt.Outline })
	if !outlined || turn.Marks == nil {
		return nil
	}
	outline := subject.Outline(i)
	if !slices.EqualFunc(outline, turn.Marks, func(l bt.Line, m Marks) bool { return m == Marks{l.Running, l.Holding, l.Out, l.Cooling > 0} }) {
		return fmt.Errorf("its outline is\n%vwant %+v", outline, turn.Marks)
	}
	return nil
}

func (p Player) checkOnce(step Step) error {
	calls := p.World.TakeBatchCalls()
	for _, name := range step.Once {
		if p.Whole && calls[name] > 1 {
			return fmt.Errorf("the batch leaf %s was called %d times", name, calls[name])
		}
	}
	return nil
}

func (p Player) checkCounts(step Step) error {
	subject, counted := p.Subject.(interface{ Counts() []bt.Count })
	if !counted || step.Counts == nil || subject.Counts() == nil {
		return nil
	}
	var got []Tally
	for _, count := range subject.Counts() {
		got = append(got, Tally{count.Success, count.Running, count.Failure})
	}
	if !slices.Equal(got, step.Counts) {
		return fmt.Errorf("the counts are\n%v, want\n%v", got, step.Counts)
	}
	return nil
}
