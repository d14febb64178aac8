package shape

import "slices"

// Variable is one declaration. It has no name: printing gives it one.
type Variable struct{ Type Type }

// Type says what a variable holds, and so how a leaf's name is made of it.
type Type uint8

// The types.
const (
	Text   Type = iota // a string
	Index              // an int, read through probe.World.Digits
	Report             // a probe.Scout, read through its field Found
)

// Binding returns the first argument of the node's when if that declares a variable, or nil.
func (g Guard) Binding() *Condition {
	if len(g.When) > 0 && g.When[0].Op == Bind {
		return g.When[0]
	}
	return nil
}

// ending returns the nodes from n down to the task whose result n declares, or none.
func (n *Node) ending() (path []*Node) {
	if n.Declares == nil || n.Declares.Type != Report {
		return nil
	}
	for path = append(path, n); len(n.Children) > 0; path = append(path, n) {
		n = n.Children[len(n.Children)-1]
	}
	return path
}

// free returns the variables that are read at or below n, and declared elsewhere.
func (n *Node) free() (free []*Variable) {
	known := map[*Variable]bool{nil: true}
	read := func(v *Variable) {
		if !known[v] {
			known[v], free = true, append(free, v)
		}
	}
	for below := range n.Walk() {
		known[below.Declares] = true
		if c := below.Binding(); c != nil {
			known[c.Variable] = true
		}
		for _, c := range below.conditions() {
			read(c.Variable)
		}
		for _, l := range below.ownLeaves() {
			read(l.Variable)
		}
	}
	return free
}

// declaresAny reports whether one of the nodes declares a variable for those after it.
func declaresAny(nodes []*Node) bool {
	return slices.ContainsFunc(nodes, func(n *Node) bool { return n.Declares != nil && n.Kind != ForEach })
}
