package usermodule_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/btgen/btgen/internal/usermodule"
)

var thorough = flag.Bool("thorough", false, "also follow the ways that compile the whole command anew, which no cache can spare")

// TestSetup follows each way of docs/setup.md. No script can reach the network:
// the module cache serves as the proxy, and git may open only files.
func TestSetup(t *testing.T) {
	checkout, err := usermodule.Checkout(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	// Building our tests has filled the cache, but for the modules that only other systems use.
	if _, err := usermodule.Go(t.Context(), checkout, "mod", "download"); err != nil {
		t.Fatal(err)
	}
	goEnv := readGoEnv(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(checkout, "testdata", "gen", "setup"),
		Setup: func(env *testscript.Env) error {
			for name, value := range map[string]string{
				"BTGEN": usermodule.Btgen, "CHECKOUT": checkout, "WORKURL": fileURL(env.WorkDir),

				"GOPROXY": fileURL(filepath.Join(goEnv["GOMODCACHE"], "cache", "download")), "GOSUMDB": "off",
				"GOFLAGS": "-modcacherw -buildvcs=false", "GOTOOLCHAIN": "local", "GOPATH": filepath.Join(env.WorkDir, ".gopath"),
				"GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": filepath.Join(env.WorkDir, ".gitconfig"),
			} {
				env.Setenv(name, value)
			}
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			return nil
		},
		Condition: func(name string) (bool, error) {
			// The go command turns cgo off where there is no C compiler.
			return name == "cgo" && goEnv["CGO_ENABLED"] == "1" || name == "thorough" && *thorough, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"go": goCommand, "unpack": unpack, "publish": publish,
		},
	})
}

// readGoEnv returns the settings that let scripts share what has been downloaded and built.
func readGoEnv(t *testing.T) (values map[string]string) {
	t.Helper()
	out, err := usermodule.Go(t.Context(), "", "env", "-json", "GOCACHE", "GOMODCACHE", "CGO_ENABLED", "CC")
	if err == nil {
		err = json.Unmarshal([]byte(out), &values)
	}
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func goCommand(ts *testscript.TestScript, mustFail bool, args []string) {
	if err := ts.Exec("go", args...); (err != nil) != mustFail {
		ts.Fatalf("the go command ended with error: %v", err)
	}
}

// publish DIR MODULE PROXY makes the module in DIR version v0.1.0 of a proxy that is a directory.
func publish(ts *testscript.TestScript, _ bool, args []string) {
	version := module.Version{Path: args[1], Version: "v0.1.0"}
	var archive bytes.Buffer
	ts.Check(zip.CreateFromDir(&archive, version, ts.MkAbs(args[0])))
	stem := version.Path + "/@v/" + version.Version
	ts.Check(usermodule.Write(ts.MkAbs(args[2]), map[string]string{
		stem + ".zip": archive.String(), stem + ".mod": ts.ReadFile(args[0] + "/go.mod"), stem + ".info": `{"Version": "v0.1.0"}`,
	}))
}

// unpack DIR copies the files of our module to DIR.
func unpack(ts *testscript.TestScript, _ bool, args []string) {
	dir, version := ts.MkAbs(args[0]), module.Version{Path: usermodule.Btgen, Version: "v0.0.0"}
	var archive bytes.Buffer
	ts.Check(zip.CreateFromDir(&archive, version, ts.Getenv("CHECKOUT")))
	ts.Check(os.WriteFile(dir+".zip", archive.Bytes(), 0o666))
	ts.Check(zip.Unzip(dir, version, dir+".zip"))
	// In a worktree or a submodule .git is a file, whose copy would lead git to the real repository.
	ts.Check(os.Chmod(dir, 0o777))
	ts.Check(os.RemoveAll(filepath.Join(dir, ".git")))
}
