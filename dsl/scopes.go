package dsl

import (
	"fmt"
	"go/token"
	"iter"

	"github.com/btgen/btgen/dsl/diag"
)

// scopes holds the rules about variables.
type scopes struct {
	report func(node *Node, at part, d diag.Diagnostic)

	inScope  map[*Variable]int
	used     map[*Variable]bool
	declared []declared
}

type declared struct {
	*Variable
	node *Node
}

// checkVariables applies the rules about variables. used has those that are known to be used.
func (r *rules) checkVariables(root *Node, used map[*Variable]bool) *scopes {
	s := &scopes{report: r.report, inScope: map[*Variable]int{}, used: used}
	s.node(root, nil)
	return s
}

func (s *scopes) node(node, parent *Node) {
	if when := node.When; when != nil && when.Var != nil {
		s.reads(node, found(when.Cond).Operand)
		s.comparable(node, parent)
		defer s.declare(node, when.Var)()
	}
	for operand := range node.Operands() {
		s.reads(node, operand)
	}
	if node.Each != nil {
		defer s.declare(node, node.Each)()
	}
	s.placement(node, parent)
	for _, child := range node.Children {
		if s.node(child, node); child.Var != nil {
			defer s.declare(child, child.Var)()
		}
	}
}

// found returns the first argument of a when.
func found(cond *Condition) *Condition {
	for cond.Op == And {
		cond = cond.X
	}
	return cond
}

// declare returns the function that ends the variable's scope.
func (s *scopes) declare(node *Node, v *Variable) func() {
	if s.inScope[v]++; s.inScope[v] > 1 {
		s.report(node, v, diag.Errorf(0, "%s is declared already, and a variable never changes or hides another", v.Name).WithFix("use another variable"))
	}
	if v.Type != nil && v.Type.Unsavable != "" {
		s.report(node, v, diag.Diagnostic{
			Message: fmt.Sprintf("an agent cannot be saved or copied while %s holds a value of type %s", v.Name, v.Type.Unsavable),
			Fix:     "keep an id in its place, or give its type MarshalBinary and UnmarshalBinary",
			Warning: true,
		})
	}
	s.declared = append(s.declared, declared{v, node})
	return func() { s.inScope[v]-- }
}

func (s *scopes) reads(node *Node, operand *Operand) {
	for _, step := range operand.Steps {
		if step.If != nil {
			s.reads(node, step.If)
		}
		s.reads(node, step.Value)
		s.inScope[step.Var]++
	}
	for _, v := range operand.Reads {
		if s.used[v] = true; s.inScope[v] == 0 {
			s.report(node, operand, diag.Errorf(0, "%s is not in scope here", v.Name).
				WithFix("declare it earlier, in a Sequence or a when that encloses this place"))
		}
	}
	for _, step := range operand.Steps {
		s.inScope[step.Var]--
	}
}

func (s *scopes) comparable(node, parent *Node) {
	if v := node.When.Var; parent != nil && parent.Kind.row().watches && v.Type != nil && v.Type.Incomparable != "" {
		s.report(node, v, diag.Errorf(0, "a %s compares %s on every tick, and cannot compare a value of type %s", parent.Kind, v.Name, v.Type.Incomparable).
			WithFix("return an id in its place, or use an If or a Fallback, which ask once"))
	}
}

func (s *scopes) placement(node, parent *Node) {
	if node.Var == nil {
		return
	}
	name := node.Var.Name
	if parent == nil || parent.Kind.valid() && parent.Kind != Sequence {
		s.report(node, node.Var, diag.Errorf(0, "%s := belongs in a Sequence or a body, whose later children see it", name).
			WithFix("put it in a Sequence with the nodes that use it"))
	}
	switch last := node.last(); {
	case node.Kind == Let || !last.Kind.valid() || last.Kind.IsModifier() && len(last.Children) == 0 && last.Kind.row().passesResult:
	case last.Kind != Task:
		s.report(node, node.Var, noValue(name, last.Kind))
	case last.Arg != nil && last.Arg.Result == Status:
		s.report(node, node.Var, diag.Errorf(0, "%s gets no value, since its task is not a struct", name).
			WithFix("make the task a struct with a Tick method, and put its result in a field"))
	}
}

func noValue(variable string, from Kind) diag.Diagnostic {
	return diag.Errorf(0, "%s gets no value, since %s gives none", variable, from).
		WithFix("after := write an expression, a task(Struct{}), or a Timeout, Retry, Commit or State that ends with such a task")
}

// warnOfUnused is for a tree without mistakes, since those may hide a use.
func (s *scopes) warnOfUnused() {
	for _, v := range s.declared {
		if !s.used[v.Variable] && v.Name != "_" {
			s.report(v.node, v.Variable, diag.Diagnostic{Message: v.Name + " is declared and not used", Fix: "use it, or name it _", Warning: true}.
				WithEdit(0, token.Pos(len(v.Name)), "_"))
		}
	}
}

// Operands yields the operands of the node and of its guard, but not their steps.
func (n *Node) Operands() iter.Seq[*Operand] {
	return func(yield func(*Operand) bool) {
		all := n.Cond.operands([]*Operand{n.Score, n.Weight, n.Arg, n.Delay, n.Halt, n.Memory.every()})
		if when := n.When; when != nil {
			if all = append(when.Cond.operands(all), when.Times, when.Memory.every()); when.Cooldown != nil {
				all = append(all, when.Cooldown.Length)
			}
		}
		for _, operand := range all {
			if operand != nil && !yield(operand) {
				return
			}
		}
	}
}

func (c *Condition) operands(list []*Operand) []*Operand {
	if c == nil {
		return list
	}
	return c.Y.operands(c.X.operands(append(list, c.Operand, c.Kind)))
}
