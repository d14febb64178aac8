package conformance

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"text/template"

	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/internal/conformance/suite"
)

var keep = flag.String("keep", "", "write the temporary modules below this `directory`, and keep them")

// module is a temporary module that tests generated code.
type module struct {
	Root          string
	Text, Library string // the .bt files of its two packages
	Trees         []declaration
	Specimens     string // a Go expression that gives its test what Trees was made from
	AsWritten     bool   // its leaves are those of testdata/conformance
}

type declaration struct {
	Name string
	Keys []string
}

func moduleOf(specimens []suite.Specimen, expression string) module {
	m := module{Specimens: expression}
	var all shape.Source
	for _, s := range specimens {
		if !slices.ContainsFunc(m.Trees, func(d declaration) bool { return d.Name == s.Name }) {
			m.Trees = append(m.Trees, declaration{s.Name, s.Tree.Keys()})
			source := s.Source()
			all.Trees, all.Library = all.Trees+source.Trees+"\n", all.Library+source.Library
		}
	}
	m.Text, m.Library = all.Files()
	return m
}

// test generates the module's code, vets it, and runs it.
func (m module) test(t *testing.T) {
	t.Parallel()
	dir := m.write(t)
	result, err := gen.Generate(t.Context(), gen.Config{Dir: dir})
	must(t, err)
	if len(result.Changes) == 0 {
		t.Fatalf("nothing was generated: %v", result.Diagnostics)
	}
	must(t, result.Write())
	// Optimizing would take most of the time.
	command := exec.CommandContext(t.Context(), "go", "test", "-timeout=0", "-vet=all", "-ldflags=-s -w", "-gcflags=-N -l -dwarf=false")
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func (m module) write(t *testing.T) (dir string) {
	var err error
	m.Root, err = filepath.Abs("../..")
	must(t, err)
	var archive bytes.Buffer
	must(t, template.Must(template.ParseFiles("testdata/module.tmpl")).Execute(&archive, m))
	files, err := txtar.FS(txtar.Parse(archive.Bytes()))
	must(t, err)
	if dir = t.TempDir(); *keep != "" {
		dir = filepath.Join(*keep, t.Name())
	}
	must(t, os.CopyFS(dir, files))
	if m.AsWritten {
		must(t, os.CopyFS(dir, os.DirFS(casesDir)))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
