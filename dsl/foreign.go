package dsl

import "strings"

// foreignNames says what to write for the nodes of other libraries.
var foreignNames = map[string]string{
	"Action":                  "task(leaf), or act(leaf) for what ends at once",
	"AlwaysFailure":           "Fail",
	"AlwaysSuccess":           "Succeed",
	"Condition":               "cond(leaf)",
	"Cooldown":                "when(cooldown(length)) on a branch of a Select",
	"Delay":                   "Wait(length)",
	"Else":                    "a last branch without a when",
	"Failer":                  "Fail",
	"ForceFailure":            "Fail",
	"ForceSuccess":            "Succeed",
	"IfThenElse":              "If",
	"Inverter":                "Invert",
	"KeepRunningUntilFailure": "RepeatUntilFailure",
	"LimitedRepeated":         "Repeat(n)",
	"Loop":                    "Forever",
	"Not":                     "Invert",
	"Parallel":                "All, Any or Race",
	"ParallelAll":             "All",
	"ParallelSelector":        "Any",
	"ParallelSequence":        "All",
	"RandomSelector":          "Random(roll)",
	"ReactiveSelector":        "ReactiveFallback",
	"Repeated":                "Forever",
	"RepeatedUntilFailure":    "RepeatUntilFailure",
	"Repeater":                "Forever or Repeat(n)",
	"RetryUntilSuccessful":    "Retry(n)",
	"Selector":                "Fallback, or Select to ask each branch's when every tick",
	"SequenceWithMemory":      "Sequence",
	"Sleep":                   "Wait(length)",
	"SubTree":                 "@ name()",
	"Succeeder":               "Succeed",
	"WhileDoElse":             "Switch",
	"While":                   "RepeatWhile(condition)",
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
