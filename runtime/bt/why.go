package bt

import (
	"slices"
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/internal/label"
)

// Why tells one tick of one agent. It is zero until a tick has been explained, and is the caller's to keep.
type Why struct {
	Tree   string
	Now    time.Duration
	Status Status
	Cause  Cause // if the tree failed, where that began
	// Steps has the nodes that ran, were asked about, were stopped or are out, in the order of the [Outline].
	Steps []Step
}

// Step is what happened to one node in a tick. Of a node that was ticked or asked more than
// eight times, it has the first seven results or answers, and the last.
type Step struct {
	// Line is the node as the Outline has it. Its Values also has the variables whose scope ended in the tick.
	Line
	Results    []Status // what it returned, in order
	Answers    []Answer // of its when, and of its own condition, in order
	Remembered bool     // it is a task that was not called, since its answer was remembered
	Error      string   // that its leaf returned, or panicked with
	CutShort   bool     // a panic, or an error in a strict tree, left it without a result

	Stopping bool // it was asked to stop, and held
	Stopped  bool // it was canceled
	// For is why it was: the branch that took over, the when that no longer wanted it, or the node above that gave up.
	For Cause
	// Cause is where its failure began, if it failed or is out. It is zero if that was before Explain.
	Cause Cause
}

// Answer is what a condition said, or a part of one.
type Answer struct {
	Text       string // when(aggro, mana >= 20), or for a part: mana >= 20
	Yes        bool
	Remembered bool     // it was not asked in this tick
	Values     []string // the sides of a comparison that are not constant, or what "x := expr" gave
	Error      string   // that ended the asking
	// Parts are those that were asked, in order. A ! is not part of their Text, nor of their answer.
	Parts []Answer
}

// Cause is the node at which something began. The zero value is none.
type Cause struct {
	ID     string // the same as that of the node's [Line]
	Name   string
	Source string        // guard.bt:12
	At     time.Duration // the now of that tick
	Error  string
}

// String returns a line of text for the tree, one for each step, and one for each part of a condition. Nodes that run begin with ">".
func (w Why) String() string {
	if w.Status == 0 {
		return "no tick has been explained\n"
	}
	var text strings.Builder
	write := func(mark string, depth int, line string) {
		text.WriteString(mark + strings.Repeat("  ", max(depth, 0)) + label.Plain(line) + "\n")
	}
	head := w.Tree + " at " + w.Now.String() + ": " + w.Status.String()
	if w.Cause.ID != "" {
		head += ", from " + w.Cause.Name + note(" (", w.Cause.Source, ")") + note(": ", w.Cause.Error, "")
	}
	write("", 0, head)
	for _, step := range w.Steps {
		mark := "  "
		if step.Running {
			mark = "> "
		}
		write(mark, step.Depth, label.Node(step.Plugged, step.When, step.Name)+": "+step.Summary()+step.marks())
		for _, line := range step.questions() {
			write("  ", step.Depth+1, "? "+line)
		}
	}
	return text.String()
}

// note returns text between two others, or nothing if it is empty.
func note(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// Summary says in a few words what happened to the node, without its Answers.
func (s Step) Summary() string {
	var said []string
	if events := s.events(); len(events) > 0 {
		said = append(said, strings.Join(events, ", then "))
	}
	if s.Remembered {
		said = append(said, "remembered")
	}
	if s.Error != "" {
		said = append(said, "error: "+s.Error)
	}
	if s.CutShort {
		said = append(said, "cut short")
	}
	if s.Stopping && !s.Stopped {
		said = append(said, "asked to stop"+note(" because of ", s.For.Name, ""))
	}
	switch {
	case s.Out && s.Cause.ID != "":
		said = append(said, "out since "+s.Cause.At.String()+", when "+s.Cause.Name+" failed"+note(": ", s.Cause.Error, ""))
	case s.Out:
		said = append(said, "out")
	case len(said) == 0:
		return "not ticked"
	}
	return strings.Join(said, "; ")
}

// events has the results, and a cancel among them. That came last, unless the node has started again.
func (s Step) events() (events []string) {
	for _, status := range s.Results {
		events = append(events, status.String())
	}
	if !s.Stopped {
		return events
	}
	at := len(events)
	if at > 0 && (s.Running || s.Results[at-1] != Running) {
		at--
	}
	return slices.Insert(events, at, "stopped"+note(" because of ", s.For.Name, ""))
}

// marks are those of the Outline, but for what the Summary says.
func (s Step) marks() string {
	line := s.Line
	line.Out = false
	return line.marks()
}

// questions has the lines of all the Answers.
func (s Step) questions() (all []string) {
	before := map[string][]string{}
	for _, answer := range s.Answers {
		lines := answer.lines()
		switch earlier, again := before[answer.Text]; {
		case !again:
			all = append(all, lines...)
		case slices.Equal(lines, earlier):
			all = append(all, "again, the same")
		default:
			for _, line := range lines {
				all = append(all, "again, "+line)
			}
		}
		before[answer.Text] = lines
	}
	return all
}

// String returns the answer without its Parts, as in "mana >= 20: no, 7".
func (a Answer) String() string {
	answer := "no"
	switch {
	case a.Error != "":
		answer = "error: " + a.Error
	case a.Yes:
		answer = "yes"
	}
	if answer += note(", ", strings.Join(a.Values, " and "), ""); a.Remembered {
		answer += " (remembered)"
	}
	return a.Text + ": " + answer
}

// lines has the parts, and the whole where those do not say it all.
func (a Answer) lines() (lines []string) {
	told := !a.Remembered
	for _, part := range a.Parts {
		lines, told = append(lines, part.String()), told || part.Remembered
	}
	if !told || a.Error != "" || len(lines) == 0 {
		lines = append(lines, a.String())
	}
	return lines
}
