package graph

import (
	"bytes"
	"encoding/xml"
	"flag"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// read returns the trees of a file in testdata.
func read(t *testing.T, name string) []*dsl.Tree {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	sources := diag.NewSources()
	var problems diag.List
	file := syntax.Parse(sources, name, text, &problems)
	var names []string
	for _, tree := range file.Trees {
		names = append(names, tree.Name.Name)
	}
	trees, found := dsl.Shapes(file, nil, names, dsl.Unbound())
	if problems.Merge(found); problems.Errors() > 0 {
		t.Fatal(problems.Resolve(sources))
	}
	return trees
}

func TestGolden(t *testing.T) {
	for _, c := range []struct {
		golden, source string
		fold           bool
	}{
		{"guard", "guard.bt", false},
		{"folded", "guard.bt", true},
		{"names", "names.bt", false},
	} {
		for _, format := range Formats {
			name := c.golden + "." + format.Name
			t.Run(name, func(t *testing.T) {
				path, got := filepath.Join("testdata", name), format.Draw(read(t, c.source), c.fold)
				if *update {
					if err := os.WriteFile(path, got, 0o666); err != nil {
						t.Fatal(err)
					}
				}
				want, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(string(want), string(got)); diff != "" {
					t.Errorf("if this is meant, run go test -update (-want +got):\n%s", diff)
				}
			})
		}
	}
}

// labels has, for each format, what a reader of that format would show.
var labels = map[string]func(t *testing.T, document []byte) []string{
	"text": func(_ *testing.T, document []byte) []string {
		return strings.Split(strings.TrimSuffix(string(document), "\n"), "\n└─ ")
	},
	"mermaid": func(_ *testing.T, document []byte) []string {
		// No markup is made of these characters alone.
		return captures(document, `(?m)^ +n\d+\("((?:[\pL\pM\pN (),!_.]|#\d+;)*)"\):::\w+$`, func(label string) string {
			return html.UnescapeString(strings.ReplaceAll(label, "#", "&#"))
		})
	},
	"dot": func(_ *testing.T, document []byte) []string {
		return captures(document, `label="((?:[^"\\]|\\["\\])*)",`, func(label string) string {
			return html.UnescapeString(regexp.MustCompile(`\\(.)`).ReplaceAllString(label, "$1"))
		})
	},
	"svg": func(t *testing.T, document []byte) []string {
		var picture struct {
			Texts []string `xml:"g>text"`
		}
		if err := xml.Unmarshal(document, &picture); err != nil {
			t.Error(err)
		}
		return picture.Texts
	},
}

func captures(document []byte, pattern string, decode func(string) string) (texts []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(document, -1) {
		texts = append(texts, decode(string(match[1])))
	}
	return texts
}

// named is a tree of one leaf, in which all that a user can write is name.
func named(name string) []*dsl.Tree {
	source := dsl.Source{File: name, Line: 1}
	return []*dsl.Tree{{Name: name, Source: source, Root: &dsl.Node{Kind: dsl.Act, Name: name, Source: source}}}
}

func TestNamesStayText(t *testing.T) {
	for name, shown := range map[string]string{
		`<script>"&\`:            `<script>"&\`,
		`</text>]]>&amp;\N#35;`:  `</text>]]>&amp;\N#35;`,
		"`**a**` $$x$$ %s":       "`**a**` $$x$$ %s",
		"見張り می\u200cخوابد 🐕":    "見張り می\u200cخوابد 🐕",
		"a\nb\t\x1b[31m\x00":     `a\nb\t\x1b[31m\x00`,
		"\u202e\u2028\uffff\x7f": `\u202e\u2028\uffff\x7f`,
		"caf\xe9":                "caf\ufffd",
	} {
		for _, format := range Formats {
			t.Run(fmt.Sprintf("%s/%+q", format.Name, name), func(t *testing.T) {
				document := format.Draw(named(name), false)
				if got := labels[format.Name](t, document); !slices.Equal(got, []string{shown, shown}) {
					t.Errorf("the labels are %q, want %q twice in:\n%s", got, shown, document)
				}
				if bytes.ContainsFunc(document, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
					t.Errorf("a control character is left in %q", document)
				}
			})
		}
	}
}

func TestMermaidFindsNoStatementInAName(t *testing.T) {
	if got := mermaidText("turn direction  LR"); regexp.MustCompile(`direction\s+LR`).MatchString(got) {
		t.Errorf("Mermaid would drop the line with %q", got)
	}
}
