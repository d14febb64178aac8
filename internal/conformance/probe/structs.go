package probe

import (
	"fmt"
	"math"

	"github.com/btgen/btgen/runtime/bt"
)

// Stepper is a task that succeeds on its Left-th tick, unless it is scripted.
type Stepper struct {
	Name string
	Left int
}

// Start logs the start.
func (s *Stepper) Start(w *World, i int) { w.log(i, "start:"+s.Name, "") }

// Tick takes a step.
func (s *Stepper) Tick(w *World, i int) bt.Status {
	status := w.Work(i, s.Name)
	if s.Left--; s.Left <= 0 && status == bt.Running {
		return bt.Success
	}
	return status
}

// End logs the end.
func (s *Stepper) End(w *World, i int, outcome bt.Outcome) { w.end(i, s.Name, outcome, s.Left) }

// Errand is a task like WatchErr, whose start can fail too.
type Errand struct {
	Name  string
	ticks int
}

// Start fails if the input "start:" plus the name says so.
func (e *Errand) Start(w *World, i int) error { return w.DoErr(i, "start:"+e.Name) }

// Tick follows the script.
func (e *Errand) Tick(w *World, i int, t bt.Task) (bt.Status, error) {
	e.ticks++
	return w.WatchErr(i, t, e.Name)
}

// End logs the end.
func (e *Errand) End(w *World, i int, outcome bt.Outcome) { w.end(i, e.Name, outcome, e.ticks) }

func (w *World) end(i int, name string, outcome bt.Outcome, value int) {
	event := "end:"
	if outcome == bt.Canceled {
		event = "halt:"
	}
	w.log(i, event+name, fmt.Sprintf("(%v,%d)", outcome, value))
}

// Counter is a task like Work that has no hooks, and logs how often this run was ticked.
type Counter struct {
	Name  string
	ticks int
}

// Tick follows the script.
func (c *Counter) Tick(w *World, i int) bt.Status {
	c.ticks++
	w.log(i, c.Name, fmt.Sprintf("(%d)", c.ticks))
	return w.status(i, c.Name)
}

// Mark is a state.
type Mark struct{ Name string }

// Enter logs the start.
func (m Mark) Enter(w *World, i int) { w.log(i, "enter:"+m.Name, "") }

// Exit logs the end.
func (m Mark) Exit(w *World, i int) { w.log(i, "exit:"+m.Name, "") }

// Gate is a state whose Enter can fail, and leaves a value for Exit.
type Gate struct {
	Name   string
	events int
}

// Enter fails if the input "start:" plus the name says so.
func (g *Gate) Enter(w *World, i int) error {
	g.events += 1 + len(w.Logs[i])
	return w.DoErr(i, "start:"+g.Name)
}

// Exit logs the end.
func (g *Gate) Exit(w *World, i int) { w.log(i, "exit:"+g.Name, fmt.Sprintf("(%d)", g.events)) }

// Relay is a custom node that does whatever its one child does.
type Relay struct{}

// Tick ticks the child.
func (Relay) Tick(_ *World, _ int, children bt.Children) bt.Status { return children.Tick(0) }

// Conduit is a Relay that leaves out the tree's parameters, and lets its agent sleep.
type Conduit struct{}

// Tick ticks the child.
func (Conduit) Tick(children bt.Children) bt.Status {
	children.Sleep(math.MaxInt64)
	return children.Tick(0)
}

// Scout is a task like Work that leaves a result.
type Scout struct{ Name, Found string }

// Tick follows the script, and notes the input "v".
func (s *Scout) Tick(w *World, i int) bt.Status {
	s.Found = w.Inputs[i]["v"]
	return w.Work(i, s.Name)
}

// End adds the input "u" to the result.
func (s *Scout) End(w *World, i int, outcome bt.Outcome) {
	s.Found += w.Inputs[i]["u"]
	w.end(i, s.Name, outcome, len(s.Found))
}

// Veteran is a task like Work that logs how often it has started: ever, in its parent's run, and in its own.
type Veteran struct {
	Name   string
	Ever   int `bt:"keep"`
	Lately int `bt:"keep=parent"`
	Now    int
}

// Start fails unless the input "start:" plus the name lets it go on.
func (v *Veteran) Start(w *World, i int) bool {
	v.Ever, v.Lately, v.Now = v.Ever+1, v.Lately+1, v.Now+1
	return w.Try(i, "start:"+v.Name, true)
}

// Tick follows the script.
func (v *Veteran) Tick(w *World, i int) bt.Status {
	w.log(i, v.Name, fmt.Sprintf("(%d,%d,%d)", v.Ever, v.Lately, v.Now))
	return w.status(i, v.Name)
}

// Turnstile is a state that counts how often it was left.
type Turnstile struct {
	Name  string
	exits int `bt:"keep"`
}

// Enter fails unless the input "start:" plus the name lets it go on.
func (t *Turnstile) Enter(w *World, i int) bool { return w.Try(i, "start:"+t.Name, true) }

// Exit logs the count.
func (t *Turnstile) Exit(w *World, i int) {
	t.exits++
	w.log(i, "exit:"+t.Name, fmt.Sprintf("(%d)", t.exits))
}
