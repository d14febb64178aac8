package cli_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/btgen/btgen/internal/cli"
)

const leaves = `package game

type A struct{}

func (*A) ok() bool       { return true }
func (*A) 見える() bool      { return true }
func (*A) use(int)        {}
func (*A) say(string)     {}
`

// game is a package whose one .bt file a test rewrites.
type game struct {
	*testing.T
	dir string
}

func newGame(t *testing.T) game {
	t.Parallel()
	dir := t.TempDir()
	if err := errors.Join(writeModule(dir), os.WriteFile(filepath.Join(dir, "a.go"), []byte(leaves), 0o666)); err != nil {
		t.Fatal(err)
	}
	return game{t, dir}
}

// run runs a command on text, and returns all that it printed.
func (g game) run(text string, command ...string) (output string, code int) {
	path := filepath.Join(g.dir, "t.bt")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		g.Fatal(err)
	}
	var out strings.Builder
	code = cli.Run(append(command, path), nil, &out, &out)
	return out.String(), code
}

// refuses wants each command to fail with a short message.
func (g game) refuses(text, want string, mostLines int, commands ...string) {
	for _, command := range commands {
		output, code := g.run(text, command)
		if code != 1 || !strings.Contains(output, want) || strings.Count(output, "\n") > mostLines || len(output) > 200*mostLines {
			g.Errorf("%s: exit code %d, want 1 and a short message with %q:\n%.3000s", command, code, want, output)
		}
	}
}

// The commands, by how far they read a tree.
var (
	binders  = []string{"check", "gen"}
	checkers = []string{"check", "gen", "graph"}
	parsers  = []string{"check", "gen", "graph", "fmt"}
)

func tree(body string) string { return "tree T(*A) { " + body + " }\n" }

// repeated formats a line with each number below n, and the one after it.
func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i, i+1)
	}
	return text.String()
}

func TestInputPastALimitIsRefused(t *testing.T) {
	nested := func(n int, open, core, shut string) string {
		return strings.Repeat(open, n) + core + strings.Repeat(shut, n)
	}
	doubling := func(levels int) string {
		return repeated(levels, "subtree s%d() { @ s%d(), @ s%[2]d() }") + fmt.Sprintf("subtree s%d() { Fail }\n", levels)
	}
	noise := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails

	const deep = "nesting is over 200 deep"
	for name, c := range map[string]struct {
		text, want string
		commands   []string
	}{
		"nested nodes":       {tree(nested(300_000, "Invert=>{", "Fail", "}")), deep, parsers},
		"nested parentheses": {tree("cond(" + nested(300_000, "(", "ok", ")") + ")"), deep, parsers},
		"large file":         {strings.Repeat("// a comment\n", 50<<20/13), "the file is over 4 MiB", parsers},
		"binary data":        {string(noise), "binary data", parsers},
		"wide tree":          {tree(strings.Repeat("Fail,", 50_001)), "tree T has more than 50000 nodes", parsers},
		"doubling subtrees":  {tree("@ s0()") + doubling(60), "tree T has more than 50000 nodes", checkers},
		"doubling text": {
			tree("@ s0()") + strings.Replace(doubling(12), "Fail", `act(say("`+strings.Repeat("x", 1<<20)+`"))`, 1), "more than 16 MiB of text", checkers,
		},
		"many large trees": {repeated(30, "tree T%[1]d(*A) { @ s0() }") + doubling(13), "the package's trees together over 500000 nodes", checkers},
		"many trees":       {repeated(1001, "tree T%[1]d(*A) { Fail }"), "the package has 1001 trees, and the limit is 1000", binders},

		// These take a second or so, and all of it in the parser, which the commands share.
		"nots":      {tree("cond(" + strings.Repeat("!", 1_000_000) + "ok)"), deep, []string{"fmt"}},
		"wide file": {tree(strings.Repeat("A,", 500_001)), "the file has more than 500000 nodes", []string{"graph"}},
		"chain of subtrees": {
			tree("@ s0()") + repeated(50_000, "subtree s%d() { @ s%d() }") + "subtree s50000() { Fail }", "tree T is nested more than 200 deep", []string{"gen"},
		},
	} {
		t.Run(name, func(t *testing.T) { newGame(t).refuses(c.text, c.want, 4, c.commands...) })
	}
}

