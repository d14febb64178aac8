package lsp

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/btgen/btgen/dsl/syntax"
)

var thorough = flag.Bool("thorough", false, "try every half-typed text and not a sample, and make 10,000 edits and not 500")

// A request fails if the server panics, and so does the test if that happens while it checks.
func TestHalfTypedExamples(t *testing.T) {
	root, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	names, _ := fs.Glob(os.DirFS(root), "*/*.bt")
	deeper, _ := fs.Glob(os.DirFS(root), "*/*/*.bt")
	if !*thorough {
		names, deeper = []string{"zone/zone.bt"}, nil
	}
	for _, name := range append(names, deeper...) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := start(t, root)
			whole := c.textOf(c.uri(name))
			tries := 0
			try := func(before, after string) {
				if tries++; *thorough || tries%23 == 0 {
					c.askEverything(name, before, after, tries)
				}
			}
			for k := range whole {
				try(whole[:k], "")
			}
			file := parse(name, newText(whole)).File
			for _, deleted := range file.Tokens {
				try(around(file, deleted))
			}
			c.set(name, whole)
			for _, d := range c.problems(name) {
				if d.Severity != informationSeverity {
					t.Errorf("the whole text has %+v", d)
				}
			}
		})
	}
}

func around(file *syntax.File, t syntax.Token) (before, after string) {
	return file.Text(file.Pos(), t.Pos), file.Source[t.End()-file.Pos():]
}

// askEverything asks what an editor does at each keystroke, and one of the other requests in turn.
func (c *client) askEverything(name, before, after string, turn int) {
	c.set(name, before+after)
	for _, d := range c.problems(name) {
		marked(before+after, d.Range) // which panics if that is not in the text
	}
	others := []string{"hover", "definition", "prepareRename", "documentSymbol", "foldingRange", "semanticTokens/full", "formatting"}
	for _, method := range []string{"completion", "signatureHelp", "codeAction", others[turn%len(others)]} {
		if _, err := try[any](c, "textDocument/"+method, c.at(name, positionAfter(before))); err != nil && codeOf(err) != codeFailed {
			c.Fatalf("%s in\n%s‸%s\n%v", method, before, after, err)
		}
	}
}

func TestMemoryStaysFlat(t *testing.T) {
	c := start(t, module(t, "game.txtar"))
	edits := 500
	if *thorough {
		edits = 10_000
	}
	heapAfter := func(from, to int) int {
		for k := from; k < to; k++ {
			// Every edit has new names and literals. Some change a header, and some a Go file.
			if k%50 == 0 {
				c.set("more.go", fmt.Sprintf("package game\n\nfunc leaf%d(*World, int) {}\n%s", k, strings.Repeat("var _ = 1\n", 100)))
			}
			c.labels(tried, fmt.Sprintf("tree T%d(*World, int) { x%d := health, Wait(%[2]dms), cond(health > %[2]d), act(no%[2]d), task(‸) }", k/20, k))
			c.problems(tried)
		}
		runtime.GC()
		runtime.GC() // the first only ages what pools hold
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const warmUp = 100
	before := heapAfter(0, warmUp)
	after := heapAfter(warmUp, warmUp+edits)
	t.Logf("the heap has %d KiB, and %d KiB after %d more edits", before>>10, after>>10, edits)
	if after-before > 100<<10 {
		t.Errorf("the heap has grown by %d KiB", (after-before)>>10)
	}
}
