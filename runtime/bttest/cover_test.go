package bttest_test

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/cover"

	"github.com/btgen/btgen/internal/usermodule"
)

// unreached runs some of a package's tests, and returns the text of each block that they did not reach, by file.
func unreached(t *testing.T, dir, tests string) (missed map[string][]string, profile string) {
	t.Helper()
	profile = filepath.Join(t.TempDir(), "trees.out")
	if _, err := usermodule.Go(t.Context(), dir, "test", "-vet=off", "-run", tests, "-btcover", profile); err != nil {
		t.Fatal(err)
	}
	files, err := cover.ParseProfiles(profile)
	if err != nil {
		t.Fatal(err)
	}
	missed = map[string][]string{}
	for _, file := range files {
		text, err := os.ReadFile("../.." + strings.TrimPrefix(file.FileName, usermodule.Btgen))
		if err != nil {
			t.Fatal(err)
		}
		lines, name := strings.Split(string(text), "\n"), path.Base(file.FileName)
		for _, b := range file.Blocks {
			if line := lines[b.StartLine-1]; b.Count == 0 && b.EndLine == b.StartLine {
				missed[name] = append(missed[name], line[b.StartCol-1:b.EndCol-1])
			}
		}
	}
	return missed, profile
}

func TestTheProfileShowsWhatNoTestReached(t *testing.T) {
	t.Parallel()
	const dir = "../../docs/snippets/testing"
	missed, profile := unreached(t, dir, ".")
	if want := []string{"=>", "task(flee, halt: stand)"}; len(missed) != 1 || !slices.Equal(missed["boss.bt"], want) {
		t.Errorf("not reached: %q, want %q", missed, want)
	}
	page := profile + ".html"
	if _, err := usermodule.Go(t.Context(), dir, "tool", "cover", "-html", profile, "-o", page); err != nil {
		t.Fatal(err)
	}
	if html, _ := os.ReadFile(page); !strings.Contains(string(html), `<span class="cov0" title="0">task(flee, halt: stand)</span>`) {
		t.Errorf("the page does not mark the node:\n%s", html)
	}
}

// The test ticks generated batches, and never mentions package bttest.
func TestTheProfileHasGeneratedTreesAndTheirLibraries(t *testing.T) {
	t.Parallel()
	missed, _ := unreached(t, "../../examples/zone", "TestTauntsFollowTheirWeights")
	for _, c := range []struct {
		file, block string
		reached     bool
	}{
		{"zone.bt", `act(say("Hrrm."))`, true},
		{"zone.bt", `act(say("Your boots will be mine!"))`, false},
		{"zone.bt", "act(drink)", false}, // in a tree that has no agent
		{"ailib.bt", "when(dead, force: true, on: Hit)", true},
		{"ailib.bt", "act(Respawn)", false},
	} {
		if slices.Contains(missed[c.file], c.block) == c.reached {
			t.Errorf("%s in %s: want reached to be %t; not reached are %q", c.block, c.file, c.reached, missed[c.file])
		}
	}
}
