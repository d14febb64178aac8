package emit

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/internal/ir"
)

// A panic names its leaf's .bt line by way of a table of the generated lines that call leaves. Those lines
// are known only after formatting, so each call carries a mark through it.
const (
	// draftMark is on both sides of a node's number. Go source cannot hold it.
	draftMark = "\x00"
	// lineMark comes before the number at the end of a line. oneLine escapes it in all other comments.
	lineMark         = "//\ue000"
	callsPlaceholder = "\"\ue000\"" // jennifer escapes it in all other literals
)

// mark returns what goes before a call of a leaf.
func mark(x ir.Eval) *jen.Statement { return jen.Id(draftMark + strconv.Itoa(x.Node) + draftMark) }

// marksToComments moves the first mark of each line to a comment at its end, and drops the others.
func marksToComments(draft []byte) (text []byte) {
	for line := range bytes.Lines(draft) {
		parts := bytes.Split(line, []byte(draftMark))
		for k := 0; k < len(parts); k += 2 {
			text = append(text, parts[k]...)
		}
		if len(parts) > 1 {
			text = fmt.Appendf(bytes.TrimRight(text, "\n"), "%s%s\n", lineMark, parts[1])
		}
	}
	return text
}

// fillInCalls takes the marks out of formatted text, and writes each tree's as its btimpl.Lines.Calls.
func fillInCalls(marked []byte) (text []byte) {
	type call struct {
		line int
		node []byte
	}
	var calls []call
	number := 0
	for line := range bytes.Lines(marked) {
		number++
		if end := bytes.LastIndex(line, []byte(lineMark)); end >= 0 && !bytes.ContainsAny(line[end:], "\"`'") {
			calls = append(calls, call{number, bytes.TrimSpace(line[end+len(lineMark):])})
			line = slices.Concat(bytes.TrimRight(line[:end], " "), []byte("\n"))
		}
		if bytes.HasPrefix(line, []byte("\tLines:")) && bytes.Contains(line, []byte(callsPlaceholder)) {
			var words []string
			below := number
			for _, c := range slices.Backward(calls) {
				words, below = append(words, fmt.Sprintf("%d:%s", below-c.line, c.node)), c.line
			}
			line, calls = bytes.Replace(line, []byte(callsPlaceholder), strconv.AppendQuote(nil, strings.Join(words, " ")), 1), nil
		}
		text = append(text, line...)
	}
	return text
}
