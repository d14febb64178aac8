package ir

import "github.com/btgen/btgen/dsl"

// Expr is an expression: a *Var, or one of the types in this file.
type Expr interface{ expr() }

type (
	// Const is a constant. A true BoolType is 1.
	Const struct {
		Type  Type
		Value int64
	}

	// Zero is the zero value of the slot that it is assigned to.
	Zero struct{}

	// Index is an element of an array.
	Index struct {
		Array *Var
		At    Expr
	}

	// Not negates a condition.
	Not struct{ X Expr }

	// Binary applies a Go operator. And and Or short-circuit.
	Binary struct {
		X  Expr
		Op Op
		Y  Expr
	}

	// Within tests whether Lo <= At <= Hi, for rows of the Shape.
	Within struct {
		At     *Var
		Lo, Hi int
	}

	// Test is a named condition on the state alone, which may be used in many places.
	Test struct{ *Predicate }

	// Eval evaluates an operand for one agent: it calls a leaf, or evaluates a Go expression,
	// which for a struct makes a new value. With Method set it calls that method of Value instead.
	Eval struct {
		Operand *dsl.Operand
		// Node is who is blamed for an error or a panic. If negated, it stands for that node's when or score.
		Node int
		As   Type // what the result is converted to; zero for none
		// Equals, if not nil, makes a condition of a batch leaf: whether its result is this constant.
		Equals *dsl.Operand
		// Shows gives the sides of an operand that Compares to whoever explains the tick, for the next Noted.
		Shows bool

		Method Method
		Value  *Var
		// Extra is the argument that follows the tree's parameters, if any:
		// an Apply of NewTask or NewChildren, or an outcome. It reads no locals.
		Extra Expr
		// Scope has the variables in Operand.Reads. Operand.Steps have been run, by statements of their own.
		Scope *Scope
	}

	// Apply calls the function of package bt or btimpl with that name.
	// It passes a struct, a socket or plugs by address, and an array as a slice.
	Apply struct {
		Func Func
		Args []Expr
	}

	// Context is one of the things that every procedure is given.
	Context uint8

	// Text is a string constant.
	Text string

	// Callback is a procedure as a function value, for this agent.
	// Its parameters are the procedure's Params, and its result is Status.
	Callback struct{ Proc *Proc }
)

// Predicate is the condition behind a Test.
type Predicate struct {
	Verb string
	Node int
	X    Expr
}

// The contexts.
const (
	TheRun Context = iota + 1
	TheWorld
	TheAgent
	Now
)

// Op is a Go operator, as Go spells it.
type Op string

// The operators.
const (
	And       Op = "&&"
	Or        Op = "||"
	Equal     Op = "=="
	NotEqual  Op = "!="
	Less      Op = "<"
	NotLess   Op = ">="
	Greater   Op = ">"
	NotMore   Op = "<="
	Plus      Op = "+"
	Minus     Op = "-"
	BitAnd    Op = "&"
	BitOr     Op = "|"
	BitAndNot Op = "&^"
)

// Method is the name of a method of the user's struct.
type Method string

// The methods.
const (
	Start Method = "Start"
	Tick  Method = "Tick"
	End   Method = "End"
	Enter Method = "Enter"
	Exit  Method = "Exit"
	Holds Method = "Holds" // takes no arguments
)

// Func is the name of a function of package bt or btimpl.
type Func string

// The functions.
const (
	After           Func = "After"
	Seconds         Func = "Seconds"
	StatusOf        Func = "StatusOf"
	OutcomeOf       Func = "Outcome" // a conversion
	NewTask         Func = "NewTask"
	NewChildren     Func = "NewChildren"
	Checked         Func = "Checked"
	BadAmount       Func = "BadAmount"
	NoScore         Func = "NoScore"
	AsWritten       Func = "AsWritten"
	Rank            Func = "Rank"
	Shuffle         Func = "Shuffle"
	Weight          Func = "Weight"
	WeightlessFirst Func = "WeightlessFirst"
	Draw            Func = "Draw"
	NextBeat        Func = "NextBeat"
	PollJob         Func = "PollJob"
	EndWork         Func = "EndWork"
	Plugged         Func = "Plugged"
	PluggedInto     Func = "PluggedInto"
	Swapped         Func = "Swapped"
	Load            Func = "Load"
	TickSocket      Func = "TickSocket"
	CancelSocket    Func = "CancelSocket"
	SocketHolds     Func = "SocketHolds"
	Raise           Func = "Raise"
	StopIfStrict    Func = "StopIfStrict"
	Auditing        Func = "Auditing"
	Mute            Func = "Mute"
	Missed          Func = "Missed" // takes its slot by address
	Promise         Func = "Promise"
	Before          Func = "Before"
	JobWaits        Func = "JobWaits"
	SocketWaits     Func = "SocketWaits"
)

func (*Var) expr()     {}
func (Const) expr()    {}
func (Zero) expr()     {}
func (Index) expr()    {}
func (Not) expr()      {}
func (Binary) expr()   {}
func (Within) expr()   {}
func (Test) expr()     {}
func (Eval) expr()     {}
func (Apply) expr()    {}
func (Context) expr()  {}
func (Text) expr()     {}
func (Callback) expr() {}

// Inspect visits x and the expressions inside it. It does not follow a Test or a Callback.
func Inspect(x Expr, visit func(Expr)) {
	if x == nil {
		return
	}
	visit(x)
	switch x := x.(type) {
	case Index:
		Inspect(x.Array, visit)
		Inspect(x.At, visit)
	case Not:
		Inspect(x.X, visit)
	case Binary:
		Inspect(x.X, visit)
		Inspect(x.Y, visit)
	case Within:
		Inspect(x.At, visit)
	case Noted:
		if Inspect(x.X, visit); x.Value != nil {
			visit(x.Value)
		}
	case Eval:
		Inspect(x.Extra, visit)
		if x.Method == "" && x.Scope != nil {
			for _, variable := range x.Operand.Reads {
				Inspect(x.Scope.Of(variable), visit)
			}
		}
	case Apply:
		for _, arg := range x.Args {
			Inspect(arg, visit)
		}
	}
}
