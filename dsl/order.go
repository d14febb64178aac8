package dsl

import (
	"fmt"
	"slices"

	"github.com/btgen/btgen/dsl/diag"
)

// order warns of children that look misplaced.
func (r *rules) order(node *Node) {
	warn := func(at *Node, message, fix string) {
		r.report(at, nil, diag.Diagnostic{Message: message, Fix: fix, Warning: true})
	}
	children := node.Children
	allButLast := children[:max(len(children)-1, 0)]
	switch node.Kind {
	case Sequence:
		if k := slices.IndexFunc(allButLast, func(child *Node) bool { return endless(child) != 0 }); k >= 0 {
			warn(children[k+1], fmt.Sprintf("this node is never reached, since the %s before it never ends", endless(children[k])),
				"remove it, or run both at once under All")
		}
	case Switch, If:
		if k := slices.IndexFunc(allButLast, func(branch *Node) bool { return branch.When == nil && branch.Kind.valid() }); k >= 0 {
			warn(children[k], "this branch has no when, so the branches below it never run", "give it a when, or move it to the end")
		}
	case Select:
		last := len(children) - 1
		for last > 0 && children[last].When == nil {
			last--
		}
		for _, branch := range children[:max(last, 0)] {
			if branch.When == nil && branch.Kind.valid() {
				warn(branch, "this branch has no when, so the branches below it are tried only once it fails",
					"move it down, or write when(true) if the order is meant")
			}
		}
	}
	if node.Kind.row().watches {
		r.forceOrder(children)
	}
}

func (r *rules) forceOrder(branches []*Node) {
	gentle := slices.IndexFunc(branches, func(branch *Node) bool { return branch.When != nil && !branch.When.Force })
	if gentle < 0 {
		return
	}
	for _, branch := range branches[gentle:] {
		if branch.When != nil && branch.When.Force {
			r.report(branch, branch.When, diag.Diagnostic{
				Message: fmt.Sprintf("%s is above this branch and has no force, so it could hold this one up", branches[gentle].When.Text),
				Fix:     "move this branch above that one, or give that one force too",
				Warning: true,
			})
		}
	}
}

// endless returns the kind of a node that never ends, or 0.
func endless(node *Node) Kind {
	for node.Kind == Subtree && len(node.Children) == 1 {
		node = node.Children[0]
	}
	if node.Kind == Forever || node.Kind == Every || node.Kind == Idle {
		return node.Kind
	}
	return 0
}