// A picture shows arguments as they are written, so only what puts them in place has to refuse.
func TestDoublingArgumentsAreRefused(t *testing.T) {
	g := newGame(t)
	text := tree("@ s0(len([]int{}))") + repeated(60, "subtree s%d(n int) { @ s%d(n ^ n) }") + "subtree s60(n int) { act(use(n)) }"
	g.refuses(text, "over the limit of 64 KiB", 14, binders...)
	if output, code := g.run(text, "graph"); code != 0 || !strings.HasSuffix(output, "act(use(n))\n") {
		t.Errorf("graph: exit code %d:\n%s", code, output)
	}
}

func TestFloodOfErrorsIsCutShort(t *testing.T) {
	g := newGame(t)
	g.refuses(repeated(1000, "subtree s%[1]d() { Fail; Fail }"), "\nand 950 more\n", 4*50+1, parsers...)

	// A mistake counts once, however many copies of it there are.
	text := tree("@ s0()") + repeated(7, "subtree s%d() { @ s%d(), @ s%[2]d() }") + "subtree s7() { cond(okk) }"
	g.refuses(text, `did you mean "ok"?`, 11, "check")
}

const clean = `// The guard.
tree 見張り(*A) {
    Select => {
        when(見える) => act(say(` + "`one\ntwo`" + `)) as "стража", /* looks
        about */
        Wait(1s),
    }
}
`

func TestHowAFileWasSavedMakesNoDifference(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"BOM":              func(s string) string { return "\ufeff" + s },
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"tabs":             strings.NewReplacer("    ", "\t").Replace,
		"no final newline": strings.TrimSpace,
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			if output, code := g.run(clean, "gen"); code != 0 {
				t.Fatal(output)
			}
			if output, code := g.run(save(clean), "gen", "--check"); code != 0 {
				t.Errorf("the generated code differs:\n%s", output)
			}
			for _, command := range [][]string{{"graph", "--format=svg"}, {"fmt"}} {
				want, _ := g.run(clean, command...)
				got, code := g.run(save(clean), command...)
				if diff := cmp.Diff(want, got); diff != "" || code != 0 || !strings.Contains(got, "стража") {
					t.Errorf("%s: exit code %d (-want +got):\n%s", command[0], code, diff)
				}
			}
		})
	}
}

func TestSlipsAreNamed(t *testing.T) {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, mark).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, c := range map[string]struct{ text, want string }{
		"UTF-16":         {utf16(unicode.LittleEndian, unicode.UseBOM), "UTF-16"},
		"bare UTF-16":    {utf16(unicode.BigEndian, unicode.IgnoreBOM), "UTF-16"},
		"Latin-1":        {tree("Fail as \"caf\xe9\""), "not UTF-8"},
		"curly quotes":   {tree("Fail as “rest”"), "curly quote"},
		"no-break space": {tree("Fail,\u00a0Fail"), "no-break space"},
		"hash comment":   {"# the guard\n" + tree("Fail"), `"#" does not begin a comment`},
		"thin arrow":     {tree("Invert -> { Fail }"), "fix: write =>"},
		"semicolon":      {tree("Fail; Fail"), "semicolon"},
	} {
		t.Run(name, func(t *testing.T) { newGame(t).refuses(c.text, c.want, 4, "check", "fmt") })
	}
}

// Types are needed before they are checked, to declare what will be generated.
func TestHeaderThatIsNoType(t *testing.T) {
	g := newGame(t)
	g.refuses("tree T(1 + 2) { Fail }", "1 + 2 is not a type", 3, "check")
	g.refuses("tree T(*A, 5s) { Fail }", "a duration is no part of a type", 4, "check")
}
