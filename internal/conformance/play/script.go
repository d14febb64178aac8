// Package play plays scripts against anything that ticks, and reports the first difference.
//
// A [Script] comes from a conformance case, or from [Record], which asks the model. A [Subject]
// is made by an [Implementation]: whatever has the methods of an XTree or an XBatch.
package play

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/btgen/btgen/internal/conformance/model"
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/runtime/bt"
)

// Script is what happens to a population, and what should come of it.
type Script struct {
	// Detailed is false for a conformance case, which knows only plain logs and statuses.
	Detailed bool
	Steps    []Step
}

// Step is one tick.
type Step struct {
	Now       time.Duration
	Some      []int     // the positions to tick, or nil for all
	Turns     []Turn    // by agent
	Broadcast bt.Signal // sent after the calls of the turns, unless it is ""

	Counts []Tally  // by written node; nil if not known
	Once   []string // the batch leaves that one goroutine may call only once
}

// Turn is one agent's part in a Step.
type Turn struct {
	Calls  []Call // made just before the tick
	Inputs map[string]string

	Log      []string
	Result   Result
	Erred    bool
	Missed   bool           // an audit reports a missed signal
	Activity model.Activity // zero if not known
	Marks    []Marks        // by written node; nil if not known
}

// Call names a method that controls an agent.
type Call string

// The calls.
const (
	Cancel  Call = "CANCEL"
	Restart Call = "RESTART"
	Reset   Call = "RESET"
	Pause   Call = "PAUSE"
	Resume  Call = "RESUME"
	Ping    Call = "PING"
	Pong    Call = "PONG"
)

// signals has what each call that is a signal sends.
var signals = map[Call]bt.Signal{Ping: probe.Ping, Pong: probe.Pong}

// Result is what an agent's tree says of itself after a tick.
type Result struct {
	Status   bt.Status
	Outcome  bt.Outcome
	Finished bool
}

// Tally is the numbers of a bt.Count.
type Tally struct{ Success, Running, Failure int }

// Marks is the state that a bt.Line shows.
type Marks struct{ Running, Holding, Out, Cooling bool }

// Agents returns the size of the population.
func (s *Script) Agents() int { return len(s.Steps[0].Turns) }

// Only returns the part of one agent, as a script of its own. All ticks of s must be of all agents.
func (s *Script) Only(agent int) *Script {
	only := &Script{Detailed: s.Detailed}
	for _, step := range s.Steps {
		only.Steps = append(only.Steps, Step{Now: step.Now, Turns: step.Turns[agent : agent+1], Broadcast: step.Broadcast})
	}
	return only
}

// story returns one agent's turns up to a step, much as cases are written.
func (s *Script) story(agent, last int) string {
	var text strings.Builder
	for _, step := range s.Steps[:last+1] {
		turn := step.Turns[agent]
		fmt.Fprintf(&text, "  %v", step.Now.Seconds())
		for _, call := range turn.Calls {
			fmt.Fprintf(&text, " %s", call)
		}
		if step.Broadcast != "" {
			fmt.Fprintf(&text, " (%s to all)", step.Broadcast)
		}
		if step.Some != nil && !slices.Contains(step.Some, agent) {
			text.WriteString(" (not ticked)")
		}
		for _, name := range slices.Sorted(maps.Keys(turn.Inputs)) {
			text.WriteString(" " + strings.TrimSuffix(name+"="+turn.Inputs[name], "="))
		}
		fmt.Fprintf(&text, " -> %s | %v\n", strings.Join(turn.Log, " "), turn.Result.Status)
	}
	return text.String()
}
