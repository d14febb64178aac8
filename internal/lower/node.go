package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// node is a node being lowered. A rule first settles results and span, and then writes the code.
type node struct {
	*dsl.Node
	*lowering
	id, parent, depth int
	above             *node // the parent, or nil
	children          []*node
	repeats           bool
	at                *ir.Var
	gap               int     // the place just before it, if its parent can wait there
	ready             *ir.Var // when its cooldown runs out
	unspent           ir.Expr // whether its when's "times" allows another run
	out               bit     // says that its Select passes it over
	recalled          *answer // of its when, if that is remembered
	variables
	noting

	results results // what a tick may return
	span    span    // where "at" may be while it runs

	tick    []ir.Stmt // leaves its result in status
	cancel  []ir.Stmt // for a node that runs; empty if nothing need be called
	abandon []ir.Stmt // runs the hooks that are due in it and below it, whether or not it seems to run
	holds   ir.Expr   // false while it does not run
}

// results is a set of statuses.
type results uint8

func oneOf(statuses ...bt.Status) (r results) {
	for _, s := range statuses {
		r |= 1 << s
	}
	return r
}

var anyResult = oneOf(bt.Success, bt.Failure, bt.Running)

func (n *node) may(s bt.Status) bool { return n.results&oneOf(s) != 0 }

// runs reports whether the node can last from one tick to the next.
func (n *node) runs() bool { return !n.span.empty() }

// returned tests whether the node's tick gave s, as far as that is not known beforehand.
func (n *node) returned(s bt.Status) ir.Expr {
	switch {
	case !n.may(s):
		return no
	case n.results == oneOf(s):
		return yes
	}
	return is(s)
}

// mayEndRunning tests whether a tick ended a node that could have been running.
func (n *node) mayEndRunning() ir.Expr {
	return and(boolean(n.runs()), not(n.returned(bt.Running)))
}

// inherit lets the node return whatever its children do, apart from except.
func (n *node) inherit(except ...bt.Status) {
	for _, child := range n.children {
		n.results |= child.results &^ oneOf(except...)
	}
}

// restHere lets the agent rest at the node itself, and returns the code that makes it.
func (n *node) restHere() []ir.Stmt {
	n.span = n.span.join(span{n.id, n.id})
	n.results |= oneOf(bt.Running)
	n.row().Flags |= shape.Rests
	return set(n.at, place(n.id))
}

func (n *node) running() ir.Expr  { return n.span.has(n.at) }
func (n *node) starting() ir.Expr { return not(n.running()) }

func (n *node) cancelIfRunning() []ir.Stmt { return when(n.canceling().has(n.at), n.cancel) }

// forChildAt runs the code for whichever child "at" is in a span of, among children that run one at a time.
func (n *node) forChildAt(where func(*node) span, code func(*node) []ir.Stmt) []ir.Stmt {
	var cases []ir.Case
	for _, child := range n.children {
		if body := code(child); len(body) > 0 {
			cases = append(cases, ir.Case{If: where(child).has(n.at), Body: body})
		}
	}
	return choose(cases, nil)
}

// followChildren cancels and holds as children do that run one at a time.
func (n *node) followChildren() {
	n.cancel = n.forChildAt((*node).canceling, func(child *node) []ir.Stmt { return child.cancel })
	for _, child := range n.children {
		n.holds = or(n.holds, child.holds)
	}
}

// hold makes the node hold whenever it runs.
func (n *node) hold() {
	n.holds = n.running()
	n.row().Flags |= shape.Holding
}

// stop stops a node that runs, which here may be any of a parent's children. It leaves status
// Running if the node still holds, its result if winding down ended it, and otherwise canceled.
func (n *node) stop(holds ir.Expr, windDown, cancel []ir.Stmt, canceled bt.Status) []ir.Stmt {
	force := n.local("force", ir.BoolType)
	return block(
		set(force, yes),
		when(n.decision(shape.Stops, holds), windDown, when(or(not(is(bt.Running)), holds), set(force, no))),
		when(force, cancel, set(status, ir.StatusConst(canceled))),
	)
}

func (n *node) row() *shape.Node { return &n.Shape.Nodes[n.id] }

// finish wraps the node's code in procedures, which its parent may use more than once.
func (n *node) finish() {
	for flag, on := range map[shape.Flags]bool{
		shape.Implicit: n.Implicit, shape.Grouping: n.Kind == dsl.Subtree, shape.Named: n.Named, shape.Repeats: n.repeats,
	} {
		if on {
			n.row().Flags |= flag
		}
	}
	n.releaseOwned()
	title := n.title(n.Name)
	tick := n.proc("tick", true, title, n.tick, n.count())
	n.tick, n.starts[tick] = do(tick), n.starting()
	if !n.runs() {
		n.cancel = nil
	}
	if len(n.cancel) > 0 {
		n.cancel = do(n.proc("cancel", false, n.cancel))
	}
	if _, compound := n.holds.(ir.Binary); compound {
		n.holds = ir.Test{Predicate: &ir.Predicate{Verb: "holds", Node: n.id, X: n.holds}}
	}
	n.row().Score = n.ScoreText
	if source := n.GuardSource.String(); source != n.row().Source {
		n.row().GuardSource = source
	}
	if n.When != nil {
		n.row().When = n.When.Text
		n.takeSignal()
		n.coolDown()
		n.countSuccesses()
		n.rememberWhen()
	}
	if len(n.abandon) > 0 {
		n.abandon = do(n.proc("abandon", false, n.abandon))
	}
}

// count notes the node's result for whoever observes the batch, if the node was written.
func (n *node) count() []ir.Stmt { return only(!n.Implicit, []ir.Stmt{ir.Count{Node: n.id}}) }

// title returns the comment that leads the reader from code to the tree.
func (n *node) title(text string) []ir.Stmt {
	return []ir.Stmt{ir.Comment(text)}
}

// titled returns a part of the node's tick under a title of its own.
func (n *node) titled(text string, code []ir.Stmt) []ir.Stmt {
	part := n.proc("tick", false, n.title(text), code)
	n.standIns[part] = code
	return do(part)
}

var procDocs = map[string]string{
	"tick":     "ticks",
	"windDown": "winds down",
	"cancel":   "cancels",
	"abandon":  "runs the hooks that are due in",
	"overtake": "cancels the child that another has taken over from, in",
	"stop":     "stops the running branch of",
	"recheck":  "lets out branches back in whose when no longer passes, below the running branch of",
	"ask":      "asks the conditions, and remembers their answer, for",
	"audit":    "compares the remembered answer with a new one, for",
	"quiet":    "returns bt.Running if a tick would do nothing in",
	"children": "serves the bt.Children of",
}

func (n *node) proc(verb string, result bool, body ...[]ir.Stmt) *ir.Proc {
	return &ir.Proc{Verb: verb, Node: n.id, Doc: procDocs[verb], Result: result, Alone: verb == "windDown" || verb == "children", Body: block(body...)}
}

// markRepeats notes that the nodes below may be ticked twice in a tick.
func (n *node) markRepeats() {
	for id := n.id + 1; id < len(n.Shape.Nodes); id++ {
		n.Shape.Nodes[id].Flags |= shape.Repeats
	}
}
