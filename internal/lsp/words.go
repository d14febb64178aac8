package lsp

import (
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
)

// word is one of the language's own. Tests hold these tables to the checker.
type word struct {
	params  []string // as signature help shows them; those with a colon are options
	meaning string
}

const (
	onOption    = "on: Signal"
	everyOption = "every: length"
)

var words = map[string]word{
	"import":   {nil, "Imports a Go package, for its names or its subtrees."},
	"tree":     {[]string{"World", "Agent"}, "Declares a tree, and generates the types that tick it. The world may be left out."},
	"subtree":  {nil, "Declares a piece that trees include with `@`. Each use is a copy with a state of its own."},
	"kinds":    {[]string{"leaf"}, "Declares an enumeration for `is_kind`, and the leaf that tells an agent's kind."},
	"restarts": {nil, "When the root ends, the tree begins again on the next tick."},
	"strict":   {nil, "An agent's first error ends its tick, and its tree."},
	"loadable": {nil, "Generates a registry too, with which edited text of this tree can be loaded at run time."},
	"as":       {nil, "Gives the node the name that traces, counts and pictures show."},

	"when": {
		[]string{"conditions", "cooldown(length)", "signal: Signal", onOption, everyOption, "force: true", "times: n"},
		"Guards a branch, which is wanted only if all the conditions pass. The first may be `x := expr`.",
	},
	"score":    {[]string{"leaf"}, "Gives a branch of a `Scored` its score. The highest is tried first."},
	"weight":   {[]string{"number"}, "Says how likely a branch of a `Random` is to be tried first."},
	"cooldown": {[]string{"length", "shared: Key", "after: success"}, "Keeps the branch from starting again until this long after it has ended."},
	"Graceful": {nil, "The task is asked to stop, not canceled: it sees `Interrupted()`, and ends when it sees fit."},

	"Sequence":         {nil, "Runs its children in turn. It fails at the first failure, and succeeds when all have."},
	"Fallback":         {nil, "Tries its children in turn. It succeeds at the first success, and fails when none is left."},
	"Select":           {nil, "Asks the `when`s from the top on every tick, and runs the first branch that is wanted. If that fails, it goes on down."},
	"Switch":           {nil, "Asks the `when`s from the top on every tick, and runs the first branch that is wanted. It ends as that one does."},
	"If":               {nil, "Asks the `when`s from the top once, and runs the first branch that is wanted. It ends as that one does."},
	"ReactiveSequence": {nil, "Is a `Sequence` that begins at its first child on every tick."},
	"ReactiveFallback": {nil, "Is a `Fallback` that begins at its first child on every tick."},
	"Scored":           {nil, "Tries its children in turn, the highest `score` first, until one succeeds."},
	"Random":           {[]string{"roll"}, "Tries its children in a shuffled order, until one succeeds. The leaf gives the random numbers."},
	"All":              {nil, "Runs its children side by side. It fails at the first failure, and succeeds when all have."},
	"Any":              {nil, "Runs its children side by side. It succeeds at the first success, and fails when all have."},
	"Race":             {nil, "Runs its children side by side, and ends as the first to end does."},

	"Forever":            {nil, "Runs its body again and again, however that ends."},
	"RepeatWhile":        {[]string{"condition", onOption, everyOption}, "Runs its body again and again while the condition passes. It fails if the body does."},
	"RepeatUntilFailure": {nil, "Runs its body again and again, and succeeds when that fails."},
	"RepeatUntilSuccess": {nil, "Runs its body again and again, and succeeds when that does."},
	"Every":              {[]string{"length"}, "Runs its body at each beat, and never ends."},
	"Repeat":             {[]string{"count"}, "Is a `Sequence` of that many copies of its body."},
	"Retry":              {[]string{"count", "delay: length"}, "Is a `Fallback` of that many copies of its body. The count includes the first attempt."},
	"ForEach":            {[]string{"x := list"}, "Runs its body for each element of a list, or for each number below an integer. It fails if the body does."},
	"Invert":             {nil, "Turns success into failure, and failure into success."},
	"Succeed":            {nil, "Succeeds when its body ends, or at once if it has none."},
	"Fail":               {nil, "Fails when its body ends, or at once if it has none."},
	"Timeout":            {[]string{"length"}, "Cancels its body and fails once this long has passed."},
	"Commit":             {nil, "Holds: its body finishes even if the branch is no longer wanted."},
	"State":              {[]string{"struct"}, "Calls the struct's `Enter` before its body starts, and `Exit` after that has ended or been canceled."},

	"task":      {[]string{"leaf or struct", "halt: hook", "Graceful", onOption, everyOption}, "Calls the leaf, or the struct's `Tick`, on each tick until it returns success or failure."},
	"act":       {[]string{"leaf"}, "Calls the leaf and ends at once. It succeeds, unless the leaf returns false."},
	"cond":      {[]string{"condition"}, "Succeeds if the condition passes, and fails if not."},
	"is_kind":   {[]string{`"name"`}, "Passes if the agent is of this kind."},
	"plugged":   {[]string{"Key"}, "Passes if a tree is plugged into the agent's socket with this key."},
	"Wait":      {[]string{"length"}, "Succeeds once this long has passed."},
	"WaitUntil": {[]string{"condition", "signal: Signal", onOption, everyOption}, "Succeeds when the condition passes."},
	"Idle":      {nil, "Runs until it is canceled."},
	"Raise":     {[]string{"Signal"}, "Sends a signal to its own agent when the tick ends, and succeeds."},
	"Socket":    {[]string{"Key"}, "Runs the tree that is plugged into the agent under this key, and fails if there is none."},
	"Custom":    {[]string{"struct or behavior"}, "Does whatever the struct's `Tick` does with the children, or runs another tree."},
}

