package gen_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/usermodule"
)

func TestPatterns(t *testing.T) {
	t.Parallel()
	m := newModule(t, guardIn("a", "a/b", "testdata", "_attic", ".cache", "a/vendor/lib", "nested"))
	m.write(files{
		"nested/go.mod":  "module nested\n",
		"a/second.bt":    "tree Second(int) { Succeed }",
		"levels/boss.bt": "tree Boss(int) { Succeed }",
	})
	m.wantChanges(gen.Config{}, "+a/b/guard_bt.go", "+a/guard_bt.go", "+a/second_bt.go")
	m.wantChanges(gen.Config{Patterns: []string{"a/second.bt", "a"}}, "+a/guard_bt.go", "+a/second_bt.go")
	m.wantChanges(gen.Config{Patterns: []string{"."}})

	// A directory without Go files becomes a package only when it is named, and then stays one.
	m.must(m.wantChanges(gen.Config{Patterns: []string{"levels"}}, "+levels/boss_bt.go").Write())
	m.write(files{"levels/boss.bt": "tree Boss(int) { Fail }"})
	m.wantChanges(gen.Config{Patterns: []string{"levels/..."}}, "~levels/boss_bt.go")

	m.write(files{"data/scout.bt": ""})
	found, err := gen.Find(m.dir, []string{"./..."})
	m.must(err)
	if diff := cmp.Diff("a/b/guard.bt a/guard.bt a/second.bt data/scout.bt levels/boss.bt", filepath.ToSlash(strings.Join(found, " "))); diff != "" {
		t.Errorf("found (-want +got):\n%s", diff)
	}
}

func TestWhatCannotBeLoaded(t *testing.T) {
	t.Parallel()
	m := module{t, t.TempDir()}
	m.write(guardIn("loose", "alone", "nameless"))
	m.write(files{"alone/go.mod": "module alone\n", "nameless/go.mod": "", "_draft.bt": ""})
	for pattern, want := range map[string]string{
		"nowhere":        "nowhere: file does not exist",
		"loose/guard.go": "neither a .bt file nor a directory",
		"_draft.bt":      "the go command ignores",
		"loose":          "not in a Go module: run go mod init first",
		"nameless":       "has no module line",
		"alone":          "generated code needs github.com/btgen/btgen/runtime/bt",
	} {
		_, err := gen.Generate(t.Context(), gen.Config{Dir: m.dir, Patterns: []string{pattern}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", pattern, err, want)
		}
	}
}

// This test sets the environment, so it is not parallel.
func TestPackagesAreLoadedTogether(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("runs are counted by a shell script")
	}
	m := newModule(t, guardIn("a", "b", "c", "d"))
	m.write(files{"d/more.bt": "import \"math\"\ntree More(int) { Wait(math.Pi) }"})
	goCommand, err := exec.LookPath("go")
	m.must(err)
	bin := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\necho \"$*\" >> '%s/log'\nexec '%s' \"$@\"\n", bin, goCommand)
	m.must(os.WriteFile(filepath.Join(bin, "go"), []byte(script), 0o777))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))

	m.gen(gen.Config{})
	if log := readAll(t, bin)["log"]; strings.Count(log, "-export=true") != 1 || len(m.outputs()) != 5 {
		t.Errorf("want 5 outputs from one load, got %d from:\n%s", len(m.outputs()), log)
	}
}

func TestDotsAgreeWithTheGoCommand(t *testing.T) {
	t.Parallel()
	m := newModule(t, guardIn("npc", "npc/vendor", "npc/vendor/below", "old", "old/below", "npc/old", "npc/drafts", "drafts/x", "olden"))
	m.goCommand("mod", "edit", "-ignore=./old", "-ignore=drafts")
	for _, pattern := range []string{"./...", "./npc/..."} {
		listed, err := usermodule.Go(t.Context(), m.dir, "list", "-e", "-f", "+{{slice .ImportPath 17}}/guard_bt.go", pattern)
		m.must(err)
		m.wantChanges(gen.Config{Patterns: []string{pattern}}, slices.Sorted(strings.FieldsSeq(listed))...)
	}
	m.wantChanges(gen.Config{}, "+npc/guard_bt.go", "+npc/old/guard_bt.go", "+npc/vendor/guard_bt.go", "+olden/guard_bt.go")
	m.wantChanges(gen.Config{Patterns: []string{"old/..."}}, "+old/below/guard_bt.go", "+old/guard_bt.go")
}

func TestDotsTakeTheModulesOfAWorkspace(t *testing.T) {
	t.Parallel()
	m := module{t, t.TempDir()}
	checkout, err := usermodule.Checkout(t.Context())
	m.must(err)
	m.write(guardIn("used", "unused", "unused/inner", "loose"))
	for _, dir := range []string{"used", "unused", "unused/inner"} {
		m.write(files{dir + "/go.mod": "module example.com/" + dir + "\n\ngo 1.26.0\n"})
	}
	m.goCommand("work", "init", "used", "unused/inner", checkout)
	m.wantChanges(gen.Config{}, "+unused/inner/guard_bt.go", "+used/guard_bt.go")

	found, err := gen.Find(m.dir, []string{"./..."})
	m.must(err)
	if diff := cmp.Diff("loose/guard.bt unused/inner/guard.bt used/guard.bt", filepath.ToSlash(strings.Join(found, " "))); diff != "" {
		t.Errorf("found (-want +got):\n%s", diff)
	}
}
