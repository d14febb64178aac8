package cli_test

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/modfile"

	"github.com/btgen/btgen/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare output with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"btgen": func() { os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// Each script starts in a module of its own that has btgen as a tool.
func TestScripts(t *testing.T) {
	settings := []string{"GOCACHE", "GOMODCACHE", "GOTOOLCHAIN"}
	values, err := exec.Command("go", append([]string{"env"}, settings...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			for k, value := range strings.Split(strings.TrimSpace(string(values)), "\n") {
				env.Setenv(settings[k], value)
			}
			env.Setenv("GOPROXY", "off")
			return writeModule(env.WorkDir)
		},
	})
}

// exits is "exits CODE program args...": exec, with the exit code checked.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

// writeModule makes dir a module that uses this checkout. It has all our requirements, so it needs no network.
func writeModule(dir string) error {
	root, err := filepath.Abs("../..")
	if err != nil {
		return err
	}
	text, modErr := os.ReadFile(filepath.Join(root, "go.mod"))
	sums, sumErr := os.ReadFile(filepath.Join(root, "go.sum"))
	mod, err := modfile.Parse("go.mod", text, nil)
	if err := errors.Join(modErr, sumErr, err); err != nil {
		return err
	}
	btgen := mod.Module.Mod.Path
	edited := errors.Join(mod.AddModuleStmt("game"), mod.AddRequire(btgen, "v0.0.0"), mod.AddReplace(btgen, "", root, ""))
	return errors.Join(edited,
		os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(mod.Syntax), 0o666),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
}
