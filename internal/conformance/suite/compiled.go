package suite

import (
	"os"
	"testing"

	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/probe"
)

// ReadCases reads a file of conformance cases.
func ReadCases(t *testing.T, path string) []play.Case {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	cases, err := play.ParseCases(string(text))
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// CheckCompiled checks the generated code of each specimen.
func CheckCompiled(t *testing.T, specimens []Specimen, compiled []Implementation) {
	for k, specimen := range specimens {
		t.Run(specimen.Title, func(t *testing.T) {
			if err := specimen.Check(compiled[k]); err != nil {
				t.Error(err)
			}
		})
	}
}

// CheckAsWritten checks the generated code of cases whose text and leaves are
// those of testdata/conformance. view turns the inputs and logs into their world.
func CheckAsWritten[W any](t *testing.T, cases []play.Case, compiled []play.Implementation[W], view func(*probe.IO) W) {
	for k, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			w := probe.NewWorld(caseAgents)
			for _, subject := range []play.Subject{compiled[k].Trees(view(&w.IO), caseAgents), compiled[k].Population(view(&w.IO), caseAgents)} {
				if err := (play.Player{World: w, Subject: subject}).Play(c.Script(caseAgents)); err != nil {
					t.Errorf("%T: %s\n%v", subject, c.Tree, err)
				}
			}
		})
	}
}
