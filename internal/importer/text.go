package importer

import (
	"cmp"
	"go/build/constraint"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// mention quotes the first text that is not empty, for a message.
func mention(texts ...string) string { return strconv.QuoteToGraphic(shorten(cmp.Or(texts...), 80)) }

func shorten(text string, runes int) string {
	for at := range text {
		if runes--; runes < 0 {
			return text[:at] + "..."
		}
	}
	return text
}

// comment returns the lines of a comment that says text, and means nothing to Go's tools or to ours.
func comment(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = strings.TrimSpace(strings.ReplaceAll(line, "\t", " "))
		if constraint.IsPlusBuild("// "+line) || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			line = strconv.QuoteToGraphic(line)
		}
		lines = append(lines, strings.TrimSpace("// "+line))
	}
	return lines
}

var placeholder = regexp.MustCompile(`<[^<>]+>`)

// shownTitle returns the title as the editor shows it, with each <property> filled in.
func (n *node) shownTitle() string {
	values := map[string]value{}
	for _, p := range n.Properties {
		values["<"+p.name+">"] = p.value
	}
	return strings.TrimSpace(placeholder.ReplaceAllStringFunc(n.Title, func(name string) string {
		if v, ok := values[name]; ok {
			return shorten(string(v), 40)
		}
		return name
	}))
}
