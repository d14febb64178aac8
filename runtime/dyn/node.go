package dyn

import (
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
)

// Node is a part of a tree, for [Build]. It never changes, and may be used in any number of
// places, each with its own state. A mistake in making one is reported by Build.
//
// Nodes with children take W and A from them. The others are told: Task[*World, int](flee).
type Node[W, A any] struct {
	source *dsl.Node
	faults faults
}

// Build checks a tree. Several nodes in its body run as a Sequence.
// The error, if any, is a [diag.Problems].
func Build[W, A any](name string, body ...Node[W, A]) (*Program[W, A], error) {
	return build(&dsl.Tree{Name: name}, body)
}

// BuildRestarting is [Build] for a tree that starts again on the tick after it ends.
func BuildRestarting[W, A any](name string, body ...Node[W, A]) (*Program[W, A], error) {
	return build(&dsl.Tree{Name: name, Restarts: true}, body)
}

// Header is what a .bt file says of a tree before its body.
type Header struct {
	Name     string
	Restarts bool // it starts again on the tick after it ends
	Strict   bool // an agent's first error ends its tick, and its tree
}

// BuildWith is [Build] for any header.
func BuildWith[W, A any](header Header, body ...Node[W, A]) (*Program[W, A], error) {
	return build(&dsl.Tree{Name: header.Name, Restarts: header.Restarts, Strict: header.Strict}, body)
}

func build[W, A any](tree *dsl.Tree, body []Node[W, A]) (*Program[W, A], error) {
	holder := modifier(dsl.Subtree, body)
	if len(body) > 0 {
		tree.Root = holder.source.Children[0]
	}
	found := dsl.Validate(tree)
	if strings.TrimSpace(tree.Name) == "" {
		found.Add(diag.Errorf(0, "a tree's name cannot be empty"))
	}
	for _, fault := range holder.faults {
		found.Add(fault)
	}
	problems := found.Resolve(nil)
	if problems.Failed() {
		return nil, problems
	}
	return compile[W, A](tree, problems), nil
}

// faults are the mistakes in a node and below it.
type faults []diag.Diagnostic

// with keeps no more than are shown, since a node that is used twice at each level would double them.
func (f faults) with(more ...diag.Diagnostic) faults {
	if len(more) == 0 || len(f) >= diag.Max {
		return f
	}
	return slices.Concat(f, more[:min(len(more), diag.Max-len(f))])
}

func composite[W, A any](kind dsl.Kind, children []Node[W, A]) Node[W, A] {
	n := Node[W, A]{source: &dsl.Node{Kind: kind, Name: kind.String()}}
	for _, child := range children {
		child = child.made()
		n.source.Children, n.faults = append(n.source.Children, child.source), n.faults.with(child.faults...)
	}
	return n
}

func modifier[W, A any](kind dsl.Kind, body []Node[W, A]) Node[W, A] {
	if len(body) > 1 || len(body) == 1 && body[0].made().source.Var != nil {
		sequence := composite(dsl.Sequence, body)
		sequence.source.Implicit = true
		body = []Node[W, A]{sequence}
	}
	return composite(kind, body)
}

// made returns n, or for the zero Node one that says what is wrong.
func (n Node[W, A]) made() Node[W, A] {
	if n.source == nil {
		return Succeed[W, A]().fault("a Node is the zero value: make it with a function such as Task")
	}
	return n
}

// copied returns a node that may be changed.
func (n Node[W, A]) copied() Node[W, A] {
	n = n.made()
	n.source = new(*n.source)
	return n
}

func (n Node[W, A]) fault(format string, args ...any) Node[W, A] {
	n.faults = n.faults.with(diag.Errorf(0, format, args...))
	return n
}

// written gives a new node its argument's text and mistakes.
func (n Node[W, A]) written(text string, mistakes faults) Node[W, A] {
	n.source.Name, n.faults = call(n.source.Name, text), n.faults.with(mistakes...)
	return n
}

// taking gives a new node its argument.
func (n Node[W, A]) taking(role dsl.Role, form any) Node[W, A] {
	arg := argumentOf[W, A](role, form)
	n.source.Arg = arg.operand
	return n.written(arg.text, arg.faults)
}

