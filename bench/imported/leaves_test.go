package imported

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	// A stub's directive, its declaration, and the one statement of its body.
	stubCode  = regexp.MustCompile(`(?s)//btgen:import (action|condition|decorator|composite|log)=("[^"]*")([^\n]*)\n(?:type|func) ([^ (]+).*?\n\t(return |fmt\.Println)[^\n]*\n}\n`)
	stubParam = regexp.MustCompile(` ([^=]+)=("[^"]*")`)
	stubHead  = regexp.MustCompile(`(?s)\nimport (\(.*?\)|"fmt")\n`)
)

// writeLeaves does what a person would: it gives each stub a body, and leaves the declarations as they are.
func writeLeaves(stubs string) string {
	stubs = stubHead.ReplaceAllLiteralString(stubs, `
import (
	"errors"
	"time"

	"example.com/game/imported"
	"github.com/btgen/btgen/runtime/bt"
)
`)
	stubs = strings.Replace(stubs, "type Agent struct {", "type Agent struct {\n\timported.Script", 1)
	return stubCode.ReplaceAllStringFunc(stubs, func(stub string) string {
		parts := stubCode.FindStringSubmatch(stub)
		category, name, holder := parts[1], parts[4], "n."
		if category == "condition" || category == "log" {
			holder = ""
		}
		leaf := fmt.Sprintf("imported.Leaf(%s, map[string]any{%s})", parts[2], stubParam.ReplaceAllString(parts[3], "$2: "+holder+"$1, "))
		head := stub[:strings.LastIndex(stub, "\t"+parts[5])]
		switch category {
		case "log":
			return head + "a.Call(" + leaf + ")\n}\n"
		case "condition":
			return head + "status, err := statusOf(a.Ask(" + leaf + "))\nreturn status == bt.Success, err\n}\n"
		case "action":
			return head + fmt.Sprintf(`return statusOf(a.Act(%[2]s))
}
func (n *%[1]s) Start(a *Agent) { a.Open(%[2]s) }
func (n *%[1]s) End(a *Agent, _ bt.Outcome) { a.Close(%[2]s) }
`, name, leaf)
		}
		return head + "a.Call(" + leaf + ")\nreturn c.Tick(c.Len() - 1), nil\n}\n"
	}) + player
}

const player = `
func statusOf(result imported.Result) (bt.Status, error) {
	if result == imported.Error {
		return bt.Failure, errors.New("scripted")
	}
	return map[imported.Result]bt.Status{imported.Success: bt.Success, imported.Failure: bt.Failure, imported.Running: bt.Running}[result], nil
}

func Play[T any, P interface {
	*T
	Tick(*Agent, time.Duration) (bt.Status, error)
}]() (games [imported.Games][]imported.Tick) {
	for game := range games {
		var now time.Duration
		tree, a := P(new(T)), &Agent{Script: imported.Script{Game: game}}
		for range imported.Ticks {
			now += a.Pause()
			status, err := tree.Tick(a, now)
			if result := imported.Result(status.String()); err != nil && status == bt.Failure {
				a.End(imported.Error)
			} else {
				a.End(result)
			}
		}
		games[game] = a.Ticks
	}
	return games
}
`
