package conformance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/conformance/suite"
)

// explainedSeeds is a quarter of the seeds, since each is played ten times.
func explainedSeeds() int { return max(*seeds/4, 1) }

func TestExplainingLoadedTreesChangesNothing(t *testing.T) {
	t.Parallel()
	suite.CheckExplained(t, suite.Seeds(*first, explainedSeeds()), nil)
}

func TestExplainingGeneratedTreesChangesNothing(t *testing.T) {
	t.Parallel()
	from, n := *first+explainedSeeds(), explainedSeeds()
	dir := moduleOf(suite.Seeds(from, n), fmt.Sprintf("suite.Seeds(%d, %d)", from, n)).write(t)
	path := filepath.Join(dir, "trees_test.go")
	text, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(strings.Replace(string(text), "suite.CheckCompiled", "suite.CheckExplained", 1)), 0o600))
	result, err := gen.Generate(t.Context(), gen.Config{Dir: dir})
	must(t, err)
	must(t, result.Write())
	command := exec.CommandContext(t.Context(), "go", "test", "-timeout=0", "-vet=off", "-ldflags=-s -w", "-gcflags=-N -l -dwarf=false")
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