// asking gives a new node its condition.
func (n Node[W, A]) asking(c Condition[W, A]) Node[W, A] {
	if c.variable != nil {
		c = c.misplacedFound()
	}
	if c.signal != "" && n.source.Kind != dsl.WaitUntil {
		c = c.misplacedSignal()
	}
	n.source.Cond, n.source.Signal = c.asked(), c.signal
	return n.written(c.text, c.faults)
}

// As returns the node with the name that traces and counts show.
func (n Node[W, A]) As(name string) Node[W, A] {
	if n = n.copied(); strings.TrimSpace(name) == "" {
		return n.fault("a node's name cannot be empty, as that of %s is", n.source.Name)
	}
	n.source.Name, n.source.Named = name, true
	return n
}

// When guards a branch of a [Select], a [Switch], a [Choose] or a [Fallback].
func When[W, A any, F ConditionForm[W, A]](condition F, branch Node[W, A]) Node[W, A] {
	c, n := If[W, A](condition), branch.copied()
	if n.source.When != nil {
		return n.fault("%s has a when already: join the conditions with And", n.source.Name)
	}
	n.source.When = &dsl.When{Text: call("when", c.text), Cond: c.asked(), Signal: c.signal, Cooldown: c.cooldown, Var: c.variable}
	n.faults = n.faults.with(c.faults...)
	return n
}

// Force makes a branch with a [When] cancel a running branch below it, even if that holds.
func Force[W, A any](branch Node[W, A]) Node[W, A] {
	return branch.withOption("force: true", func(when *dsl.When) { when.Force = true })
}

// Times keeps the [When] of a branch from passing once the branch has succeeded count times.
func Times[W, A any](count int, branch Node[W, A]) Node[W, A] {
	arg := argumentOf[W, A](dsl.CountRole, count)
	return branch.withOption("times: "+arg.text, func(when *dsl.When) { when.Times = arg.operand })
}

func (n Node[W, A]) withOption(text string, set func(*dsl.When)) Node[W, A] {
	if n = n.copied(); n.source.When == nil {
		return n.fault("%s is an option of a when, and %s has none: give it one with When first", text, n.source.Name)
	}
	n.source.When = new(*n.source.When)
	n.source.When.Text = extended(n.source.When.Text, text)
	set(n.source.When)
	return n
}

// Weight says how likely a branch of a [Random] is to come next. A branch without one has 1.
func Weight[W, A any, F WeightForm[W, A]](weight F, branch Node[W, A]) Node[W, A] {
	arg, n := argumentOf[W, A](dsl.WeightRole, weight), branch.copied()
	if n.source.Weight != nil {
		return n.fault("%s has a weight already", n.source.Name)
	}
	n.source.Weight, n.source.ScoreText = arg.operand, call("weight", arg.text)
	n.faults = n.faults.with(arg.faults...)
	return n
}

// Score gives a branch of a [Scored] its score.
func Score[W, A any, F ScoreForm[W, A]](score F, branch Node[W, A]) Node[W, A] {
	arg, n := argumentOf[W, A](dsl.ScoreRole, score), branch.copied()
	if n.source.Score != nil {
		return n.fault("%s has a score already", n.source.Name)
	}
	n.source.Score, n.source.ScoreText = arg.operand, call("score", arg.text)
	n.faults = n.faults.with(arg.faults...)
	return n
}

// Halt gives a [Task] a hook that runs if it is canceled while running.
func Halt[W, A any, F HookForm[W, A]](task Node[W, A], hook F) Node[W, A] {
	arg, n := argumentOf[W, A](dsl.HookRole, hook), task.copied()
	if n.source.Kind != dsl.Task || n.source.Halt != nil {
		return n.fault("%s cannot be given a halt hook: only a task has one, and only one", n.source.Name)
	}
	n.source.Halt, n.faults = arg.operand, n.faults.with(arg.faults...)
	return n
}

// Graceful makes a [Task] hold, so that it is asked to stop rather than canceled.
func Graceful[W, A any](task Node[W, A]) Node[W, A] {
	n := task.copied()
	if n.source.Kind != dsl.Task {
		return n.fault("only a task can be Graceful, and %s is none", n.source.Name)
	}
	n.source.Graceful = true
	return n
}
