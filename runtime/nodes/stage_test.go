package nodes_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/nodes"
	"github.com/btgen/btgen/runtime/nodes/behavior3"
)

//go:generate go tool btgen gen

// poke is sent before every tick that is not "quiet".
const poke bt.Signal = "poke"

// stage is the world of one tick. The inputs are those of the manual's examples, and "x=err" gives an error.
type stage struct {
	inputs []string
	calls  [crowd][]string // by agent
}

func (s *stage) has(input string) bool { return slices.Contains(s.inputs, input) }

func (s *stage) a(int) bool { return s.has("a") }

func (s *stage) yes(i int, name string) { s.calls[i] = append(s.calls[i], name) }

func (s *stage) halt(i int, name string) { s.yes(i, "halt:"+name) }

func (s *stage) work(i int, name string) (bt.Status, error) {
	switch s.yes(i, name); {
	case s.has(name + "=ok"):
		return bt.Success, nil
	case s.has(name + "=fail"):
		return bt.Failure, nil
	case s.has(name + "=err"):
		return bt.Failure, errors.New("broken")
	}
	return bt.Running, nil
}

var names = dyn.Registry[*stage, int]{
	"a": (*stage).a, "yes": (*stage).yes, "halt": (*stage).halt, "work": (*stage).work, "poke": poke,
	"roll": func(*stage, int) float64 { return 0 },

	"nodes.Pipeline":     dyn.Struct(nodes.Pipeline{}),
	"nodes.Recovery":     dyn.Struct(nodes.Recovery{}),
	"nodes.Rate":         dyn.Struct(nodes.Rate{}),
	"nodes.RoundRobin":   dyn.Struct(nodes.RoundRobin{}),
	"nodes.Resume":       dyn.Struct(nodes.Resume{}),
	"nodes.Quorum":       dyn.Struct(nodes.Quorum{}),
	"nodes.Join":         dyn.Struct(nodes.Join{}),
	"behavior3.Error":    dyn.Struct(behavior3.Error{}),
	"behavior3.Limiter":  dyn.Struct(behavior3.Limiter{}),
	"behavior3.MaxTime":  dyn.Struct(behavior3.MaxTime{}),
	"behavior3.Repeater": dyn.Struct(behavior3.Repeater{}),
}

// load makes a tree of a body.
func load(header, body string) (*dyn.Program[*stage, int], error) {
	return names.Load("t.bt", fmt.Appendf(nil, `import "github.com/btgen/btgen/runtime/nodes"
import "github.com/btgen/btgen/runtime/nodes/behavior3"
subtree work(name string) { task(work(name), halt: halt(name)) }
tree T(*stage, int) %s { %s }`, header, body))
}

// player is a tree or a batch.
type player interface {
	Restart(*stage, int)
	Due() (time.Duration, bool)
	SetAudit(bool)
	MarshalBinary() ([]byte, error)
	Restore([]byte, bt.RestoreOptions) (bt.Migration, error)
}

type single interface {
	player
	Tick(*stage, int, time.Duration) (bt.Status, error)
	Signal(bt.Signal)
}

type batch interface {
	player
	Tick(*stage, int, time.Duration) error
	Broadcast(bt.Signal)
	Status(int) bt.Status
}

// crowd is the size of a batch.
const crowd = 3

// tick returns what happens as a line of an example has it: the calls and the result. The input "restart" restarts first.
func tick(p player, inputs []string, now time.Duration) (string, bt.Status) {
	s := &stage{inputs: inputs}
	var statuses []bt.Status
	var err error
	switch p := p.(type) {
	case single:
		if s.has("restart") {
			p.Restart(s, 0)
		}
		if !s.has("quiet") {
			p.Signal(poke)
		}
		statuses = make([]bt.Status, 1)
		statuses[0], err = p.Tick(s, 0, now)
	case batch:
		for i := 0; i < crowd && s.has("restart"); i++ {
			p.Restart(s, i)
		}
		if !s.has("quiet") {
			p.Broadcast(poke)
		}
		err = p.Tick(s, crowd, now)
		for i := range crowd {
			statuses = append(statuses, p.Status(i))
		}
	}
	var lines []string
	for i, status := range statuses {
		lines = append(lines, strings.Join(append(s.calls[i], "|", status.String()), " "))
	}
	line := strings.Join(slices.Compact(lines), " but ")
	if err != nil {
		line += " error"
	}
	return line, statuses[0]
}

// step is a line of an example.
type step struct {
	now    time.Duration
	inputs []string
	want   string
}

func parseSteps(text string) (steps []step, err error) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		given, want, _ := strings.Cut(line, "->")
		words := strings.Fields(given)
		now, err := time.ParseDuration(words[0] + "s")
		if err != nil {
			return nil, err
		}
		steps = append(steps, step{now, words[1:], strings.Join(strings.Fields(want), " ")})
	}
	return steps, nil
}
