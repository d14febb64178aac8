package dsl

import (
	"regexp"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

const (
	fromNodes     = ", from github.com/btgen/btgen/runtime/nodes"
	fromBehavior3 = fromNodes + "/behavior3"
	untilFailure  = "Invert => { RepeatUntilFailure => { ... } }"
	eachCase      = "Switch, with a when for each case"
	eachElement   = "ForEach(x := list), which copies the list, and may make several runs in one tick"
)

// foreignNames says what to write for the nodes of other libraries: the exact equivalent, or else also what differs.
// testdata/migrating/spellings.txtar plays each.
var foreignNames = map[string]string{
	"Action":                  "task(leaf), or act(leaf) for what ends at once",
	"AlwaysFailure":           "Fail",
	"AlwaysSuccess":           "Succeed",
	"Condition":               "cond(leaf)",
	"Cooldown":                "when(cooldown(length)) on a branch of a Select; it counts from the end of the branch",
	"Delay":                   "Sequence => { Wait(length), ... }",
	"Else":                    "a last branch without a when",
	"Failer":                  "Fail",
	"ForceFailure":            "Fail",
	"ForceSuccess":            "Succeed",
	"Fork":                    "Custom(nodes.Join{})" + fromNodes + "; it starts no goroutines",
	"IfThenElse":              "If => { when(c) => ..., ... }; a when cannot be running",
	"Inverter":                "Invert",
	"KeepRunningUntilFailure": untilFailure + ", which ends by failing too, but may start the next run a tick sooner",
	"LimitedRepeated":         "Repeat(n), which stops at a failure",
	"Limiter":                 "Custom(behavior3.Limiter{MaxLoop: n})" + fromBehavior3,
	"Loop":                    "Forever, which goes on after a failure",
	"LoopBool":                eachElement,
	"LoopDouble":              eachElement,
	"LoopInt":                 eachElement,
	"LoopString":              eachElement,
	"MaxTime":                 "Custom(behavior3.MaxTime{Limit: length})" + fromBehavior3 + ", or Timeout(length), which gives the child no last tick",
	"MemPriority":             "Fallback",
	"MemSequence":             "Sequence",
	"Not":                     "Invert",
	"Parallel":                "All, Any or Race, or for a threshold Custom(nodes.Quorum{Need: n})" + fromNodes,
	"ParallelAll":             "Custom(nodes.Join{})" + fromNodes + "; All would cancel the others at a failure",
	"ParallelSelector":        "Any, which cancels the others at a success",
	"ParallelSequence":        "All, which cancels the others at a failure",
	"PipelineSequence":        "Custom(nodes.Pipeline{})" + fromNodes,
	"Priority":                "ReactiveFallback",
	"RandomSelector":          "Random(roll), which shuffles once for each run",
	"RateController":          "Custom(nodes.Rate{Period: length})" + fromNodes,
	"RateLimit":               "Fallback => { when(cooldown(length)) => Succeed }",
	"ReactiveSelector":        "ReactiveFallback",
	"RecoveryNode":            "Custom(nodes.Recovery{Retries: n})" + fromNodes,
	"Repeated":                "Forever",
	"RepeatedUntilFailure":    "RepeatUntilFailure, which ends by succeeding",
	"Repeater":                "Custom(behavior3.Repeater{MaxLoop: n})" + fromBehavior3 + ", or Forever for no limit; Repeat(n) would stop at a failure",
	"RetryUntilSuccessful":    "Retry(n), which may make several attempts in one tick, or RepeatUntilSuccess for no limit",
	"RoundRobin":              "Custom(nodes.RoundRobin{})" + fromNodes + "; it keeps its place even after all have failed",
	"Runner":                  "Idle",
	"Selector":                "Fallback, or Select to ask each branch's when every tick, or ReactiveFallback to tick from the first child every tick",
	"SequenceWithMemory":      "Custom(nodes.Resume{})" + fromNodes + "; it may start several children in one tick",
	"Shuffle":                 "Random(roll), a Fallback that shuffles once for each run",
	"Sleep":                   "Wait(length)",
	"SubTree":                 "@ name()",
	"Succeeder":               "Succeed",
	"Switch2":                 eachCase,
	"Switch3":                 eachCase,
	"Switch4":                 eachCase,
	"Switch5":                 eachCase,
	"Switch6":                 eachCase,
	"While":                   "RepeatWhile(c), which asks c on every tick",
	"WhileDoElse":             "Switch => { when(c) => ..., ... }; a when cannot be running",
}

// withoutLimit says what to write for a count of -1, which other libraries take for no limit.
var withoutLimit = map[Kind]string{
	Repeat: "for no limit, write " + untilFailure + ", or Forever to go on after a failure",
	Retry:  "for no limit, write RepeatUntilSuccess",
}

// ourName returns what to write for another library's node, in any case, or "".
func ourName(foreign string) string {
	for name, ours := range foreignNames {
		if strings.EqualFold(name, foreign) {
			return ours
		}
	}
	return ""
}

// proposal finds a node that a hint proposes: a custom one up to the value of its field, or else a name.
var proposal = regexp.MustCompile(`(?:^|,? or |, |threshold )(Custom\([\w.]+\{(?:\w+: )?|\w+)`)

// withOurs adds an edit for each node that a hint proposes. What follows a semicolon is a warning, and
// a spelling of several nodes is left to the user, since a part of it would compile and do something else.
func withOurs(d diag.Diagnostic, foreign *syntax.Node, hint string) diag.Diagnostic {
	if hint, _, _ = strings.Cut(hint, ";"); strings.Contains(hint, "=>") {
		return d
	}
	for _, found := range proposal.FindAllStringSubmatch(hint, -1) {
		switch ours, name := found[1], foreign.Name; {
		case kindsByName[ours] != 0:
			d = d.WithEdit(name.Pos(), name.End(), ours)
		case strings.HasSuffix(ours, ": ") && len(foreign.Args) == 1:
			d = d.WithEdit(name.Pos(), foreign.End, ours+foreign.Args[0].Text+"})")
		case strings.HasPrefix(ours, "Custom("): // any value is the user's to write
			d = d.WithEdit(name.Pos(), foreign.End, ours+"})")
		}
	}
	return d
}
