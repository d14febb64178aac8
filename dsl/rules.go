package dsl

import (
	"fmt"
	"maps"

	"github.com/btgen/btgen/dsl/diag"
)

// rules holds every check that can be stated on finished nodes, so that a tree
// gets the same messages whether it was written as text or built in Go.
type rules struct {
	report func(node *Node, at part, d diag.Diagnostic)

	sockets  map[string]bool
	plugged  []keyUse
	cooldown []keyUse
}

// part is the piece of a node that a diagnostic points at: the *When, *Cooldown,
// *Condition, *Memory, *Operand or *Variable itself, or nil for the node's name.
type part interface{ isPart() }

func (*When) isPart()      {}
func (*Cooldown) isPart()  {}
func (*Condition) isPart() {}
func (*Memory) isPart()    {}
func (*Operand) isPart()   {}
func (*Variable) isPart()  {}

type keyUse struct {
	key  string
	node *Node
	at   part
}

var (
	misplacedCooldown = diag.Diagnostic{
		Message: "a cooldown must be an argument of its own in a when",
		Fix:     "write when(condition, cooldown(length))",
	}
	secondCooldown = diag.Diagnostic{Message: "a when takes at most one cooldown", Fix: "keep the longer one"}
)

// checkNodes applies the rules that need nothing outside root.
func (r *rules) checkNodes(root *Node) {
	r.sockets = map[string]bool{}
	r.node(root, nil, nil)
}

// node checks node and all below it. reactive is the nearest reactive node that
// could cancel it without asking.
func (r *rules) node(node, parent, reactive *Node) {
	r.guards(node, parent)
	r.children(node)
	r.arguments(node)
	r.order(node)
	if node.Graceful && reactive != nil {
		r.report(node, nil, diag.Diagnostic{
			Message: fmt.Sprintf("a Graceful task can only be in the first child of a %s: later ones are canceled without being asked", reactive.Kind),
			Fix:     "use a Select, or put the task in a Commit",
		})
	}
	if node.Kind == Commit {
		reactive = nil
	}
	for i, child := range node.Children {
		if i > 0 && node.Kind.row().reactive {
			reactive = node
		}
		r.node(child, node, reactive)
	}
}

func (r *rules) guards(node, parent *Node) {
	allowed := ""
	if parent != nil {
		allowed = parent.Kind.row().guard
	}
	known := parent == nil || parent.Kind.valid()
	if node.When != nil {
		if known && allowed != wordWhen {
			r.report(node, node.When, diag.Diagnostic{
				Message: "when belongs on a branch of a Select, a Switch, an If or a Fallback",
				Fix:     guardFix(parent, "put this branch in one, or put a cond(...) node before it"),
			})
		}
		if node.When.Force && known && allowed == wordWhen && !parent.Kind.row().watches {
			r.report(node, node.When, diag.Diagnostic{
				Message: fmt.Sprintf("force has no meaning under %s, which never interrupts a branch", parent.Kind),
				Fix:     "remove it, or use a Select or a Switch",
			})
		}
		r.constant(node, node.When.Times, CountRole)
		r.memory(node, node.When.Memory, node.When.Cond.Asks())
		cooldowns := 0
		r.condition(node, node.When.Cond, &cooldowns)
		if cooldown := node.When.Cooldown; cooldown != nil {
			r.constant(node, cooldown.Length, LengthRole)
			if cooldown.Key != "" {
				r.cooldown = append(r.cooldown, keyUse{cooldown.Key, node, cooldown})
			}
		}
	}
	if node.Score != nil && known && allowed != wordScore {
		r.report(node, node.Score, diag.Diagnostic{
			Message: "score belongs on a branch of a Scored",
			Fix:     guardFix(parent, "put this branch in one, or remove the score"),
		})
	}
	if node.Weight != nil && known && allowed != wordWeight {
		r.report(node, node.Weight, diag.Diagnostic{
			Message: "weight belongs on a branch of a Random",
			Fix:     guardFix(parent, "put this branch in one, or remove the weight"),
		})
	}
}

func guardFix(parent *Node, usual string) string {
	if parent != nil && parent.Kind == Subtree {
		return "a subtree's body is not a branch: write this before the @ that uses it"
	}
	return usual
}

