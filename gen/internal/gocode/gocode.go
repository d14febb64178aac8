// Package gocode carries the user's Go from the binder to the emitter. It leaves
// package names open, so that the emitter can pick imports that clash with nothing.
package gocode

import (
	"go/token"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
)

// Code is a Go expression or type on one line, without comments.
type Code []Part

// Part is raw text or, with Path set, the name Text in another package. With any other field set it has no text.
type Part struct {
	Text    string
	Path    string // import path
	Package string // that package's own name

	Context  ir.Context // the world or the agent
	Variable *dsl.Variable
	Step     *Step // only while the binder works: an operand has a Variable in its place
}

// Step is a part of an expression that is evaluated ahead of it.
type Step struct {
	Value *dsl.Operand
	// After is && or || if the step before this one is its left side, and so decides whether it is evaluated.
	After token.Token
	Size  int // of the code that it stands for
}

// The tree's parameters.
var (
	World = Code{{Context: ir.TheWorld}}
	Agent = Code{{Context: ir.TheAgent}}
)

// Raw returns code that names no other package.
func Raw(text string) Code { return Code{{Text: text}} }

func (p Part) isRaw() bool { return p == Part{Text: p.Text} }

// String spells the code with each package's own name, and a blank for what only the emitter can name.
func (c Code) String() string {
	var b strings.Builder
	for _, p := range c {
		if p.Path != "" {
			b.WriteString(p.Package + ".")
		} else if !p.isRaw() {
			b.WriteString("_")
		}
		b.WriteString(p.Text)
	}
	return b.String()
}

// Contains reports whether the code's raw text has s in it.
func (c Code) Contains(s string) bool {
	return slices.ContainsFunc(c, func(p Part) bool { return strings.Contains(p.Text, s) })
}

// HasSteps reports whether a part of the code is evaluated ahead of it.
func (c Code) HasSteps() bool {
	return slices.ContainsFunc(c, func(p Part) bool { return p.Step != nil })
}

// IsFixed reports whether the code depends on nothing that a tick gives it.
func (c Code) IsFixed() bool { return !c.IsPerAgent() && !slices.Contains(c, World[0]) }

// IsPerAgent reports whether the code depends on the agent or its variables.
func (c Code) IsPerAgent() bool {
	return slices.ContainsFunc(c, func(p Part) bool { return p.Context == ir.TheAgent || p.Variable != nil || p.Step != nil })
}

// Form says how an operand is evaluated.
type Form uint8

// The forms.
const (
	Expression  Form = iota // Code as it stands
	Function                // Code(world, agent, ...)
	Method                  // Code is the name of a method of the tree's first parameter
	AgentMethod             // Code is the name of a method of the agent, in a tree with a world
)

// Operand is the dsl.Ref of every operand that the generator binds.
type Operand struct {
	Form   Form
	Code   Code   // for task(T), the composite literal T{}
	Args   []Code // as written, with subtree parameters replaced
	Spread bool   // "..." follows the last of Args
	// Each has the indexes of a batch leaf's Args that are one agent's element of a slice. Each such argument is one Variable.
	Each []int

	// Type is the type of a struct value, or the element type of a batch leaf's out.
	// A batch leaf without out has none: it returns one result for all its agents, or nothing.
	Type Code

	// Convert marks a result that is not exactly bool, bt.Status, float64, int64
	// or time.Duration, whichever its dsl.Result stands for.
	Convert bool
	// Unsigned marks an integer result that may not fit in an int64.
	Unsigned bool
	// Shown says how the Sides of a comparison are shown to whoever explains a tick.
	Shown [2]Showing

	// Bare has the methods of a struct that leave out the tree's parameters.
	Bare []ir.Method
	// Kept and KeptForParent have the paths to a struct's kept fields, such as ".next", or Unnameable.
	Kept, KeptForParent []string
}

// Unnameable stands for the path to a field that the package cannot name.
const Unnameable = "?"

// Call returns the call of a leaf with the tree's parameters, of which agent is the last, then extra, and then its Args.
func (o *Operand) Call(hasWorld bool, agent Code, extra ...Code) Code {
	args := slices.Concat([]Code{World, agent}, extra, o.Args)
	if !hasWorld || o.Form == AgentMethod {
		args = args[1:]
	}
	call := []Code{o.Code, Raw("(")}
	if o.Form != Function {
		call, args = append([]Code{args[0], Raw(".")}, call...), args[1:]
	}
	for k, arg := range args {
		if k > 0 {
			call = append(call, Raw(", "))
		}
		call = append(call, arg)
	}
	if o.Spread {
		call = append(call, Raw("..."))
	}
	return Join(append(call, Raw(")"))...)
}

func (o *Operand) String() string { return o.Code.String() }
