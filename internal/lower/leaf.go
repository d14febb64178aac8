package lower

import (
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// leafName is what tells a leaf from others in a saved state. A struct is known by its type,
// so it gets only what goes before that name.
func leafName(n *dsl.Node) string {
	switch {
	case n.Kind == dsl.Let:
		return n.Var.Name
	case n.Kind == dsl.Cond:
		return strings.Join(askedNames(n.Cond), " ")
	case n.Arg != nil && n.Arg.Struct != nil:
		return qualifier(n.Arg)
	case (n.Kind == dsl.Task || n.Kind == dsl.Act) && n.Arg.Name != "":
		return qualifier(n.Arg) + n.Arg.Name
	}
	return ""
}

func qualifier(op *dsl.Operand) string {
	if op.Package == "" {
		return ""
	}
	return op.Package + "."
}

func askedNames(c *dsl.Condition) []string {
	switch {
	case c == nil:
		return nil
	case c.Op == dsl.Ask && c.Operand.Name != "":
		return []string{qualifier(c.Operand) + c.Operand.Name}
	}
	return append(askedNames(c.X), askedNames(c.Y)...)
}

func act(n *node) {
	fail := set(status, failure)
	if n.Arg.Result == dsl.Nothing {
		n.results = oneOf(bt.Success)
		if n.Arg.MayFail() {
			n.results |= oneOf(bt.Failure)
		}
		n.tick = block(set(status, success), n.call(nil, ir.Eval{Operand: n.Arg}, fail))
		return
	}
	n.test(&dsl.Condition{Op: dsl.Ask, Operand: n.Arg})
}

func cond(n *node) { n.test(n.Cond) }

func (n *node) test(c *dsl.Condition) {
	n.results = oneOf(bt.Success, bt.Failure)
	before, passes := n.condition(c)
	n.tick = block(before, set(status, apply(ir.StatusOf, passes)))
}

func wait(n *node) {
	n.results = oneOf(bt.Success)
	if n.Arg.Const && !n.Arg.Declared && n.Arg.Length == 0 {
		n.tick = set(status, success)
		return
	}
	rest := n.restHere()
	deadline, start := n.deadline()
	n.tick = n.begin(start, ifElse(binary(ir.Now, ir.Less, deadline), block(rest, set(status, running)), set(status, success)))
}

func waitUntil(n *node) {
	n.results = oneOf(bt.Success)
	wait, recalled, signal := block(n.restHere(), set(status, running)), n.rememberCond(), n.pending(n.Signal)
	n.tick = n.askOrRecall(recalled, no, block(signal.clear(), set(status, success)), wait)
	if n.Signal != "" {
		n.tick = ifElse(and(not(windingDown), noted(n.ownSignal, signal.isSet())), n.tick, wait)
	}
	n.tick = n.begin(start{code: recalled.forget()}, n.tick)
}

func idle(n *node) { n.tick = block(n.restHere(), set(status, running)) }

func task(n *node) {
	t := n.newTask(n.Arg.TakesTask || n.Arg.Struct != nil && n.Arg.Struct.Job)
	if n.Graceful {
		n.hold()
	}
	n.cancel = block(t.halt.run(), t.end(canceled))
	interrupted := and(boolean(n.Graceful), windingDown)
	unlessRecalled := t.remember(interrupted)
	n.tick = n.begin(t.start, unlessRecalled(t.tick(t.info(interrupted), nil)))
	t.endFirst()
}

// endFirst lets a task with hooks fail by its own error, before a strict tree cancels all else. Any tree may be plugged into one.
func (t *userTask) endFirst() {
	mayErr := t.Arg.MayFail() || t.beforeCall.mayFail // giving no status is an error too, but that is found after the halt hook is off
	if t.endDue.slot != nil && !t.isJob() || t.halt.slot != nil && mayErr {
		t.row().Flags |= shape.EndsFirst
		t.atEnd(when(is(bt.Failure), run(apply(ir.StopIfStrict, ir.TheRun))), nil)
	}
}

var canceled = ir.Const{Type: ir.OutcomeType, Value: int64(bt.Canceled)}

// userTask is a node whose ticks are the user's function, or the Tick of the user's struct.
type userTask struct {
	*structValue
	start, beforeCall start
	rest              []ir.Stmt
	started           *ir.Var // nil if it takes no bt.Task

	halt, endDue hook
}

func (n *node) newTask(timed bool) *userTask {
	n.results = anyResult
	t := &userTask{structValue: &structValue{node: n}, rest: n.restHere()}
	if n.Arg.Struct != nil {
		t.structValue = n.structValue()
	}
	if t.isJob() {
		t.keepJob()
	} else if timed {
		t.started = n.keepTime(shape.StartedPiece)
	}
	if timed {
		t.start.code = set(t.started, ir.Now)
	}
	if n.Halt != nil {
		t.halt = n.hook(shape.HaltHook, n.call(nil, ir.Eval{Operand: n.Halt}))
		n.hookReads(n.Halt)
	}
	if t.value != nil && n.Arg.Struct.End {
		t.endDue = n.hook(string(ir.End), run(t.method(ir.End, canceled)))
	}
	if t.value != nil {
		t.start = t.start.and(t.open(ir.Start))
	}
	t.start = t.start.then(t.halt.set(), t.endDue.set())
	return t
}

func (t *userTask) isJob() bool { return t.value != nil && t.Arg.Struct.Job }

// keepJob gives each job's slot one for its start, so that the age of a sleeper's job can be told without finding its node.
func (t *userTask) keepJob() {
	if t.jobStarts[t.value] == nil {
		t.jobStarts[t.value] = t.ownSlot(ir.Var{Name: "jobStarted", Type: ir.TimeType})
	}
	t.started = t.keepIn(shape.Piece{Name: shape.StartedPiece, Type: shape.Time}, t.jobStarts[t.value])
	t.keepIn(shape.Piece{Name: "job", Type: shape.Job}, t.value, t.started)
}

// info returns the bt.Task, or nil if the task takes none.
func (t *userTask) info(interrupted ir.Expr) ir.Expr {
	if t.started == nil {
		return nil
	}
	return apply(ir.NewTask, ir.Now, t.started, t.starting(), interrupted)
}

// tick calls the task. If that ends it, beforeEnd runs, and then its End.
func (t *userTask) tick(extra ir.Expr, beforeEnd []ir.Stmt) []ir.Stmt {
	fail := set(status, failure)
	leaf := ir.Eval{Operand: t.Arg, As: ir.StatusType, Extra: extra}
	if t.value != nil {
		leaf.Method, leaf.Value = ir.Tick, t.value
	}
	call, check := t.call(status, leaf, fail), set(status, apply(ir.Checked, ir.TheRun, place(t.id), ir.TheAgent, status))
	if t.isJob() {
		call, check = set(status, apply(ir.PollJob, t.value, extra)), nil
	}
	return block(t.beforeCall.always(call), ifElse(is(bt.Running), t.rest, block(
		t.halt.clear(),
		check,
		beforeEnd,
		t.end(apply(ir.OutcomeOf, status)),
	)))
}

// end calls the struct's End, if it has one, and lets go of the struct.
func (t *userTask) end(outcome ir.Expr) []ir.Stmt {
	if t.value == nil {
		return nil
	}
	return block(t.endDue.clear(), only(t.Arg.Struct.End, run(t.method(ir.End, outcome))), only(outcome != ir.Expr(canceled), t.give()), t.release())
}