// option is an argument with a label.
type option struct {
	takes   takes
	role    dsl.Role
	meaning string
}

var options = map[string]option{
	"halt":   {goValue, dsl.HookRole, "Is called if the task is canceled while it runs."},
	"delay":  {goValue, dsl.LengthRole, "Waits this long after each failure but the last."},
	"times":  {goValue, dsl.CountRole, "The `when` does not pass once its branch has succeeded this often."},
	"every":  {goValue, dsl.LengthRole, "Remembers the answer for this long, so the agent can sleep."},
	"on":     {signalName, 0, "Remembers the answer until this signal is sent, so the agent can sleep. It may be repeated."},
	"signal": {signalName, 0, "Passes only while this signal is pending, and takes it."},
	"force":  {truth, 0, "When this branch is wanted, one below it is canceled even if it holds."},
	"shared": {cooldownKey, 0, "All branches with this key cool down together."},
	"after":  {successWord, 0, "Cools down only after the branch has succeeded."},
}

var (
	declarationWords = []string{"tree", "subtree", "kinds", "import"}
	headerWords      = []string{"restarts", "strict", "loadable"}
)

func isGuard(name string) bool { return name == "when" || name == "score" || name == "weight" }

// isQuestion reports whether a word has its meaning inside Go too.
func isQuestion(name string) bool {
	return name == "is_kind" || name == "plugged" || name == "cooldown"
}

// labels returns those of the options that the word takes.
func (w word) labels() (labels []string) {
	for _, param := range w.params {
		if label, _, ok := strings.Cut(param, ": "); ok {
			labels = append(labels, label)
		}
	}
	return labels
}

// usage shows how a word is written.
func usage(name string) string {
	text := name
	if slices.Contains(declarationWords, name) && name != "import" {
		text += " Name"
	}
	if params := words[name].params; params != nil {
		text += "(" + strings.Join(params, ", ") + ")"
	}
	if kind := dsl.KindNamed(name); kind != 0 && !kind.IsLeaf() {
		text += " => { … }"
	}
	return text
}
