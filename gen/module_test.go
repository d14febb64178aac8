package gen_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/usermodule"
)

var update = flag.Bool("update", false, "record the golden files")

// files holds texts by slash-separated path.
type files = map[string]string

// module is a user's module, for the length of one test.
type module struct {
	*testing.T
	dir string
}

func newModule(t *testing.T, texts files) module {
	t.Helper()
	m := module{t, t.TempDir()}
	m.must(usermodule.Create(t.Context(), m.dir, texts))
	return m
}

func (m module) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m module) path(name string) string { return filepath.Join(m.dir, filepath.FromSlash(name)) }

func (m module) write(texts files) {
	m.Helper()
	m.must(usermodule.Write(m.dir, texts))
}

// generate takes the whole module unless config has patterns.
func (m module) generate(config gen.Config) *gen.Result {
	m.Helper()
	if config.Dir = m.dir; config.Patterns == nil {
		config.Patterns = []string{"./..."}
	}
	result, err := gen.Generate(m.Context(), config)
	m.must(err)
	return result
}

// gen generates and writes, and wants no diagnostics.
func (m module) gen(config gen.Config) {
	m.Helper()
	result := m.generate(config)
	if len(result.Diagnostics) > 0 {
		m.Fatal(result.Diagnostics)
	}
	m.must(result.Write())
}

func (m module) goCommand(args ...string) {
	m.Helper()
	_, err := usermodule.Go(m.Context(), m.dir, args...)
	m.must(err)
}

// readAll returns the files in and below dir.
func readAll(t *testing.T, dir string) files {
	t.Helper()
	texts, root := files{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(root, name)
		texts[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

// separate tells the files that are named like outputs from the others.
func separate(all files) (inputs, outputs files) {
	inputs, outputs = files{}, files{}
	for name, text := range all {
		if strings.HasSuffix(name, "_bt.go") {
			outputs[name] = text
		} else {
			inputs[name] = text
		}
	}
	return inputs, outputs
}

func (m module) outputs() files {
	m.Helper()
	_, outputs := separate(readAll(m.T, m.dir))
	return outputs
}
