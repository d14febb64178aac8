package ir

import "github.com/btgen/btgen/dsl"

// Scope says where each variable is kept, innermost first. nil has none.
type Scope struct {
	Variable *dsl.Variable
	Var      *Var // a slot or a local
	Outer    *Scope
}

// With returns the scope with one more variable.
func (s *Scope) With(variable *dsl.Variable, v *Var) *Scope {
	return &Scope{Variable: variable, Var: v, Outer: s}
}

// Of returns where a variable is kept, or nil if it is not in scope.
func (s *Scope) Of(variable *dsl.Variable) *Var {
	for ; s != nil; s = s.Outer {
		if s.Variable == variable {
			return s.Var
		}
	}
	return nil
}

// The functions on the user's values. They are generic, so each back end has its own way to do them.
const (
	Same Func = "Same" // (a, b) is a == b, with a NaN equal to a NaN

	Fill    Func = "Fill"    // (list, a slice) copies the elements into the room that list has
	Empty   Func = "Empty"   // (list) zeroes and drops the elements, and keeps the room
	Length  Func = "Length"  // (list) is the number of elements, as a count
	Element Func = "Element" // (v, list, count) sets v to that element
	Number  Func = "Number"  // (v, count) sets v, which has an integer type, to the count

	// These two take (to, from), two structs of one type, and copy the fields that have the tag.
	CopyKept          Func = "CopyKept"          // bt:"keep"
	CopyKeptForParent Func = "CopyKeptForParent" // bt:"keep=parent"
)
