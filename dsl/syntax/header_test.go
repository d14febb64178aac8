package syntax_test

import (
	"testing"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

func TestEveryWordAfterAHeaderCounts(t *testing.T) {
	for words, want := range map[string][3]bool{
		"":                                {},
		"strict":                          {false, true, false},
		"restarts loadable":               {true, false, true},
		"loadable /* */ strict\nrestarts": {true, true, true},
	} {
		var found diag.List
		tree := syntax.Parse(diag.NewSources(), "t.bt", []byte("tree T(int) "+words+" { Idle }"), &found).Trees[0]
		if got := [3]bool{tree.Restarts, tree.Strict, tree.Loadable}; got != want || found.Errors() > 0 {
			t.Errorf("%q gives %v with %d errors, want %v", words, got, found.Errors(), want)
		}
	}
}
