// Package format gives .bt files their canonical layout.
//
// It changes only white space and the commas and semicolons that the grammar leaves optional.
// Like gofmt, it has no line length: the author chooses which blocks stay on one line,
// and where a long list of arguments breaks.
package format

import (
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// Source returns the text of a .bt file in the canonical layout. The file need only parse.
// The error is a [diag.Problems], whose places have the given name.
func Source(name string, data []byte) ([]byte, error) {
	sources := diag.NewSources()
	var problems diag.List
	file := syntax.Parse(sources, name, data, &problems)
	if problems.Errors() == 0 {
		ws := arrange(file)
		if text, fits := render(ws, syntax.MaxSize); fits && ws.tokens() <= syntax.MaxTokens {
			return text, nil
		}
		problems.Add(diag.Errorf(file.Pos(), "formatted, the file would be over %d MiB or %d tokens", syntax.MaxSize>>20, syntax.MaxTokens).
			WithFix("split it into several files"))
	}
	return nil, problems.Resolve(sources)
}
