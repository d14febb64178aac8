package gen_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/btgen/btgen/gen"
)

func TestOutputsAreForTheBuildsThatHaveWhatTheyUse(t *testing.T) {
	t.Parallel()
	const (
		tree  = "tree T(*Agent) { cond(sees) }"
		agent = "package p\n\ntype Agent struct{}\n"
		leaf  = "package p\n\nfunc (*Agent) sees() bool { return true }\n"
		both  = agent + "\nfunc sees(*Agent) bool { return true }\n"
	)
	when := func(line, text string) string { return "//go:build " + line + "\n\n" + text }
	cases := map[string]struct {
		want  string
		texts files
	}{
		"agent":     {"linux", files{"a_linux.go": both}},
		"leaf":      {"linux && amd64", files{"a.go": agent, "b_linux_amd64.go": leaf}},
		"line":      {"unix && !hard", files{"a.go": when("unix", agent), "b.go": when("unix && !hard", leaf)}},
		"two":       {"darwin || linux", files{"a.go": agent, "b_linux.go": leaf, "b_darwin.go": leaf}},
		"all":       {"", files{"a.go": agent, "b_linux.go": leaf, "b_other.go": when("!linux", leaf)}},
		"unused":    {"", files{"a.go": both, "b_linux.go": "package p\n\nfunc Tick() {}\n\nfunc Get() {}\n"}},
		"tested":    {"linux", files{"a_linux.go": both, "a_windows_test.go": both}},
		"version":   {"", files{"a.go": when("go1.21", both)}},
		"written":   {"!hard && linux", files{"a_linux.go": both, "t.bt": when("!hard", tree)}},
		"enough":    {"linux && !hard", files{"a_linux.go": both, "t.bt": when("linux && !hard", tree)}},
		"hook":      {"linux", files{"a.go": "package p\n\ntype S struct{}\n\nfunc (S) Enter(int) {}\n", "b_linux.go": "package p\n\nfunc (S) Exit(int) {}\n", "t.bt": "tree T(int) { State(S) => { Fail } }"}},
		"imported":  {"linux", files{"a.go": "package q\n", "t.bt": "import \"example.com/game/agent\"\ntree T(*p.Agent) { Fail }"}},
		"othertree": {"linux", files{"a.go": agent, "b_linux.go": leaf, "u.bt": "tree U(*Agent) { cond(sees) }", "t.bt": "tree T(*Agent) { Custom(UBehavior()) }"}},
	}
	m := newModule(t, nil)
	for dir, c := range cases {
		m.write(files{dir + "/t.bt": tree})
		for name, text := range c.texts {
			m.write(files{dir + "/" + name: text})
		}
	}
	m.gen(gen.Config{GOOS: "linux", GOARCH: "amd64"})
	outputs := m.outputs()
	for dir, c := range cases {
		line := regexp.MustCompile(`(?m)^//go:build .*`).FindString(outputs[dir+"/t_bt.go"])
		if got := strings.TrimPrefix(line, "//go:build "); got != c.want {
			t.Errorf("%s: the constraint is %q, want %q", dir, got, c.want)
		}
	}

	// Another system has nothing to report or to change, and builds.
	if result := m.wantChanges(gen.Config{GOOS: "windows", GOARCH: "amd64"}); len(result.Diagnostics) > 0 {
		t.Error(result.Diagnostics)
	}
	build := exec.CommandContext(t.Context(), "go", "build", "./...")
	build.Dir, build.Env = m.dir, append(os.Environ(), "GOOS=windows", "GOARCH=amd64")
	if out, err := build.CombinedOutput(); err != nil {
		t.Errorf("building for Windows: %v\n%s", err, out)
	}
}

func TestTreesOfTests(t *testing.T) {
	t.Parallel()
	test := func(pkg, name string) string {
		return fmt.Sprintf(`package %s

import "testing"

type %[2]s struct{ poked bool }

func (d *%[2]s) poke() { d.poked = true }

func Test%[2]s(t *testing.T) {
	var tree %[2]sTree
	var d %[2]s
	if _, err := tree.Tick(&d, 0); err != nil || !d.poked {
		t.Fatal(d, err)
	}
}
`, pkg, name)
	}
	m := newModule(t, guardIn("."))
	m.write(files{
		"parts.bt":        "subtree poking() { act(poke) }\ntree DummyState(int) { Wait(1s) }",
		"inside_test.go":  test("game", "Dummy"),
		"inside_test.bt":  "tree Dummy(*Dummy) { @poking() }",
		"outside_test.go": test("game_test", "Puppet"),
		"outside_test.bt": "import \"example.com/game\"\ntree Puppet(*Puppet) { act(poke) }\ntree Drill(*game.Soldier) { Custom(game.GuardBehavior()) }",
		// The name that x_test.bt once gave its output.
		"inside_test_bt.go": header + "package game\n",
	})
	m.must(m.wantChanges(gen.Config{},
		"+guard_bt.go", "+parts_bt.go", "-inside_test_bt.go", "+inside_bt_test.go", "+outside_bt_test.go").Write())
	m.wantChanges(gen.Config{})
	m.goCommand("build", ".")
	m.goCommand("test", ".")

	// A mistake in a test's tree does not hold up the package.
	m.write(files{"inside_test.bt": "tree Dummy(*Dummy) { act(", "guard.bt": "\n" + guardTree})
	if result := m.wantChanges(gen.Config{}, "~guard_bt.go"); !result.Diagnostics.Failed() {
		t.Error("no error was reported")
	}
	m.must(os.Remove(m.path("inside_test.bt")))
	m.wantChanges(gen.Config{}, "~guard_bt.go", "-inside_bt_test.go")
}

// This test sets the environment, so it is not parallel.
func TestANewerGoIsRefusedWithWhatToRun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the newer Go is a shell script")
	}
	m := newModule(t, guardIn("."))
	goCommand, err := exec.LookPath("go")
	m.must(err)
	bin := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\n'%s' \"$@\" | sed '/;go1.1 /s/$/ go1.99/'\n", goCommand)
	m.must(os.WriteFile(filepath.Join(bin, "go"), []byte(script), 0o777))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))

	_, err = gen.Generate(t.Context(), gen.Config{Dir: m.dir})
	if want := "example.com/game is built by go1.99: run go tool btgen"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q in it", err, want)
	}
}
