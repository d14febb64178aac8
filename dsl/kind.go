package dsl

// Kind is what a node does.
type Kind uint8

// The kinds of node.
const (
	Sequence Kind = iota + 1
	Fallback
	Select
	Switch
	If
	ReactiveSequence
	ReactiveFallback
	Scored
	Random
	All
	Any
	Race

	Forever
	RepeatWhile
	RepeatUntilFailure
	RepeatUntilSuccess
	Every
	Repeat
	Retry
	ForEach
	Invert
	Succeed
	Fail
	Timeout
	Commit
	State
	Subtree // "@ name(...)": its one child is the subtree's body

	Task
	Act
	Cond // cond, and is_kind or plugged as a node
	Wait
	WaitUntil
	Idle
	Raise
	Let // "x := expr"
	Socket
	Custom
)
