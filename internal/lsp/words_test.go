package lsp

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

func matches(t *testing.T, path, pattern string) (found []string) {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(source, -1) {
		found = append(found, string(match[1]))
	}
	if len(found) == 0 {
		t.Fatalf("%s has no %s", path, pattern)
	}
	return found
}

func TestEveryWordHasAMeaning(t *testing.T) {
	names := slices.Concat(matches(t, "../../dsl/syntax/grammar.go", `'([a-z]+)'`), matches(t, "../../dsl/table.go", `(?:name: |word\w+ += )"(\w+)"`))
	for name := range words {
		if !slices.Contains(names, name) {
			t.Errorf("the language has no %s", name)
		}
	}
	for _, name := range names {
		if words[name].meaning == "" {
			t.Errorf("%s has no meaning", name)
		}
	}
	for _, label := range matches(t, "../../dsl/table.go", `label\w+ += "(\w+)"`) {
		if options[label].meaning == "" {
			t.Errorf("%s: has no meaning", label)
		}
	}
}

func TestWordsHaveTheOptionsThatTheCheckerTakes(t *testing.T) {
	for name, w := range words {
		form := name + "(x, LABEL: y)"
		switch {
		case isGuard(name):
			form += " => Idle"
		case name == "cooldown":
			form = "when(" + form + ") => Idle"
		case name == "ForEach":
			form = "ForEach(x := z, LABEL: y)"
		case dsl.KindNamed(name) == 0 || w.params == nil:
			continue
		}
		for label := range options {
			sources, parsing := diag.NewSources(), new(diag.List)
			file := syntax.Parse(sources, "t.bt", []byte("tree T(int) { "+strings.Replace(form, "LABEL", label, 1)+" }"), parsing)
			_, problems := dsl.Check([]*syntax.File{file}, dsl.Unbound())
			taken := !strings.Contains(problems.Resolve(sources).Error(), `label "`+label)
			if offered := slices.Contains(w.labels(), label); offered != taken || parsing.Errors() > 0 {
				t.Errorf("%s with %s: offered %t, taken %t", name, label, offered, taken)
			}
		}
	}
}
