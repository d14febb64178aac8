package syntax_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func parse(text string) (*syntax.File, *diag.Sources, diag.Problems) {
	sources := diag.NewSources()
	var problems diag.List
	file := syntax.Parse(sources, "t.bt", []byte(text), &problems)
	return file, sources, problems.Resolve(sources)
}

const everything = `//go:build linux&&amd64
import "time"
import ( m "math"; "fmt" )
kinds Species(speciesOf) { prey, 捕食者, }
tree Guard(*World, int,) restarts {
	Select as "top" => {
		when(a &&
			!b(800ms), // why
			cooldown(1m30.5s, shared: Key),) => @ fight(0.8, -2s),
		task((Reload, Graceful)),
		Forever => { task(Patrol { from: -10.0, rest: 2s, }, halt: stop) }
		Succeed
	}
}
subtree fight(recoil, x float64) {}
`

// describe lists all that was parsed, with positions.
func describe(file *syntax.File, sources *diag.Sources) (lines []string) {
	add := func(x ast.Expr, format string, args ...any) {
		place, _ := sources.Locate(x.Pos())
		lines = append(lines, fmt.Sprintf("%d:%d ", place.Line, place.Column)+fmt.Sprintf(format, args...))
	}
	call := func(c *syntax.Call) {
		add(c.Name, "%s", c.Text)
		for _, arg := range c.Args {
			add(arg.Value, "  %v %s", arg.Label, types.ExprString(arg.Value))
		}
	}
	var block func(b *syntax.Block)
	block = func(b *syntax.Block) {
		for _, n := range b.Children {
			if n.Guard != nil {
				call(n.Guard)
			}
			if call(&n.Call); n.Block != nil {
				block(n.Block)
			}
		}
	}
	for _, spec := range file.Imports {
		add(spec.Path, "import %v %s", spec.Name, spec.Path.Value)
	}
	for _, k := range file.Kinds {
		add(k.Leaf, "kinds %s %v", k.Name, k.Names)
	}
	for _, t := range file.Trees {
		add(t.Agent, "tree %s %s %s %v", t.Name, types.ExprString(t.World), types.ExprString(t.Agent), t.Restarts)
		block(t.Body)
	}
	for _, s := range file.Subtrees {
		add(s.Params.List[0].Type, "subtree %s %v", s.Name, s.Params.List[0].Names)
	}
	return append(lines, file.Constraint)
}

func TestParse(t *testing.T) {
	want := []string{
		`2:8 import <nil> "time"`, `3:12 import m "math"`, `3:20 import <nil> "fmt"`,
		"4:15 kinds Species [prey 捕食者]",
		"5:20 tree Guard *World int true",
		"6:2 Select",
		"7:3 when(a && !b(800ms), cooldown(1m30.5s, shared: Key))",
		"7:8   <nil> a && !b(800ms)", "9:4   <nil> cooldown(1m30.5s, (ast: *ast.KeyValueExpr))",
		"9:42 fight(0.8, -2s)", "9:48   <nil> 0.8", "9:53   <nil> -2s",
		"10:3 task(Reload, Graceful)", "10:9   <nil> Reload", "10:17   <nil> Graceful",
		"11:3 Forever",
		"11:16 task(Patrol{from: -10.0, rest: 2s}, halt: stop)", "11:21   <nil> Patrol{…}", "11:62   halt stop",
		"12:3 Succeed",
		"15:25 subtree fight [recoil x]",
		"//go:build linux && amd64",
	}
	for name, text := range map[string]string{
		"clean":            everything,
		"BOM":              "\ufeff" + everything,
		"CRLF":             strings.ReplaceAll(everything, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(everything, "\n", "\r"),
		"no final newline": strings.TrimSpace(everything),
	} {
		file, sources, problems := parse(text)
		if len(problems) > 0 {
			t.Fatalf("%s:\n%v", name, problems)
		}
		if diff := cmp.Diff(want, describe(file, sources)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		length := file.Trees[0].Body.Children[0].Block.Children[0].Args[1].Value
		if d, ok := syntax.Duration(length); !ok || d != -2*time.Second {
			t.Errorf("%s: -2s is %v, %v", name, d, ok)
		}
	}
}

// Each file of the archive is followed by one with its errors.
const errorsPath = "testdata/errors.txtar"

func TestErrors(t *testing.T) {
	archive, err := txtar.ParseFile(errorsPath)
	if err != nil {
		t.Fatal(err)
	}
	for k := 0; k < len(archive.Files); k += 2 {
		input, golden := archive.Files[k], &archive.Files[k+1]
		_, _, problems := parse(string(input.Data))
		if *update {
			golden.Data = []byte(problems.Render(nil))
		}
		if diff := cmp.Diff(string(golden.Data), problems.Render(nil)); diff != "" || !problems.Failed() {
			t.Errorf("%s (-want +got):\n%s", input.Name, diff)
		}
	}
	if *update {
		if err := os.WriteFile(errorsPath, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestHostileInputIsRefusedBriefly(t *testing.T) {
	inTree := func(body string) string { return "tree T(int) { " + body + " }" }
	for name, c := range map[string]struct{ text, want string }{
		"nodes":       {inTree(strings.Repeat("Fail => {", 300_000) + strings.Repeat("}", 300_000)), "nesting is over 200"},
		"parentheses": {inTree("cond(" + strings.Repeat("(", 300_000) + "a" + strings.Repeat(")", 300_000) + ")"), "nesting is over 200"},
		"nots":        {inTree("cond(" + strings.Repeat("!", 1_000_000) + "a)"), "nesting is over 200"},
		"operators":   {inTree("cond(a" + strings.Repeat("+a", 300) + ")"), "nesting is over 200"},
		"type":        {"tree T(" + strings.Repeat("[]", 300_000) + "int) {}", "nesting is over 200"},
		"size":        {strings.Repeat(" ", 50<<20), "over 4 MiB"},
		"tokens":      {inTree(strings.Repeat("a,", 2_000_000)), "over 1048576 tokens"},
		"binary":      {"\x7fELF\x02\x01\x01\x00\x00", "binary data"},
		"Latin-1":     {"// a\n// caf\xe9\n", "not UTF-8 text: see line 2"},
		"UTF-16":      {"\xff\xfet\x00r\x00", "UTF-16"},
		"bare UTF-16": {"t\x00r\x00e\x00e\x00", "UTF-16"},
		"flood":       {inTree(strings.Repeat("Fail\n", 1001)), "and 950 more"},
		"junk":        {strings.Repeat("$", 4<<20), " more"},
	} {
		_, _, problems := parse(c.text)
		if text := problems.Error(); !strings.Contains(text, c.want) || len(text) > 30_000 {
			t.Errorf("%s: got %d bytes, want a few with %q:\n%.500s", name, len(text), c.want, text)
		}
	}
}

func TestABrokenDeclarationKeepsItsName(t *testing.T) {
	file, _, _ := parse("subtree a(x) { Wait(1 }\nsubtree b() { Wait(1) }")
	if len(file.Broken) != 1 || file.Broken[0].Name != "a" || len(file.Subtrees) != 1 {
		t.Errorf("broken %v, parsed %d", file.Broken, len(file.Subtrees))
	}
}
