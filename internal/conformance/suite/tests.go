package suite

import (
	"testing"

	"github.com/btgen/btgen/internal/conformance/interpret"
	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
)

// CheckCompiled checks the generated code of each specimen, and that it and the loaded tree read each other's snapshots.
func CheckCompiled(t *testing.T, specimens []Specimen, compiled map[string]Implementation) {
	loadedTrees := map[string]Implementation{} // specimens may share a tree
	for _, specimen := range specimens {
		t.Run(specimen.Title, func(t *testing.T) {
			generated := compiled[specimen.Name]
			must(t, specimen.check(generated))

			loaded, known := loadedTrees[specimen.Name]
			if !known {
				var err error
				loaded, err = interpret.Load(specimen.Name, specimen.Tree)
				must(t, err)
				loadedTrees[specimen.Name] = loaded
			}
			generatedHost, loadedHost := generated, loaded
			generatedHost.Plugs, loadedHost.Plugs = loaded.Plugs, generated.Plugs
			must(t, specimen.checkExchange(generated, loaded, generatedHost, loadedHost))
		})
	}
}

// CheckInterpreted checks each specimen as a loaded tree and as a built one.
func CheckInterpreted(t *testing.T, specimens []Specimen) {
	for _, specimen := range specimens {
		t.Run(specimen.Title, func(t *testing.T) {
			for name, implement := range map[string]func(string, *shape.Tree) (Implementation, error){"loaded": interpret.Load, "built": interpret.Build} {
				t.Run(name, func(t *testing.T) {
					if name == "built" && specimen.Tree.NeedsSubtrees() {
						t.Skip("builders have no subtrees")
					}
					m, err := implement(specimen.Name, specimen.Tree)
					must(t, err)
					must(t, specimen.check(m))
				})
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// CheckAsWritten checks the generated code of cases whose text and leaves are
// those of testdata/conformance. view turns the inputs and logs into their world.
func CheckAsWritten[W any](t *testing.T, specimens []Specimen, compiled map[string]play.Implementation[W], view func(*probe.IO) W) {
	for _, s := range specimens {
		t.Run(s.Title, func(t *testing.T) {
			m, w := compiled[s.Name], probe.NewWorld(caseAgents)
			for _, subject := range []play.Subject{m.Trees(view(&w.IO), caseAgents), m.Population(view(&w.IO), caseAgents)} {
				if err := (play.Player{World: w, Subject: subject}).Play(s.Script(false)); err != nil {
					t.Errorf("%T: %v", subject, err)
				}
			}
		})
	}
}
