package gen_test

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/btgen/btgen/gen"
)

// treeComments are .bt files, each with the paragraphs that its tree's comment should add to the doc of its types.
var treeComments = []struct{ name, source, want string }{
	{"one line", "// Guards the gate.\nTREE", "Guards the gate.\n"},
	{"paragraphs", "// Guards\n// the gate.\n//\n// Sleeps at night.\nTREE", "Guards\nthe gate.\n\nSleeps at night.\n"},
	{"CRLF", "// Guards\r\n// the gate.\r\nTREE\r\n", "Guards\nthe gate.\n"},
	{"a byte order mark", "\ufeff// Guards the gate.\nTREE", "Guards the gate.\n"},
	{"indented", "\t// Guards the gate.\n  TREE", "Guards the gate.\n"},
	{"another script", "// 門を守る。\nTREE", "門を守る。\n"},
	{"a block", "/*\nGuards\nthe gate.\n*/\nTREE", "Guards\nthe gate.\n"},
	{"a block with CRLF", "/*\r\nGuards\r\nthe gate.\r\n*/\r\nTREE", "Guards\nthe gate.\n"},

	{"no comment", "TREE", ""},
	{"a blank line between", "// Copyright.\n\nTREE", ""},
	{"a blank line between, with CRLF", "// Copyright.\r\n\r\nTREE", ""},
	{"only the nearest group", "// Copyright.\n\n// Guards the gate.\nTREE", "Guards the gate.\n"},
	{"the end of the line before", "tree OtherN(int) { Succeed } // Does nothing.\nTREE", ""},
	{"the tree before", "// Does nothing.\ntree OtherN(int) { Succeed }\nTREE", ""},

	{"the end of a block", "// Ends */ var x int /* here.\nTREE", "Ends */ var x int /* here.\n"},
	{"the start of a block", "// /* Never closed.\nTREE", "/* Never closed.\n"},
	{"code", "/*\nvar x = `\nfunc init() { panic(\"%d\") }\n*/\nTREE", "var x = `\nfunc init() { panic(\"%d\") }\n"},
	{"directives", "// Guards the gate.\n//go:generate false\n//go:embed gone\n//line other.go:1\n//export x\nTREE", "Guards the gate.\n"},
	{"directives in a block", "/*\ngo:generate false\n//go:noinline\nline other.go:1\n*/\nTREE", "go:generate false\n//go:noinline\nline other.go:1\n"},
	{"an old build constraint", "tree OtherN(int) { Succeed }\n\n// Guards the gate.\n// +build never\nTREE", "Guards the gate.\n"},
	{"control characters", "// Red \x1b[31m, reversed \u202e, split \u2028.\nTREE", `Red \x1b[31m, reversed \u202e, split \u2028.` + "\n"},
	{"the emitter's own marks", "// Marked //\ue0007\nTREE", `Marked //\ue0007` + "\n"},
}

func TestTheCommentAboveATreeDocumentsItsTypes(t *testing.T) {
	t.Parallel()
	texts := files{"game.go": "package game\n"}
	for k, c := range treeComments {
		texts[fmt.Sprintf("t%d.bt", k)] = strings.NewReplacer(
			"TREE", fmt.Sprintf("tree T%d(int) { Wait(1s) }", k), "OtherN", fmt.Sprint("Other", k)).Replace(c.source)
	}
	texts["plain.bt"] = "tree Plain(int) { Wait(1s) }"
	m := newModule(t, texts)
	m.gen(gen.Config{})
	outputs := m.outputs()
	plain := parseOutput(t, outputs["plain_bt.go"])

	for k, c := range treeComments {
		t.Run(c.name, func(t *testing.T) {
			tree, file := fmt.Sprint("T", k), parseOutput(t, outputs[fmt.Sprintf("t%d_bt.go", k)])
			for _, suffix := range []string{"Tree", "Batch"} {
				want := strings.ReplaceAll(typeDoc(t, plain, "Plain"+suffix).Text(), "Plain", tree)
				if c.want != "" {
					want += "\n" + c.want
				}
				doc := typeDoc(t, file, tree+suffix)
				if got := doc.Text(); got != want {
					t.Errorf("%s has the doc\n%q, want\n%q", tree+suffix, got, want)
				}
				for _, line := range doc.List {
					if line.Text != "//" && !strings.HasPrefix(line.Text, "// ") {
						t.Errorf("%s has the line %q, which a tool could take for a directive", tree+suffix, line.Text)
					}
				}
			}
		})
	}
}

// gofmt moves such a line to the top of the file, from wherever it stands.
func TestACommentCannotBecomeABuildConstraint(t *testing.T) {
	t.Parallel()
	m := newModule(t, files{
		"game.go":  "package game\n",
		"block.bt": "/*\nGuards the gate.\n+build never\n*/\ntree Block(int) { Wait(1s) }",
		"line.bt":  "tree First(int) { Succeed }\n\n// +build never\ntree Line(int) { Wait(1s) }",
	})
	m.gen(gen.Config{})
	for name, text := range m.outputs() {
		for line := range strings.Lines(text) {
			if constraint.IsGoBuild(line) || constraint.IsPlusBuild(line) {
				t.Errorf("%s has the line %q", name, line)
			}
		}
	}
}

func parseOutput(t *testing.T, text string) *ast.File {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func typeDoc(t *testing.T, file *ast.File, name string) *ast.CommentGroup {
	t.Helper()
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.TYPE && decl.Specs[0].(*ast.TypeSpec).Name.Name == name && decl.Doc != nil {
			return decl.Doc
		}
	}
	t.Fatalf("the output has no documented type %s", name)
	return nil
}
