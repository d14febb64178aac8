// Package ir is the lowered form of a tree: a small structured program for one agent.
//
// A tick has no jumps, no early returns and no recursion, which keeps the rules that build it short.
// Package flow turns it into a graph. Nothing here is particular to a kind of node.
package ir

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/shape"
)

// Program is one tree, lowered.
type Program struct {
	Shape *shape.Tree
	// Nodes has the checked node for each row of Shape, and nil for row 0 and for gaps.
	Nodes []*dsl.Node
	Slots []*Var // an agent's state
	At    *Var   // the slot that says where the root rests

	// Status is the one local that all procedures share. A node's tick leaves its result there.
	Status *Var

	Tick, Cancel *Proc // Cancel also ends what a panic or a migration has left started
	// WindDown is the tick of a tree that runs and is asked to stop. If it is nil, that is Tick with WindingDown set.
	WindDown *Proc
	Holds    Expr
	// Quiet is Tick with all effects left out. It leaves Running if a tick would do nothing.
	Quiet *Proc

	HasSockets bool // it runs other trees
	Raises     bool // it sends signals
	Audits     bool // it has answers for an audit to check
	UsesTime   bool // its state holds times, so its clock must not run backwards
}

// Proc is a named list of statements.
type Proc struct {
	Verb   string // tick, windDown, cancel and so on
	Node   int
	Doc    string // what it does, to follow its name in a comment
	Body   []Stmt
	Result bool   // it sets Status without reading it first; other procedures leave Status alone
	Alone  bool   // it calls batch leaves for one agent, without waiting for others
	Rare   bool   // it is better kept off the hot path
	Quiet  bool   // it is a part of Program.Quiet, and has no world or agent
	Params []*Var // locals that the caller sets
}

// Var is a slot of the agent's state, or a local. A local is set before it is read,
// and its value does not outlast the tick. No procedure uses another's, Status aside.
type Var struct {
	Name   string // a slot's is unique among the slots
	Type   Type
	Len    int          // above zero for an array
	Slot   int          // the index in Program.Slots, or Local, or Given
	Serial int          // tells a local from others of its name
	Value  *dsl.Operand // for ValueType, an operand of that struct type
	Of     *dsl.Type    // for DataType and ListType
}

// The Slots of the Vars that are not part of the state.
const (
	Local = -1
	Given = -2 // it is set before the tick, which never changes it
)

// WindingDown says that the tree runs and is asked to stop, so that nothing new may start.
var WindingDown = &Var{Name: "windingDown", Type: BoolType, Slot: Given}

// Type is the type of a Var or an expression.
type Type uint8

// The types.
const (
	BoolType     Type = iota + 1
	StatusType        // bt.Status
	OutcomeType       // bt.Outcome
	ChildOpType       // shape.ChildCall
	PlaceType         // the number of a row of the Shape
	ByteType          // uint8
	IndexType         // int
	CountType         // int64
	FloatType         // float64
	DurationType      // time.Duration
	TimeType          // a time.Duration that is stored as a btimpl.Time
	ValueType         // the user's struct
	DataType          // a variable, or a part of an expression
	ListType          // a slice whose room is used again
	SocketType        // btimpl.Socket
	PlugsType         // btimpl.Plugs
	BehaviorType      // bt.Behavior; never stored
	ErrorType         // error; never stored
	EntryType         // the number of a point at which a tick can be taken up again
)

// Stmt is a statement: one of the types in this file.
type Stmt interface{ stmt() }

