package syntax

import "github.com/btgen/btgen/dsl/diag"

// Lex runs only the lexer. flat is the text that go/parser would be given parts of.
func Lex(sources *diag.Sources, data []byte, problems *diag.List) (file *File, flat string) {
	p := begin(sources, "t.bt", data, problems)
	p.lex()
	return p.File, string(p.flat)
}
