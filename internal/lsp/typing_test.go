package lsp

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen"
)

var thorough = flag.Bool("thorough", false, "try every half-typed text and not a sample, and make 10,000 edits and not 500")

// A request fails if the server panics, and so does the test if that happens while it checks.
func TestHalfTypedExamples(t *testing.T) {
	root, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	names := []string{filepath.Join("zone", "zone.bt")}
	if *thorough {
		if names, err = gen.Find(root, []string{"./..."}); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range names {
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

// A slip in an import would run the go command.
var leftOut = regexp.MustCompile("import .*|‸")

func TestRandomSlips(t *testing.T) {
	t.Parallel()
	c := start(t, game(t))
	var texts []string
	paths, _ := filepath.Glob("testdata/requests/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for pair := range slices.Chunk(archive.Files, 2) {
			texts = append(texts, leftOut.ReplaceAllString(string(pair[0].Data), ""))
		}
	}
	pieces := strings.Split("( ) { } [ ] , ; : := = => @ . ... ! && \" ` /* // \n $ 1s 😀 _ w x tree subtree kinds as when( task( cooldown( is_kind( Walk{ lib. func", " ")
	seeds := uint64(300)
	if *thorough {
		seeds = 3000
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 0))
		text, at := []rune(texts[random.IntN(len(texts))]), 0
		for range 1 + random.IntN(3) {
			piece := []rune(pieces[random.IntN(len(pieces))])
			from := random.IntN(len(text))
			text, at = slices.Replace(text, from, min(len(text), from+random.IntN(3)), piece...), from+len(piece)
		}
		c.askEverything(tried, `import "example.com/game/lib"`+"\n"+string(text[:at]), string(text[at:]), int(seed))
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
	c := start(t, game(t))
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
			c.labels(fmt.Sprintf("tree T%d(*World, int) { x%d := health, Wait(%[2]dms), cond(health > %[2]d), act(no%[2]d), task(‸) }", k/20, k))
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
