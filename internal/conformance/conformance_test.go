package conformance

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/suite"
)

var (
	first = flag.Int("first", 1, "the first seed of the random trees")
	seeds = flag.Int("seeds", 12, "how many random trees to play")
)

const casesDir = "../../testdata/conformance"

// readCases returns the cases, and an expression that reads them in a temporary module.
func readCases(t *testing.T) ([]play.Case, string) {
	path, err := filepath.Abs(casesDir)
	must(t, err)
	return suite.ReadCases(t, path), fmt.Sprintf("suite.ReadCases(t, %q)", path)
}

func TestCasesInTheModel(t *testing.T) {
	cases, _ := readCases(t)
	for _, s := range (suite.Variant{}).Cases(t, cases) {
		t.Run(s.Title, func(t *testing.T) {
			script := s.Script(false)
			w := probe.NewWorld(script.Agents())
			must(t, play.Player{World: w, Subject: play.NewModel(s.Tree, w)}.Play(script))
		})
	}
}

func TestCasesGenerated(t *testing.T) {
	t.Parallel()
	cases, expression := readCases(t)
	asWritten := module{Specimens: "suite.Variant{}.Cases(t, " + expression + ")", AsWritten: true}
	for k, c := range cases {
		name := fmt.Sprintf("Case%d", k)
		words, body := c.Header()
		asWritten.Text += fmt.Sprintf("tree %s(*Probe, int) %s { %s }\n", name, words, body)
		asWritten.Trees = append(asWritten.Trees, declaration{Name: name})
	}
	t.Run("AsWritten", asWritten.test)
	for name, variant := range map[string]suite.Variant{
		"BatchLeaves": {Batch: 1},
		"Wrapped":     {Batch: 0.5, Socket: 0.04, Custom: 0.3, Use: 0.2}, // each socket is one more tree to compile
	} {
		t.Run(name, moduleOf(variant.JoinedCases(t, cases), fmt.Sprintf("%#v.JoinedCases(t, %s)", variant, expression)).test)
	}
}

func TestCasesInterpreted(t *testing.T) {
	t.Parallel()
	cases, _ := readCases(t)
	for name, variant := range map[string]suite.Variant{
		"PerAgentLeaves": {},
		"BatchLeaves":    {Batch: 1},
		"Wrapped":        {Batch: 0.5, Socket: 0.15, Custom: 0.3, Use: 0.3},
	} {
		t.Run(name, func(t *testing.T) { suite.CheckInterpreted(t, variant.Cases(t, cases)) })
	}
}

func TestRandomInterpreted(t *testing.T) {
	t.Parallel()
	suite.CheckInterpreted(t, suite.Seeds(*first, *seeds))
}

func TestRandomGenerated(t *testing.T) {
	t.Parallel()
	const perModule = 32
	for from, end := *first, *first+*seeds; from < end; from += perModule {
		n := min(perModule, end-from)
		t.Run(fmt.Sprint("From", from), moduleOf(suite.Seeds(from, n), fmt.Sprintf("suite.Seeds(%d, %d)", from, n)).test)
	}
}
