package syntax

import (
	"go/scanner"
	"go/token"
)

// goScanner is go/scanner, able to go on from any offset. The language's tokens do not
// always end where Go's do: Go reads "=>=" as "=" and ">=".
type goScanner struct {
	scanner   scanner.Scanner
	file      *token.File
	padded    []byte // a space and then the text
	from      int    // where in padded the scanner began
	complaint string // about the latest token
}

func newGoScanner(text string) *goScanner {
	s := &goScanner{padded: []byte(" " + text)}
	s.resume(0)
	return s
}

// resume goes on from an offset in the text. It begins at a space before it,
// since go/scanner would pass over a byte order mark that came first.
func (s *goScanner) resume(offset int) {
	s.from, s.padded[offset] = offset, ' '
	s.file = token.NewFileSet().AddFile("", -1, len(s.padded)-offset)
	s.scanner.Init(s.file, s.padded[offset:], func(_ token.Position, message string) { s.complaint = message }, scanner.ScanComments)
}

func (s *goScanner) next() (offset int, tok token.Token, text string) {
	s.complaint = ""
	pos, tok, text := s.scanner.Scan()
	if text == "" {
		text = tok.String()
	}
	return s.from + s.file.Offset(pos) - 1, tok, text
}