const inSequence = "to run one node after another, put them in a Sequence"

func (r *rules) children(node *Node) {
	rule, count := node.Kind.row().children, len(node.Children)
	switch {
	case node.Kind == Cond && count > 0:
		r.report(node, nil, diag.Diagnostic{
			Message: "a condition takes no children",
			Fix:     "put it before them in a Sequence, or write when(...) => on a branch of a Select",
		})
	case rule == noChildren && count > 0:
		r.report(node, nil, diag.Diagnostic{
			Message: fmt.Sprintf("%s takes no children", node.Kind),
			Fix:     inSequence,
		})
	case node.Kind == Custom && node.Arg != nil && node.Arg.Result == Behavior && count > 0:
		r.report(node, nil, diag.Diagnostic{Message: "Custom takes no children when it is given a whole tree"})
	case (rule == body || rule == someChildren) && count == 0:
		r.report(node, nil, diag.Diagnostic{
			Message: fmt.Sprintf("%s needs a child", node.Kind),
			Fix:     "add => { ... } with a node in it",
		})
	case count > MaxChildren:
		owner := node.Kind.String()
		if node.Implicit {
			owner = "this body"
		}
		r.report(node, nil, diag.Diagnostic{
			Message: fmt.Sprintf("%s has %d children, and the limit is %d", owner, count, MaxChildren),
			Fix:     "group some of them under another node",
		})
	}
}

func (r *rules) arguments(node *Node) {
	r.condition(node, node.Cond, nil)
	r.constant(node, node.Arg, node.Kind.row().arg.role)
	r.constant(node, node.Delay, LengthRole)
	r.memory(node, node.Memory, node.Kind == Task || node.Cond != nil)
	if node.Kind == Socket {
		r.sockets[node.Key] = true
	}
}

// condition counts the cooldowns in cond, or refuses them if cooldowns is nil.
func (r *rules) condition(node *Node, cond *Condition, cooldowns *int) {
	if cond == nil {
		return
	}
	switch cond.Op {
	case Plugged:
		r.plugged = append(r.plugged, keyUse{cond.Key, node, cond})
	case Cooled:
		if cooldowns == nil {
			r.report(node, cond, misplacedCooldown)
		} else if *cooldowns++; *cooldowns > 1 {
			r.report(node, cond, secondCooldown)
		}
	case Not, Or:
		cooldowns = nil
	}
	r.condition(node, cond.X, cooldowns)
	r.condition(node, cond.Y, cooldowns)
}

func (r *rules) constant(node *Node, operand *Operand, role Role) {
	switch {
	case operand == nil || !operand.Const:
	case role == LengthRole && operand.Length < 0:
		r.report(node, operand, diag.Diagnostic{Message: fmt.Sprintf("a length cannot be negative, and this one is %v", operand.Length)})
	case (role == CountRole || role == ListRole) && operand.Count < 0:
		d := diag.Errorf(0, "a count cannot be negative, and this one is %d", operand.Count)
		if operand == node.Arg {
			d.Fix = withoutLimit[node.Kind]
		}
		r.report(node, operand, d)
	}
}

// checkKeys follows checkNodes, when that was given a whole tree.
func (r *rules) checkKeys() {
	sockets := newNames(maps.Keys(r.sockets))
	for _, use := range r.plugged {
		if !r.sockets[use.key] {
			r.report(use.node, use.at, diag.Diagnostic{
				Message: fmt.Sprintf("this tree has no Socket(%s)%s", use.key, sockets.suggest(use.key)),
				Fix:     "plugged can only ask about a key that a Socket of the same tree has",
			})
		}
	}
	uses := map[string]int{}
	for _, use := range r.cooldown {
		uses[use.key]++
	}
	for _, use := range r.cooldown {
		if uses[use.key] == 1 && !use.node.When.Cooldown.InLibrary {
			r.report(use.node, use.at, diag.Diagnostic{
				Message: fmt.Sprintf("no other branch of this tree shares the cooldown %s", use.key),
				Fix:     "check its spelling, or remove shared: " + use.key,
			})
		}
	}
}
