package conformance

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/suite"
)

var (
	first = flag.Int("first", 1, "the first seed of the random trees")
	seeds = flag.Int("seeds", 48, "how many random trees to play")
)

const casesDir = "../../testdata/conformance"

// readCases returns the cases, and an expression that reads them in a temporary module.
func readCases(t *testing.T) ([]play.Case, string) {
	path, err := filepath.Abs(filepath.Join(casesDir, "cases.txt"))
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
	asWritten := module{Specimens: expression, AsWritten: true}
	for k, c := range cases {
		name := fmt.Sprintf("Case%d", k)
		body := strings.TrimPrefix(c.Tree, "restarts")
		text := fmt.Sprintf("tree %s(*Probe, int) %s { %s }", name, strings.TrimSuffix(c.Tree, body), body)
		asWritten.Trees = append(asWritten.Trees, declaration{Name: name, Text: text})
	}
	t.Run("AsWritten", asWritten.test)
	for k, variant := range suite.Variants {
		t.Run(variant.Name, moduleOf(variant.Cases(t, cases), fmt.Sprintf("suite.Variants[%d].Cases(t, %s)", k, expression)).test)
	}
}

func TestCasesInterpreted(t *testing.T) {
	t.Parallel()
	cases, _ := readCases(t)
	for _, variant := range append([]suite.Variant{{Name: "PerAgentLeaves"}}, suite.Variants...) {
		t.Run(variant.Name, func(t *testing.T) { suite.CheckInterpreted(t, variant.Cases(t, cases)) })
	}
}

func TestRandomInterpreted(t *testing.T) {
	t.Parallel()
	suite.CheckInterpreted(t, suite.Seeds(*first, *seeds))
}

func TestRandomGenerated(t *testing.T) {
	t.Parallel()
	const perModule = 64
	for from, end := *first, *first+*seeds; from < end; from += perModule {
		n := min(perModule, end-from)
		t.Run(fmt.Sprint("From", from), moduleOf(suite.Seeds(from, n), fmt.Sprintf("suite.Seeds(%d, %d)", from, n)).test)
	}
}
