package bttest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/btgen/btgen/runtime/bttest/internal/profile"
	"github.com/btgen/btgen/runtime/internal/engine"
)

// Cover runs a package's tests, and returns their exit code. Call it from TestMain:
//
//	func TestMain(m *testing.M) { os.Exit(bttest.Cover(m)) }
//
// It adds the flag -btcover, which names a file. With it, Cover records which nodes the tests reach and which
// answers each when gives, in every tree and batch, generated or loaded, whether or not it is a [Run]. It writes that as a
// cover profile of the .bt files, for "go tool cover -html" and for coverage services.
func Cover(m *testing.M) int {
	path := flag.String("btcover", "", "write a cover profile of the .bt files to this `file`")
	if flag.Parse(); *path == "" {
		return m.Run()
	}
	dir, err := os.Getwd() // before a test changes it
	if err != nil {
		return failed(err)
	}
	engine.Cover()
	code := m.Run()
	if err := writeProfile(dir, *path); err != nil {
		return failed(err)
	}
	return code
}

func failed(err error) int {
	fmt.Fprintln(os.Stderr, "bttest:", err)
	return 1
}

func writeProfile(dir, path string) error {
	p, err := profile.New(dir)
	if err != nil {
		return err
	}
	for _, tree := range engine.Coverage() {
		counts := make([]profile.Count, len(tree.Nodes))
		for k, reached := range tree.Nodes {
			counts[k] = profile.Count(reached)
		}
		p.Add(tree.Shape, counts)
	}
	text, reached, all := p.Text()
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	fmt.Printf("trees: reached %d of %d nodes and answers\n", reached, all)
	return os.WriteFile(path, text, 0o666)
}
