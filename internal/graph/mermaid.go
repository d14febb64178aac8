package graph

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

var mermaidShapes = map[shape][2]string{
	square:  {"[", "]"},
	rounded: {"(", ")"},
	pill:    {"([", "])"},
	pointed: {"{{", "}}"},
	framed:  {"[[", "]]"},
}

func drawMermaid(out *bytes.Buffer, trees []*box) {
	out.WriteString("flowchart LR\n")
	for _, tree := range trees {
		tree.walk(func(parent, b *box) {
			brackets := mermaidShapes[b.style.shape]
			fmt.Fprintf(out, "    %s%s\"%s\"%s:::bt_%s\n", b.id, brackets[0], mermaidText(b.label), brackets[1], b.style.name)
			switch {
			case b.guard != "":
				fmt.Fprintf(out, "    %s ---|\"%s\"| %s\n", parent.id, mermaidText(b.guard), b.id)
			case parent != nil:
				fmt.Fprintf(out, "    %s --- %s\n", parent.id, b.id)
			}
		})
	}
	for _, s := range styles {
		fmt.Fprintf(out, "    classDef bt_%s fill:%s,stroke:%s,color:%s\n", s.name, s.fill, s.stroke, s.ink)
	}
}

// The defaults of Mermaid 11's maxEdges and maxTextSize, which a diagram cannot raise for itself.
const (
	mermaidEdges      = 500
	mermaidCharacters = 50_000
)

func mermaidExcess(document []byte) string {
	const text = "the diagram has %d %s, and Mermaid 11 draws at most %d unless its page sets %s"
	if edges := bytes.Count(document, []byte(" ---")); edges > mermaidEdges { // labels have no bare hyphen
		return fmt.Sprintf(text, edges, "edges", mermaidEdges, "maxEdges")
	}
	if size := len(utf16.Encode(bytes.Runes(document))); size > mermaidCharacters {
		return fmt.Sprintf(text, size, "characters", mermaidCharacters, "maxTextSize")
	}
	return ""
}

// mermaidText writes punctuation as Mermaid's entity codes. A label is searched
// for HTML, Markdown, icons, formulas and directives, so we list what is safe
// rather than what is not. "_" and "." are safe inside a word.
func mermaidText(text string) string {
	runes := []rune(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		switch {
		case inWord(i), unicode.IsMark(r),
			strings.ContainsRune("(,!", r),
			r == ')' && !unicode.IsDigit(runes[0]), // "1)" begins a list
			r == ' ' && i > 0 && i < len(runes)-1,
			strings.ContainsRune("_.", r) && inWord(i-1) && inWord(i+1):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	// Mermaid takes any line with "direction LR" in it for that statement, quotes or not.
	return strings.ReplaceAll(out.String(), "direction ", "direction#32;")
}
