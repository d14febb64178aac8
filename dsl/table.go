package dsl

import "fmt"

// row says how one kind of node is written.
type row struct {
	name         string
	arg          argument
	children     childRule
	guard        string // the word that its children may be guarded with
	reactive     bool   // begins at its first child every tick
	watches      bool   // asks its branches' whens on every tick
	passesResult bool   // may stand after ":=", in place of the task that its body ends with
	usage        string // an example, for a node that takes an argument
}

// argument is what stands in a node's parentheses.
type argument struct {
	role   Role
	key    bool // a bare name, which is not Go
	signal bool // a constant bt.Signal
}

func (a argument) wanted() bool { return a != argument{} }

// childRule says how many children a node takes.
type childRule uint8

const (
	noChildren   childRule = iota
	body                   // one, or several that run as a Sequence
	optionalBody           // a body, or nothing
	anyChildren
	someChildren // at least one
)

// The words that are not nodes, or are more than nodes.
const (
	wordWhen     = "when"
	wordScore    = "score"
	wordWeight   = "weight"
	wordIsKind   = "is_kind"
	wordPlugged  = "plugged"
	wordCooldown = "cooldown"
	wordGraceful = "Graceful"
	labelHalt    = "halt"
	labelShared  = "shared"
	labelAfter   = "after"
	labelForce   = "force"
	labelTimes   = "times"
	labelDelay   = "delay"
	labelSignal  = "signal"
	labelOn      = "on"
	labelEvery   = "every"
	afterSuccess = "success"
)

// table has a row for each Kind.
var table = [...]row{
	Sequence:         {name: "Sequence", children: anyChildren},
	Fallback:         {name: "Fallback", children: anyChildren, guard: wordWhen},
	Select:           {name: "Select", children: anyChildren, guard: wordWhen, watches: true},
	Switch:           {name: "Switch", children: anyChildren, guard: wordWhen, watches: true},
	If:               {name: "If", children: anyChildren, guard: wordWhen},
	ReactiveSequence: {name: "ReactiveSequence", children: anyChildren, reactive: true},
	ReactiveFallback: {name: "ReactiveFallback", children: anyChildren, reactive: true},
	Scored:           {name: "Scored", children: anyChildren, guard: wordScore},
	Random:           {name: "Random", children: anyChildren, guard: wordWeight, arg: argument{role: ScoreRole}, usage: "Random(roll)"},
	All:              {name: "All", children: anyChildren},
	Any:              {name: "Any", children: anyChildren},
	Race:             {name: "Race", children: someChildren},

	Forever:            {name: "Forever", children: body},
	RepeatWhile:        {name: "RepeatWhile", children: body, arg: argument{role: ConditionRole}, usage: "RepeatWhile(condition)"},
	RepeatUntilFailure: {name: "RepeatUntilFailure", children: body},
	RepeatUntilSuccess: {name: "RepeatUntilSuccess", children: body},
	Every:              {name: "Every", children: body, arg: argument{role: LengthRole}, usage: "Every(1s)"},
	Repeat:             {name: "Repeat", children: body, arg: argument{role: CountRole}, usage: "Repeat(3)"},
	Retry:              {name: "Retry", children: body, arg: argument{role: CountRole}, usage: "Retry(3), or Retry(3, delay: 1s)", passesResult: true},
	ForEach:            {name: "ForEach", children: body, arg: argument{role: ListRole}, usage: "ForEach(x := list)"},
	Invert:             {name: "Invert", children: body},
	Succeed:            {name: "Succeed", children: optionalBody},
	Fail:               {name: "Fail", children: optionalBody},
	Timeout:            {name: "Timeout", children: body, arg: argument{role: LengthRole}, usage: "Timeout(5s)", passesResult: true},
	Commit:             {name: "Commit", children: body, passesResult: true},
	State:              {name: "State", children: body, arg: argument{role: StateRole}, usage: "State(Alert{})", passesResult: true},
	Subtree:            {name: "@", children: body},

	Task:      {name: "task", arg: argument{role: TaskRole}, usage: "task(leaf), task(leaf(1, 2)), task(leaf, halt: hook) or task(leaf, Graceful)"},
	Act:       {name: "act", arg: argument{role: ActRole}, usage: "act(leaf) or act(leaf(1, 2))"},
	Cond:      {name: "cond", arg: argument{role: ConditionRole}, usage: "cond(a) or cond(a && b)"},
	Wait:      {name: "Wait", arg: argument{role: LengthRole}, usage: "Wait(500ms)"},
	WaitUntil: {name: "WaitUntil", arg: argument{role: ConditionRole}, usage: "WaitUntil(condition)"},
	Idle:      {name: "Idle"},
	Raise:     {name: "Raise", arg: argument{signal: true}, usage: "Raise(Alarm)"},
	Let:       {name: ":="},
	Socket:    {name: "Socket", arg: argument{key: true}, usage: "Socket(Weapon)"},
	Custom:    {name: "Custom", children: anyChildren, arg: argument{role: CustomRole}, usage: "Custom(Alternate{})"},
}

// kindsByName holds the names that a node may begin with.
var kindsByName = func() map[string]Kind {
	kinds := map[string]Kind{wordIsKind: Cond, wordPlugged: Cond}
	for kind := Sequence; kind.valid(); kind++ {
		if kind != Subtree && kind != Let {
			kinds[kind.String()] = kind
		}
	}
	return kinds
}()

func (k Kind) valid() bool { return k >= Sequence && int(k) < len(table) }

func (k Kind) row() row {
	if !k.valid() {
		return row{name: fmt.Sprintf("Kind(%d)", uint8(k)), children: anyChildren}
	}
	return table[k]
}

// String returns the word that the node is written with.
func (k Kind) String() string { return k.row().name }

// IsLeaf reports whether nodes of this kind take no children.
func (k Kind) IsLeaf() bool { return k.row().children == noChildren }

// IsModifier reports whether nodes of this kind run one child.
func (k Kind) IsModifier() bool {
	rule := k.row().children
	return rule == body || rule == optionalBody
}
