// Package flow turns lowered code into a graph of blocks, which the emitter writes as Go and the
// interpreter runs. It knows no node kinds.
//
// The graph exists once for a tree, and serves one agent and a batch alike. Two things make a batch fast:
//
//   - A [Route] is the one way through the graph that leaves an agent resting where it was, with all that
//     is known about such an agent worked out beforehand. A batch runs it as a loop over those who rest there.
//   - An [Entry] is a block at which a tick can be taken up again. An agent that turns off its route goes on
//     at one, and so does an agent that has waited for a batch leaf. No leaf is called twice.
package flow

import "github.com/btgen/btgen/internal/ir"

// Graph is the code of one tree.
type Graph struct {
	*ir.Program
	Funcs        []*Func // callers before callees
	Tick, Cancel *Func
	WindDown     *Func // nil as in the program
	// Quiet is nil for a tree in which no agent can sleep. Otherwise the places where one can are flagged shape.Sleeps.
	Quiet *Func
	// Entries are numbered from 1. Those after batch leaves come first, in the order that a batch calls them.
	Entries []*Entry
	Routes  []*Route
	// Kept are the locals whose values are needed at some entry. They are stored outside the functions.
	Kept []*ir.Var
	// Err holds the error of a Try, until Raised has tested it.
	Err *ir.Var
	// HasBatchLeaves says that some function has a Batch, and Gathers that a batch's agents can wait for one.
	HasBatchLeaves, Gathers bool

	funcs map[*ir.Proc]*Func
	slots map[string]*ir.Var
}

// Func is a procedure that was not written into its callers.
type Func struct {
	*ir.Proc
	Blocks  []*Block // in the order of the source; the first is where it starts
	Entries []*Entry
	Kept    map[*ir.Var]bool
	Shared  bool // it is called from several places
	// Waits says that it may return shape.Waiting, with the agent queued for a batch leaf.
	Waits bool
	// After is where its caller goes on, if it was taken up at an entry. With several callers it is nil,
	// and Back is the local that holds the entry's number.
	After *Entry
	Back  *ir.Var

	calls []*Invoke // those on which agents may wait, or that a route may take
}

// Block is statements, and then a jump: to Yes if If is nil or passes, and otherwise to No. Without Yes it returns.
type Block struct {
	// Title is the comment that it follows, and Note a word on how it is reached, or "".
	Title, Note string
	Node        int // whose code it is
	Stmts       []ir.Stmt
	If          ir.Expr
	Yes, No     *Block
	Result      ir.Expr // what it returns, in a function with a result

	// Answered says that If tests whether a batch leaf has answered yes.
	Answered bool

	wake  *ir.Wake // why a block of a quiet function returns no status
	order int
	live  variables // the locals that are read from its start on
}

// Next returns the blocks that it may jump to.
func (b *Block) Next() []*Block {
	switch {
	case b.Yes == nil:
		return nil
	case b.If == nil:
		return []*Block{b.Yes}
	}
	return []*Block{b.Yes, b.No}
}

// Entry is a block at which a tick can be taken up, given the status and the kept locals.
type Entry struct {
	Number int
	Func   *Func
	Block  *Block
	Batch  *Batch // the call that comes just before it, if any
}

// A block has the statements ir.Set, ir.Run and ir.Comment, and these.
type (
	// Try calls a leaf that may return an error, which it leaves in Graph.Err.
	// If the leaf is Optional, its second result goes to Found instead.
	Try struct {
		ir.Stmt
		ir.Eval
		Dst, Found *ir.Var
	}

	// Batch calls a batch leaf, and ends its block. It leaves the answer in Status: shape.Raised, a task's
	// status, or 1 for true. A number goes to Dst.
	Batch struct {
		ir.Stmt
		ir.Eval
		Dst   *ir.Var
		Entry *Entry // where an agent of a batch goes on; nil if the leaf is always called for one agent
	}

	// Invoke runs a function, and ends its block. Alone keeps the agent from waiting in it.
	Invoke struct {
		ir.Stmt
		Func  *Func
		Alone bool
		Waits bool // the function may leave the agent waiting
		After *Entry

		caller *Func
		block  *Block
	}

	// Count notes that the written nodes from From up to To returned Status.
	Count struct {
		ir.Stmt
		From, To int
		Status   ir.Expr
	}
)

// Raised is the ir.Func that tests and records an error. It takes the run, the node, the agent and Graph.Err.
const Raised ir.Func = "Raised"

// New returns the graph of a program.
func New(program *ir.Program) *Graph {
	g := newGraph(program)
	roots := []*ir.Proc{program.Tick, program.Cancel}
	if g.Tick, g.Cancel = g.function(program.Tick), g.function(program.Cancel); program.WindDown != nil {
		g.WindDown, roots = g.function(program.WindDown), append(roots, program.WindDown)
	}
	p := newPlan(roots...)
	p.gather(program.Tick)
	g.buildFrom(0, p)
	g.enterAfterBatchLeaves()
	g.findRoutes()
	g.keepLocals()
	g.findSleep()
	for _, f := range g.Funcs {
		f.joinTests()
	}
	return g
}

func newGraph(program *ir.Program) *Graph {
	g := &Graph{
		Program: program, funcs: map[*ir.Proc]*Func{}, slots: map[string]*ir.Var{},
		Err: &ir.Var{Name: "err", Type: ir.ErrorType, Slot: ir.Local},
	}
	for _, slot := range program.Slots {
		g.slots[slot.Name] = slot
	}
	return g
}

// buildFrom builds the functions from the kth on, and those that they call.
func (g *Graph) buildFrom(k int, p *plan) {
	for ; k < len(g.Funcs); k++ {
		g.Funcs[k].Shared = p.uses[g.Funcs[k].Proc] > 1
		build(g, p, g.Funcs[k])
		g.Funcs[k].simplify(g)
	}
}

// FuncOf returns the function of an ir.Callback's procedure.
func (g *Graph) FuncOf(proc *ir.Proc) *Func { return g.funcs[proc] }

// function returns a procedure's function, which New goes on to build if it is new.
func (g *Graph) function(proc *ir.Proc) *Func {
	if g.funcs[proc] == nil {
		g.funcs[proc] = &Func{Proc: proc, Kept: map[*ir.Var]bool{}}
		g.Funcs = append(g.Funcs, g.funcs[proc])
	}
	return g.funcs[proc]
}

// Reads returns the expressions that a statement of a block or a route evaluates.
func Reads(s ir.Stmt) []ir.Expr {
	switch s := s.(type) {
	case Try:
		return []ir.Expr{s.Eval}
	case *Batch:
		return []ir.Expr{s.Eval}
	case Count:
		return []ir.Expr{s.Status}
	case *Exit:
		reads := []ir.Expr{s.If, s.Status}
		for _, set := range s.Locals {
			reads = append(reads, set.X)
		}
		return reads
	}
	return ir.Reads(s)
}
