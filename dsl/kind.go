package dsl

// Kind is what a node does.
type Kind uint8

// The kinds of node.
const (
	Sequence Kind = iota + 1
	Fallback
	Select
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
	Repeat
	Retry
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
	Socket
	Custom
)
