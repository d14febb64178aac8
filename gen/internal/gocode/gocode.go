// Package gocode carries the user's Go from the binder to the emitter. It leaves
// package names open, so that the emitter can pick imports that clash with nothing.
package gocode

import "strings"

// Code is a Go expression or type on one line, without comments.
type Code []Part

// Part is raw text or, with Path set, the name Text in another package.
type Part struct {
	Text    string
	Path    string // import path
	Package string // that package's own name
}

// Raw returns code that names no other package.
func Raw(text string) Code { return Code{{Text: text}} }

// String spells the code with each package's own name.
func (c Code) String() string {
	var b strings.Builder
	for _, p := range c {
		if p.Path != "" {
			b.WriteString(p.Package + ".")
		}
		b.WriteString(p.Text)
	}
	return b.String()
}

// Form says how an operand is evaluated.
type Form uint8

// The forms.
const (
	Expression Form = iota // Code as it stands
	Function               // Code(world, agent, ...)
	Method                 // Code is the name of a method of the tree's first parameter
)

// Operand is the dsl.Ref of every operand that the generator binds.
type Operand struct {
	Form Form
	Code Code   // for task(T), the composite literal T{}
	Args []Code // as written, with subtree parameters replaced

	// Type is the type of a struct value, or the element type of a batch leaf's out.
	// A batch leaf without out has none: it returns one result for all its agents, or nothing.
	Type Code

	// Convert marks a result that is not exactly bool, bt.Status, float64, int64
	// or time.Duration, whichever its dsl.Result stands for.
	Convert bool
	// Unsigned marks an integer result that may not fit in an int64.
	Unsigned bool
}

func (o *Operand) String() string { return o.Code.String() }
