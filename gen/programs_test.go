package gen_test

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/usermodule"
)

// generated makes a module of an archive in testdata, and generates it without tags.
func generated(t *testing.T, name string) (module, files) {
	t.Helper()
	texts := archived(t, name)
	m := newModule(t, texts)
	m.gen(gen.Config{})
	return m, texts
}

func archived(t *testing.T, name string) files {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	texts := files{}
	for _, file := range archive.Files {
		texts[file.Name] = string(file.Data)
	}
	return texts
}

func (m module) wantRun(want string, args ...string) {
	m.Helper()
	got, err := usermodule.Go(m.Context(), m.dir, append([]string{"run"}, args...)...)
	if m.must(err); got != want {
		m.Errorf("go run %.40q printed\n%s\nwant\n%s", args, got, want)
	}
}

func TestConstantsFollowTheBuild(t *testing.T) {
	t.Parallel()
	m, texts := generated(t, "constants")
	m.goCommand("vet", ".")
	const easyEnd = "breathed 1s, gave up 3s, try 3s, hot 3s, hot 3s, success <nil>"
	m.wantRun("shot 0s, rested 0s, "+easyEnd, ".")
	m.wantRun("shot 0s, shot 0s, shot 0s, rested 2s, breathed 2.5s, gave up 4s, try 4s, try 4s, hot 4s, cold 4s, hard 4s, success <nil>",
		"-tags=hard", ".")
	m.wantRun(easyEnd, ".", strings.TrimSpace(texts["easy-v1.hex"]))

	if result := m.generate(gen.Config{Tags: []string{"hard"}}); len(result.Changes) > 0 {
		t.Errorf("the output depends on the tags:\n%s", result.Changes[0].Diff())
	}
}

func TestUnsuitableConstantsDoNotCompile(t *testing.T) {
	t.Parallel()
	m, texts := generated(t, "constants")
	for _, c := range []struct{ file, old, new, want string }{
		{"hard.go", "= 3.0", "= -3", "-3"},
		{"hard.go", "= 3.0", "= 2.5", "2.5"},
		{"hard.go", "= 2 * time.Second", "= -time.Second", "-1000000000"},
		{"hard.go", "= time.Minute", "= 60", "Seconds undefined"},
		{"hard.go", "= 0.5", "= -0.5", "duplicate key false"},
		{"hard.go", "= 0.5", "= time.Second", "cannot use breath"},
		{"fixed.go", `"foe"`, `"friend"`, "duplicate key false"},
		{"fixed.go", "= 0", "= 5", "duplicate key false"},
	} {
		m.write(files{c.file: strings.Replace(texts[c.file], c.old, c.new, 1)})
		_, err := usermodule.Go(t.Context(), m.dir, "build", "-tags=hard", ".")
		if err == nil || !strings.Contains(err.Error(), "gun_bt.go") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s, want an error with %q, got %v", c.new, c.old, c.want, err)
		}
		m.write(files{c.file: texts[c.file]})
	}
}

func TestErrorsNameTheWhenOrScore(t *testing.T) {
	t.Parallel()
	m, _ := generated(t, "blame")
	const want = `scout.bt:3 when(!sees)
scout.bt:4 when(seeAll)
scout.bt:6 when(cooldown(delay))
scout.bt:8 when(cooldown(negative))
scout.bt:10 cond(sees)
scout.bt:13 score(hunger)
scout.bt:14 Wait(delay)
`
	m.wantRun(strings.Repeat(want, 3), "-mod=mod", ".")
}

// These packages have tests of their own.
func TestValues(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"values", "edits", "libraries", "places", "vet"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, _ := generated(t, name)
			m.goCommand("vet", "./...")
			m.goCommand("test", "-vet=off", "./...")
		})
	}
}

func TestVariablesKeepNothingAlive(t *testing.T) {
	t.Parallel()
	m := newModule(t, archived(t, "pointers"))
	result := m.generate(gen.Config{})
	if result.Diagnostics.Failed() { // it does warn that pointers cannot be saved
		t.Fatal(result.Diagnostics)
	}
	m.must(result.Write())
	m.goCommand("test", ".")
}
