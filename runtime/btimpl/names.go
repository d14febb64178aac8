package btimpl

import (
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// The parts of a tree's description. Package shape explains them.
type (
	// Node is one row of a Shape.
	Node = shape.Node
	// Piece is one thing that a node remembers.
	Piece = shape.Piece
	// ChildCall is a method of bt.Children, as a number.
	ChildCall = shape.ChildCall
)

// The flags of a Node.
const (
	Rests      = shape.Rests
	Implicit   = shape.Implicit
	Grouping   = shape.Grouping
	Named      = shape.Named
	Holding    = shape.Holding
	AsksHolds  = shape.AsksHolds
	Repeats    = shape.Repeats
	SideBySide = shape.SideBySide
	MayBeOut   = shape.MayBeOut
	Overlaps   = shape.Overlaps
	Sleeps     = shape.Sleeps
	EndsFirst  = shape.EndsFirst
)

// The types and lifetimes of a Piece.
const (
	TimePiece     = shape.Time
	LengthPiece   = shape.Length
	CountPiece    = shape.Count
	OrderPiece    = shape.Order
	BranchesPiece = shape.Branches
	StructPiece   = shape.Struct
	JobPiece      = shape.Job
	ValuePiece    = shape.Value
	SocketPiece   = shape.Socket
	PlugsPiece    = shape.Plugs
	HookPiece     = shape.Hook
	VariablePiece = shape.Variable
	SignalPiece   = shape.Signal
	AnswerPiece   = shape.Answer

	ForParentRun     = shape.ForParentRun
	Lasting          = shape.Lasting
	ForLaterSiblings = shape.ForLaterSiblings
)

// The values of a ChildCall.
const (
	TickChild    = shape.TickChild
	StopChild    = shape.StopChild
	CancelChild  = shape.CancelChild
	ChildRunning = shape.ChildRunning
	ChildHolds   = shape.ChildHolds
	SleepUntil   = shape.SleepUntil
)

// What a batch leaf gives for an agent, beside the statuses of a task.
const (
	No      bt.Status = 0
	Yes     bt.Status = 1
	Erred   bt.Status = shape.Raised
	Waiting bt.Status = shape.Waiting
)

// The types of the fields of a state. Package state explains them.
type (
	// State is the address of one agent's state.
	State = state.Pointer
	// Time is a moment on the game's clock.
	Time = state.Time
	// Socket holds the tree that one node runs for one agent.
	Socket = state.Socket
	// Plugs is what is plugged into one agent.
	Plugs = state.Plugs
	// Behavior is a bt.Behavior of any world and agent.
	Behavior = state.Behavior
)

// How a tree is ticked. Package engine explains them.
type (
	// Run is what the nodes of one tick share.
	Run = engine.Run
	// Chunk is one goroutine's part in the tick of a batch.
	Chunk = engine.Chunk
	// Plan is how a batch runs a tree's code.
	Plan = engine.Plan
	// Route is the tick of the agents that stay at one place.
	Route = engine.Route
	// Leg is a part of a Route.
	Leg = engine.Leg
	// Count is a status that some nodes return on a Leg.
	Count = engine.Count
	// Calls calls some of a tree's batch leaves.
	Calls = engine.Calls
)
