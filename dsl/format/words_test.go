package format

import (
	"testing"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// The limit on tokens is checked before there is a text to parse.
func TestTokensCountsTheCommasThatTheLayoutAdds(t *testing.T) {
	file := syntax.Parse(diag.NewSources(), "t.bt", []byte("tree T(int) { Fail => {} Fail\n}"), new(diag.List))
	if got, want := arrange(file).tokens(), len(file.Tokens)+2; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}
