package dsl

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheEditorsGrammarHasTheCompilersWords(t *testing.T) {
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var grammar struct {
		Repository map[string]struct{ Match, Begin string }
	}
	if err := json.Unmarshal(read("../editors/bt/syntaxes/bt.tmLanguage.json"), &grammar); err != nil {
		t.Fatal(err)
	}

	// The words that each set of the grammar's rules should list.
	const keywordRules = "import kinds tree subtree restarts guard as"
	want := map[string][]string{
		"guard":    {wordWhen, wordScore, wordWeight},
		"reserved": slices.Collect(maps.Keys(misplaced)),
	}
	for name, kind := range kindsByName {
		rule := "parent"
		if kind.IsLeaf() {
			rule = "leaf"
		}
		want[rule] = append(want[rule], name)
	}
	for _, quoted := range regexp.MustCompile(`'([a-z]+)'`).FindAllSubmatch(read("syntax/grammar.go"), -1) {
		want[keywordRules] = append(want[keywordRules], string(quoted[1]))
	}

	list := regexp.MustCompile(`\\b\(([\w|]+)\)\\b`)
	for rules, words := range want {
		var got []string
		for name := range strings.FieldsSeq(rules) {
			rule := grammar.Repository[name]
			if found := list.FindStringSubmatch(rule.Match + rule.Begin); found != nil {
				got = append(got, strings.Split(found[1], "|")...)
			}
		}
		slices.Sort(got)
		if slices.Sort(words); !slices.Equal(got, words) {
			t.Errorf("the grammar's %q has %v, but the compiler has %v", rules, got, words)
		}
	}
}
