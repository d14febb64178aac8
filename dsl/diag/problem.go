package diag

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Problem is a Diagnostic with its places resolved.
type Problem struct {
	Place
	Until
	Warning bool         `json:"warning"`
	Message string       `json:"message"`
	Source  string       `json:"source,omitempty"` // the line, shortened if long
	Fix     string       `json:"fix,omitempty"`
	Notes   []PlacedNote `json:"notes,omitempty"`
	Edits   []PlacedEdit `json:"-"`

	caret int // in characters of Source
}

// PlacedNote is a Note with its place resolved.
type PlacedNote struct {
	Place
	Message string `json:"message"`
}

// Problems is all that one run found. As an error it is shown in full.
type Problems []Problem

// Failed reports whether any problem is more than a warning.
func (ps Problems) Failed() bool {
	return slices.ContainsFunc(ps, func(p Problem) bool { return !p.Warning })
}

func (ps Problems) Error() string { return strings.TrimSuffix(ps.Render(nil), "\n") }

// Part is a piece of a rendered problem.
type Part uint8

// The parts that can be painted.
const (
	PlacePart Part = iota
	ErrorPart      // an error's message and caret
	WarningPart
	FixPart
)

// Render returns each problem as file:line:col: message, then its line with a caret, its notes and its fix.
// paint, unless nil, may colour each part.
func (ps Problems) Render(paint func(part Part, text string) string) string {
	if paint == nil {
		paint = func(_ Part, text string) string { return text }
	}
	prefix := func(place Place) string {
		if place.File == "" {
			return ""
		}
		return paint(PlacePart, place.String()+":") + " "
	}
	var b strings.Builder
	for _, p := range ps {
		tone, message := ErrorPart, p.Message
		if p.Warning {
			tone, message = WarningPart, "warning: "+message
		}
		b.WriteString(prefix(p.Place) + paint(tone, indented(message, "        ")) + "\n")
		if p.Source != "" {
			before := Printable(string([]rune(p.Source)[:p.caret]))
			fmt.Fprintf(&b, "    %s\n    %s%s\n", Printable(p.Source), blank(before), paint(tone, "^"))
		}
		for _, n := range p.Notes {
			b.WriteString("    " + prefix(n.Place) + Printable(n.Message) + "\n")
		}
		if p.Fix != "" {
			b.WriteString("    " + paint(FixPart, "fix:") + " " + indented(p.Fix, "         ") + "\n")
		}
	}
	return b.String()
}

// String returns file:line:col.
func (p Place) String() string { return fmt.Sprintf("%s:%d:%d", Printable(p.File), p.Line, p.Column) }

func indented(text, indent string) string {
	lines := strings.Split(text, "\n")
	for k, line := range lines {
		lines[k] = Printable(line)
	}
	return strings.Join(lines, "\n"+indent)
}

// Printable replaces what a terminal would obey, or would not show. Persian and emoji need their joiners.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' || unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

// widths does not depend on the locale, so that output is the same everywhere.
var widths = &runewidth.Condition{}

// blank returns white space as wide as text, with its tabs.
func blank(text string) string {
	pieces := strings.Split(text, "\t")
	for k, piece := range pieces {
		pieces[k] = strings.Repeat(" ", widths.StringWidth(piece))
	}
	return strings.Join(pieces, "\t")
}
