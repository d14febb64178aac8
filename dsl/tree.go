package dsl

import (
	"fmt"
	"time"
)

// Tree is a checked tree with its subtrees in place.
type Tree struct {
	Name     string
	Source   Source
	Restarts bool
	Strict   bool // an agent's first error ends its tick, and its tree
	Loadable bool // the generator writes a registry for it
	Root     *Node
}

// Source says where something was written.
type Source struct {
	File string // the base name, so that output never holds a machine's paths
	Line int
	Text string // that line, trimmed
}

// String returns file:line, or "" for a node that was built in Go.
func (s Source) String() string {
	if s.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

// Node is one node of a checked tree. Its Kind decides which fields are set.
type Node struct {
	Kind   Kind
	Name   string // the name given with "as", or else the node as written, shortened
	Named  bool   // Name was given with "as"
	Source Source

	// Implicit marks a Sequence that nobody wrote: the body of a tree, a subtree
	// or a one-child node that has several children. Such bodies are thus always one node.
	Implicit bool
	Children []*Node

	When        *When    // on a branch of Select, Switch, If or Fallback
	Score       *Operand // on a branch of Scored
	Weight      *Operand // on a branch of Random
	ScoreText   string   // the score or the weight as written, shortened: score(hunger)
	GuardSource Source   // of the when, the score or the weight

	Cond     *Condition // Cond, RepeatWhile; WaitUntil, unless it has only a Signal
	Arg      *Operand   // Task, Act, State, Custom, Random, Wait, Timeout, Repeat, Retry, Every, ForEach, Let
	Delay    *Operand   // Retry, if it has one
	Halt     *Operand   // Task
	Graceful bool       // Task
	Key      string     // Socket
	Signal   Signal     // Raise; WaitUntil, if it takes one
	Memory   *Memory    // Task, RepeatWhile and WaitUntil, if they remember their answer

	// Var is declared for the later children of the parent, which is a Sequence. It
	// gets the value of a Let, and for any other node the struct of its Result.
	Var  *Variable
	Each *Variable // ForEach
}

// When guards a branch.
type When struct {
	Text     string     // as written, shortened: when(a, cooldown(3))
	Cond     *Condition // all arguments but the options, joined by And in written order; nil if there are none
	Cooldown *Cooldown  // set when Cond has a Cooled among its arguments
	Var      *Variable  // set when the first argument is a Found
	Force    bool
	Times    *Operand // a constant count, or nil
	Signal   Signal   // that starting the branch takes, if any
	Memory   *Memory  // nil unless the answer is remembered
}

// Signal is the value of a bt.Signal. It is "" for none.
type Signal string

// Memory says when a remembered answer is forgotten.
type Memory struct {
	On    []Signal
	Every *Operand // a length, or nil
	Text  string   // of the when or the node, whole; "" in a tree that was built in Go
}

// Cooldown keeps a branch from running again too soon.
type Cooldown struct {
	Length       *Operand
	Key          string // "" unless it is shared
	AfterSuccess bool
	InLibrary    bool // so the tree need not share its Key
}

// Condition is a boolean formula over leaves.
type Condition struct {
	Op      Op
	X, Y    *Condition // And, Or; Not has only X
	Operand *Operand   // Ask, IsKind, Found
	Kind    *Operand   // IsKind: the constant that Operand's result must equal
	Key     string     // Plugged
	Text    string     // as written, shortened; "" for Not, And and Or
}

// Op is the operator of a Condition.
type Op uint8

// The operators.
const (
	Ask     Op = iota + 1 // a leaf or a Go expression
	IsKind                // is_kind("prey")
	Plugged               // plugged(Key)
	Cooled                // the branch's cooldown has run out
	Found                 // "x := expr" gave a value, which the When's Var gets
	Not
	And
	Or
)

// Operand is an argument as a Binder resolved it: a leaf, a Go expression or a struct value.
type Operand struct {
	// Name is the leaf's or the struct type's own name, without package or
	// arguments. It is "" for other expressions.
	Name string
	// Package is the import path of the package that the argument begins with, as lib.Chase,
	// lib.Walk{} and lib.NewWalk() do. It is "" if it begins with none.
	Package string
	Result  Result

	// Const marks a constant. A constant length is in Length and a constant count
	// in Count, whatever type they were written in.
	Const  bool
	Length time.Duration
	Count  int64
	// Declared marks a constant length or count that may have another value in another build.
	// Length and Count then serve for checks only, and the operand is evaluated.
	Declared bool

	Batch     bool // takes many agents in one call
	Fallible  bool // has a final error result
	TakesTask bool // takes a bt.Task; for a struct, its Tick does

	Compares bool // is a comparison with a side that is not constant
	Optional bool // has a second result, a bool, without which it gives no value

	Struct *Struct // set when Result is Value
	// Type is that of the result, for a struct, for the value of a Step, and for ValueRole, FoundRole and ListRole.
	Type *Type

	// Steps come before the operand is evaluated; for a struct, before it is made. An error in one is the
	// operand's, but only for that agent. A batch leaf gets its arguments for each agent from them.
	Steps []Step
	// Reads has the variables that evaluating the operand reads, those of its Steps included. What
	// only a step reads is in that step's operand.
	Reads []*Variable

	// Ref is the binder's own record of what to run. Only the back end that
	// belongs to the binder looks inside.
	Ref Ref
}

// Ref is a binder's handle on an operand.
type Ref interface {
	fmt.Stringer
}

// Result is what evaluating an Operand gives.
type Result uint8

// The results.
const (
	Nothing  Result = iota // a hook, or an act that succeeds
	Bool                   // a condition, or an act that may fail
	Status                 // a task
	Float                  // a score, a roll, or a length in seconds
	Integer                // a count, a kind, or a length in seconds
	Duration               // a length
	Value                  // a struct that lives in the agent's state: a task, a State or a custom node
	Behavior               // a bt.Behavior given to Custom
	Data                   // the value of a variable, of any Type
	List                   // a slice, for ForEach
)

// Struct describes the type of a Value. Operand.Fallible and Operand.TakesTask speak of its Tick.
type Struct struct {
	// Type is the same for identical types only. Nodes that never run together
	// share storage for values of one Type.
	Type string

	Start          bool // has Start, or is a State, whose Enter and Exit are required
	StartFallible  bool // Start or Enter returns an error, which fails the node
	StartRefuses   bool // Start or Enter returns a bool, before any error, and false fails the node
	End            bool // has End, or is a State
	Holds          bool // a custom node with Holds() bool
	Job            bool // embeds bt.Job and has no Tick
	Work           bool // embeds bt.Work
	Keeps          bool // has a field tagged bt:"keep"
	KeepsForParent bool // has a field tagged bt:"keep=parent"
	Flat           bool // is known to point to nothing, so it need not be cleared when its run ends
}
