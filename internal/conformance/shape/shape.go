// Package shape describes test trees as plain data. A tree can be made at
// random, read from a conformance case, run by the model, and printed as .bt
// text over the leaves of package probe.
package shape

import (
	"iter"
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// Tree is one tree declaration, with its subtrees in place.
type Tree struct {
	Restarts bool
	Strict   bool
	Root     *Node
}

// Kind is a node's name in the language.
type Kind string

// The kinds of node. Use, Socket and Custom have one child and only pass it
// through: they say how the child is written, not what it does.
const (
	Sequence           Kind = "Sequence"
	Fallback           Kind = "Fallback"
	Select             Kind = "Select"
	ReactiveSequence   Kind = "ReactiveSequence"
	ReactiveFallback   Kind = "ReactiveFallback"
	Switch             Kind = "Switch"
	If                 Kind = "If"
	Scored             Kind = "Scored"
	Random             Kind = "Random"
	All                Kind = "All"
	Any                Kind = "Any"
	Race               Kind = "Race"
	Forever            Kind = "Forever"
	RepeatWhile        Kind = "RepeatWhile"
	RepeatUntilFailure Kind = "RepeatUntilFailure"
	RepeatUntilSuccess Kind = "RepeatUntilSuccess"
	Every              Kind = "Every"
	ForEach            Kind = "ForEach"
	Repeat             Kind = "Repeat"
	Retry              Kind = "Retry"
	Invert             Kind = "Invert"
	Succeed            Kind = "Succeed"
	Fail               Kind = "Fail"
	Timeout            Kind = "Timeout"
	Commit             Kind = "Commit"
	State              Kind = "State"
	Task               Kind = "task"
	Act                Kind = "act"
	Cond               Kind = "cond"
	IsKind             Kind = "is_kind"
	Wait               Kind = "Wait"
	WaitUntil          Kind = "WaitUntil"
	Idle               Kind = "Idle"
	Raise              Kind = "Raise"
	Let                Kind = ":="     // x := a leaf
	Use                Kind = "@"      // the child is a subtree
	Socket             Kind = "Socket" // the child is a tree that is plugged in
	Custom             Kind = "Custom" // the child is under a probe.Relay
)

// Node is a node of any kind. Fields that its kind has no use for are zero.
type Node struct {
	Kind     Kind
	Children []*Node
	Implicit bool // a Sequence that is written as a body of several children

	Guard

	// Declares is the variable of a Let or a ForEach. On any other node it takes the result of the Scout that ends it.
	Declares *Variable

	Name      string     // a Socket's key, or the prefix of all names under a Use
	Leaf      *Leaf      // of task, act, State, Random, Let, and a ForEach over letters
	Halt      *Leaf      // of task
	Graceful  bool       // of task
	Condition *Condition // of cond, is_kind, RepeatWhile and WaitUntil
	Amount    Amount     // of Wait, Timeout, Every, Repeat, Retry, and a ForEach over numbers
	Delay     *Amount    // of Retry
	Signal    bt.Signal  // of Raise and WaitUntil
	Memory    Memory     // of task, RepeatWhile and WaitUntil

	Passes  bool // a Use whose subtree is only its child, and is passed that one's children
	Library bool // a Use whose subtree is in another package
	Generic bool // a Custom whose struct leaves out the tree's parameters, and sleeps
}

// Guard is what stands in front of a branch.
type Guard struct {
	When   []*Condition // the arguments of a when, without its options
	Force  bool
	Times  int // 0 for any number
	Score  *Leaf
	Weight *Amount

	WhenSignal bt.Signal
	WhenMemory Memory
}

// Func names a method or a struct of package probe.
type Func string

// The leaves.
const (
	Test      Func = "Test"
	Do        Func = "Do"
	Try       Func = "Try"
	Work      Func = "Work"
	Watch     Func = "Watch"
	Halt      Func = "Halt"
	Number    Func = "Number"
	Length    Func = "Length"
	Count     Func = "Count"
	Choice    Func = "Pick"
	Letter    Func = "Letter"
	Letters   Func = "Letters"
	Level     Func = "Level"
	Stepper   Func = "Stepper"
	Errand    Func = "Errand"
	Counter   Func = "Counter"
	Mark      Func = "Mark"
	Gate      Func = "Gate"
	Scout     Func = "Scout"
	Veteran   Func = "Veteran"
	Turnstile Func = "Turnstile"
)

// Leaf is one use of a leaf.
type Leaf struct {
	Func     Func
	Name     string // what it logs, and the input that scripts it
	Fallible bool   // it has an error result
	Batch    bool   // it takes many agents at once
	Direct   bool   // it is written as a Go call on the header's names, where those are in scope

	// The value of one of these, if any, is added to Name at each use.
	Variable *Variable
	Inner    *Leaf // a Letter

	Input  string // Test passes while this input is set, and Pick and Letter return it
	Logged bool   // Test logs its calls
	Usual  bool   // what Try returns unless scripted
	Steps  int    // how many ticks a Stepper takes
}

// Amount is a length, a count or a weight: what Leaf returns, or without one a constant.
type Amount struct {
	Leaf   *Leaf
	Length time.Duration
	Count  int // or a weight
}

// Op is the operator of a Condition.
type Op uint8

// The operators. A Cooldown stands only as an argument of a when, and a Bind only as the first.
const (
	Ask Op = iota
	Always
	OfKind
	Not
	And
	Or
	Cooldown
	Bind   // Variable := Leaf
	Below  // Leaf < Threshold
	Equals // Variable == Name
)

// Threshold is what Below compares with.
const Threshold = 0.5

// Condition is a boolean expression.
type Condition struct {
	Op           Op
	Operands     []*Condition // of Not, And and Or
	Leaf         *Leaf        // of Ask, Bind and Below
	Variable     *Variable    // of Bind and Equals
	Name         string       // the kind of OfKind, the key of a shared Cooldown, or the text of Equals
	Amount       Amount       // of Cooldown
	AfterSuccess bool         // of Cooldown
}

// Walk yields n and the nodes below it, parents first.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Keys returns the keys of the tree's sockets.
func (t *Tree) Keys() (keys []string) {
	for n := range t.Root.Walk() {
		if n.Kind == Socket {
			keys = append(keys, n.Name)
		}
	}
	return keys
}

// Cooldown returns the cooldown in the node's when, or nil.
func (n *Node) Cooldown() *Condition {
	for _, c := range n.When {
		if c.Op == Cooldown {
			return c
		}
	}
	return nil
}

// Leaves returns the leaves of n and of all nodes below it.
func (n *Node) Leaves() []*Leaf {
	var leaves []*Leaf
	for node := range n.Walk() {
		leaves = append(leaves, node.ownLeaves()...)
	}
	return leaves
}

func (n *Node) ownLeaves() []*Leaf {
	leaves := present(n.Score, n.Weight.leaf(), n.Leaf, n.Halt, n.Amount.Leaf, n.Delay.leaf(), n.Memory.Every.leaf(), n.WhenMemory.Every.leaf())
	for _, c := range n.conditions() {
		leaves = append(leaves, present(c.Leaf, c.Amount.Leaf)...)
	}
	for _, l := range leaves {
		leaves = append(leaves, present(l.Inner)...)
	}
	return leaves
}

// conditions returns the conditions of n and of its when, and all their parts.
func (n *Node) conditions() []*Condition {
	all := slices.Clone(n.When)
	if n.Condition != nil {
		all = append(all, n.Condition)
	}
	for k := 0; k < len(all); k++ {
		all = append(all, all[k].Operands...)
	}
	return all
}

func (a *Amount) leaf() *Leaf {
	if a == nil {
		return nil
	}
	return a.Leaf
}

func present(leaves ...*Leaf) []*Leaf {
	return slices.DeleteFunc(leaves, func(l *Leaf) bool { return l == nil })
}

// body returns the one node that several children of a body stand for.
func body(children []*Node) *Node {
	if len(children) == 1 {
		return children[0]
	}
	return &Node{Kind: Sequence, Implicit: true, Children: children}
}

// Written returns the nodes that stand in the braces around these children.
func Written(children []*Node) []*Node {
	if len(children) == 1 && children[0].Implicit {
		return children[0].Children
	}
	return children
}

func (k Kind) composite() bool { return slices.Contains(composites, k) }

var (
	composites = []Kind{Sequence, Fallback, Select, Switch, If, ReactiveSequence, ReactiveFallback, Scored, Random, All, Any, Race}
	modifiers  = []Kind{
		Forever, RepeatWhile, RepeatUntilFailure, RepeatUntilSuccess, Every, ForEach, Repeat, Retry,
		Invert, Succeed, Fail, Timeout, Commit, State,
	}
)
