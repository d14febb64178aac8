package dsl

// Variable is a value that a tree names with ":=". Variables are told apart by address, not by name.
type Variable struct {
	Name string
	Type *Type
}

// Type is a Go type, as far as the checker and lowering need to know it.
type Type struct {
	// ID is the same for identical types only. Variables that are never in scope together
	// share storage for values of one ID.
	ID   string
	Name string // as a message spells it
	Elem *Type  // of a List

	// Incomparable and Unsavable name the part of the type that == cannot compare without
	// the risk of a panic, and the part that a snapshot cannot hold. They are "" if there is none.
	Incomparable, Unsavable string

	Plain bool // holds no pointer, so a value that is left behind keeps nothing alive

	Ref Ref // the binder's own record of the type
}

// Step works out a part of an operand for one agent, ahead of the rest.
type Step struct {
	Var   *Variable // which the later steps and the operand read
	Value *Operand
	If    *Operand // a plain bool without which the step is skipped, or nil
}

// MayFail reports whether the operand, or one of its steps, can give an error.
func (o *Operand) MayFail() bool { return o.Fallible || o.StepsMayFail() }

// StepsMayFail reports whether one of the operand's steps can give an error.
func (o *Operand) StepsMayFail() bool {
	for _, step := range o.Steps {
		if step.Value.MayFail() {
			return true
		}
	}
	return false
}

// Result returns the struct task whose value the node would give to a variable, or nil if it has none.
func (n *Node) Result() *Node {
	if last := n.last(); last.Kind == Task && last.Arg != nil && last.Arg.Struct != nil {
		return last
	}
	return nil
}

// last looks through the nodes that pass on a task's value.
func (n *Node) last() *Node {
	for len(n.Children) > 0 && (n.Kind.row().passesResult || n.Implicit) {
		n = n.Children[len(n.Children)-1]
	}
	return n
}
