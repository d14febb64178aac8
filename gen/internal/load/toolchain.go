package load

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// Module is the Go module that a directory belongs to.
type Module struct {
	Dir, Path string
}

// ErrNoModule says that no go.mod is in or above a directory.
var ErrNoModule = errors.New("not in a Go module: run go mod init first")

// ModuleOf returns the module of a directory, given by its absolute path.
func ModuleOf(dir string) (Module, error) {
	for root := dir; ; root = filepath.Dir(root) {
		name := filepath.Join(root, "go.mod")
		data, err := os.ReadFile(name)
		switch {
		case err == nil && modfile.ModulePath(data) == "":
			return Module{}, fmt.Errorf("%s has no module line", name)
		case err == nil:
			return Module{root, modfile.ModulePath(data)}, nil
		case !errors.Is(err, fs.ErrNotExist):
			return Module{}, err
		case root == filepath.Dir(root):
			return Module{}, fmt.Errorf("%s is %w", dir, ErrNoModule)
		}
	}
}

// ImportPath holds for a directory without Go files too, which the go command cannot list.
func (m Module) ImportPath(dir string) string {
	return path.Join(m.Path, filepath.ToSlash(strings.TrimPrefix(dir, m.Dir)))
}

func tagFlags(tags []string) []string {
	if len(tags) == 0 {
		return nil // which leaves those of GOFLAGS in force
	}
	return []string{"-tags=" + strings.Join(tags, ",")}
}

// system returns the settings that choose the system to build for.
func (c Config) system() (settings []string) {
	if c.GOOS != "" {
		settings = append(settings, "GOOS="+c.GOOS)
	}
	if c.GOARCH != "" {
		settings = append(settings, "GOARCH="+c.GOARCH)
	}
	return settings
}

// checkRelease refuses a go command that is newer than the go/types in this program,
// which can read neither what that release compiles nor what it adds to the language.
func (l *loader) checkRelease() error {
	ours, theirs := build.Default.ReleaseTags, l.target.ReleaseTags
	if len(theirs) <= len(ours) {
		return nil
	}
	return fmt.Errorf("this btgen was built by %s, and %s is built by %s: run go tool btgen in that module, "+
		"or build btgen again there with go install tool", ours[len(ours)-1], l.Module.Path, theirs[len(theirs)-1])
}

// buildContext asks the go command what it builds for, so that GOFLAGS and go env -w count.
func (c Config) buildContext(ctx context.Context) (build.Context, error) {
	const format = `{{with context}}{{.GOOS}};{{.GOARCH}};{{.CgoEnabled}};` +
		`{{join .BuildTags " "}};{{join .ToolTags " "}};{{join .ReleaseTags " "}}{{end}}`
	cmd := exec.CommandContext(ctx, "go", append(append([]string{"list", "-f", format}, tagFlags(c.Tags)...), "unsafe")...)
	cmd.Dir = c.Module.Dir
	cmd.Env = append(cmd.Environ(), c.system()...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return build.Context{}, fmt.Errorf("go list: %w\n%s", err, strings.TrimSpace(stderr.String()))
	}
	fields := strings.Split(string(out), ";")
	if len(fields) != 6 {
		return build.Context{}, fmt.Errorf("go list described the build as %q", out)
	}
	return build.Context{
		Compiler: "gc", GOOS: fields[0], GOARCH: fields[1], CgoEnabled: fields[2] == "true",
		BuildTags: strings.Fields(fields[3]), ToolTags: strings.Fields(fields[4]), ReleaseTags: strings.Fields(fields[5]),
	}, nil
}

// matches reports whether a Go file with this name and text is part of the build.
func matches(target build.Context, name, text string) (bool, error) {
	target.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	return target.MatchFile("", name)
}

// dirOf returns the directory of a package of this module, or "" for any other path.
func (m Module) dirOf(importPath string) string {
	rest, inside := strings.CutPrefix(importPath+"/", m.Path+"/")
	if !inside {
		return ""
	}
	dir := filepath.Join(m.Dir, filepath.FromSlash(rest))
	if owner, err := ModuleOf(dir); err != nil || owner != m {
		return ""
	}
	return dir
}