type (
	// Set assigns to a *Var or an Index.
	Set struct{ Dst, X Expr }

	// Switch runs the first case whose condition passes, or else Default.
	Switch struct {
		Cases   []Case
		Default []Stmt
	}

	// Steps runs the first step, and each later one as long as the status is While before it.
	Steps struct {
		While Const
		Steps [][]Stmt
	}

	// Loop runs Body as long as While passes before it.
	Loop struct {
		While Expr
		Body  []Stmt
	}

	// Do runs a procedure.
	Do struct{ Proc *Proc }

	// Run evaluates an Eval or an Apply for its effect.
	Run struct{ X Expr }

	// Call calls a leaf that an Eval cannot, because it is a batch leaf or may return an error.
	// It sets Dst, if not nil, to the result; or it records the error and runs OnError,
	// which has only Set statements.
	// An Optional operand that gives no value runs OnError too, with no error recorded.
	Call struct {
		Eval
		Dst     *Var
		OnError []Stmt
		Note    Note // of its answer, if it is a part of a condition
	}

	// Count notes that Node returned Status.
	Count struct{ Node int }

	// Wake leaves a Quiet procedure, because the tick would do something here. That is a call of one
	// of Node's leaves or, if Starts is set, the start of that node. A Node of 0 stands for any other change.
	Wake struct {
		Node   int
		Starts bool
	}

	// Comment is for the reader.
	Comment string
)

// Case is one arm of a Switch.
type Case struct {
	If   Expr
	Body []Stmt
}

func (Set) stmt()     {}
func (Switch) stmt()  {}
func (Steps) stmt()   {}
func (Loop) stmt()    {}
func (Do) stmt()      {}
func (Run) stmt()     {}
func (Call) stmt()    {}
func (Wake) stmt()    {}
func (Count) stmt()   {}
func (Comment) stmt() {}

// Blocks returns the lists of statements directly inside s. It does not follow a Do.
func Blocks(s Stmt) [][]Stmt {
	switch s := s.(type) {
	case Switch:
		blocks := make([][]Stmt, 0, len(s.Cases)+1)
		for _, c := range s.Cases {
			blocks = append(blocks, c.Body)
		}
		return append(blocks, s.Default)
	case Steps:
		return s.Steps
	case Loop:
		return [][]Stmt{s.Body}
	case Call:
		return [][]Stmt{s.OnError}
	}
	return nil
}

// Reads returns the expressions that s itself evaluates, without those of its Blocks.
func Reads(s Stmt) []Expr {
	switch s := s.(type) {
	case Set:
		if element, ok := s.Dst.(Index); ok {
			return []Expr{element, s.X}
		}
		return []Expr{s.X}
	case Switch:
		conditions := make([]Expr, len(s.Cases))
		for k, c := range s.Cases {
			conditions[k] = c.If
		}
		return conditions
	case Loop:
		return []Expr{s.While}
	case Run:
		return []Expr{s.X}
	case Call:
		return []Expr{s.Eval}
	}
	return nil
}

// Rewrite returns a copy of a block with each statement replaced by what change returns.
// That is given a copy, whose own blocks have been rewritten. It does not follow a Do.
func Rewrite(block []Stmt, change func(Stmt) []Stmt) (out []Stmt) {
	for _, s := range block {
		switch x := s.(type) {
		case Switch:
			cases := make([]Case, len(x.Cases))
			for k, c := range x.Cases {
				cases[k] = Case{If: c.If, Body: Rewrite(c.Body, change)}
			}
			s = Switch{Cases: cases, Default: Rewrite(x.Default, change)}
		case Steps:
			steps := make([][]Stmt, len(x.Steps))
			for k, step := range x.Steps {
				steps[k] = Rewrite(step, change)
			}
			s = Steps{While: x.While, Steps: steps}
		case Loop:
			s = Loop{While: x.While, Body: Rewrite(x.Body, change)}
		case Call:
			x.OnError = Rewrite(x.OnError, change)
			s = x
		}
		out = append(out, change(s)...)
	}
	return out
}

// Walk visits each statement of a block and of the blocks inside it. It does not follow a Do.
func Walk(block []Stmt, visit func(Stmt)) {
	for _, s := range block {
		visit(s)
		for _, inner := range Blocks(s) {
			Walk(inner, visit)
		}
	}
}
