package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// Case is one case of testdata/conformance.
type Case struct {
	Name  string
	Tree  string // the tree's body, after the words of its header
	steps []Step // of one agent
}

// ParseCases reads a file of cases.
func ParseCases(text string) ([]Case, error) {
	var cases []Case
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n") {
		lines := strings.Split(strings.TrimSpace(paragraph), "\n")
		name, named := strings.CutPrefix(lines[0], "# ")
		if !named || len(lines) < 3 {
			return nil, fmt.Errorf("%q: a case is a name, a tree and at least one tick", lines[0])
		}
		c := Case{Name: name, Tree: lines[1]}
		for _, line := range lines[2:] {
			step, err := parseStep(line)
			if err != nil {
				return nil, fmt.Errorf("%s: %q: %w", name, line, err)
			}
			c.steps = append(c.steps, step)
		}
		cases = append(cases, c)
	}
	return cases, nil
}

var statuses = map[string]bt.Status{"success": bt.Success, "failure": bt.Failure, "running": bt.Running}

func parseStep(line string) (Step, error) {
	const form = "SECONDS INPUTS -> LOG | STATUS"
	given, expected, _ := strings.Cut(line, "->")
	log, status, _ := strings.Cut(expected, "|")
	turn := Turn{Inputs: map[string]string{}, Log: strings.Fields(log), Result: Result{Status: statuses[strings.TrimSpace(status)]}}
	words := strings.Fields(given)
	if len(words) == 0 || !turn.Result.Status.Valid() {
		return Step{}, fmt.Errorf("a tick is %s", form)
	}
	for _, word := range words[1:] {
		if word == strings.ToUpper(word) {
			turn.Calls = append(turn.Calls, Call(word))
		} else {
			name, value, _ := strings.Cut(word, "=")
			turn.Inputs[name], turn.Erred = value, turn.Erred || value == "err"
		}
	}
	now, err := time.ParseDuration(words[0] + "s")
	return Step{Now: now, Turns: []Turn{turn}}, err
}

// Header returns the words of the tree's header, and its body.
func (c Case) Header() (words, body string) {
	body = strings.TrimPrefix(strings.TrimPrefix(c.Tree, "restarts "), "strict ")
	return strings.TrimSuffix(c.Tree, body), body
}

// Script returns the case for a number of agents that all do the same.
func (c Case) Script(agents int) *Script {
	script := &Script{Steps: slices.Clone(c.steps)}
	for k, step := range c.steps {
		script.Steps[k].Turns = slices.Repeat(step.Turns, agents)
	}
	return script
}
