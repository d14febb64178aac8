package overlay

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/text/unicode/bidi"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/label"
)

// Sizes of the text panel, in terminal columns.
const (
	maxNameColumns = 72
	barColumns     = 20
)

// statusMarks fill the bars. They are ASCII, because block characters are twice as wide in some terminals.
var statusMarks = [len(statusNames)]string{"+", ">", "x"}

// Text returns the panel as lines of text. In its bars "+" is success, ">" running and "x" failure.
func (p *Panel) Text(counts []bt.Count) string {
	t := newTable(counts)
	names, width := make([]string, 1+len(t.rows)), 0
	names[0] = label.Plain(p.Title)
	for k, r := range t.rows {
		names[1+k] = strings.Repeat("  ", r.depth) + r.label
	}
	for k, name := range names {
		names[k] = runewidth.Truncate(name, maxNameColumns, "...")
		width = max(width, runewidth.StringWidth(names[k]))
	}

	var text strings.Builder
	numberColumns := max(len(t.widestNumber()), len("+ success"))
	writeLine := func(name, bar string, numbers [len(statusNames)]string) {
		fmt.Fprintf(&text, "%s  %-*s", runewidth.FillRight(leftToRight(name), width), barColumns, bar)
		for _, number := range numbers {
			fmt.Fprintf(&text, "  %*s", numberColumns, number)
		}
		text.WriteByte('\n')
	}

	var numbers [len(statusNames)]string
	for k, name := range statusNames {
		numbers[k] = statusMarks[k] + " " + name
	}
	writeLine(names[0], runewidth.Truncate(p.sleepers(), barColumns, "..."), numbers)
	for k, r := range t.rows {
		bar := ""
		for status, length := range t.bar(r, barColumns) {
			bar += strings.Repeat(statusMarks[status], length)
			if numbers[status] = "."; r.counts[status] > 0 {
				numbers[status] = grouped(r.counts[status])
			}
		}
		writeLine(names[1+k], bar, numbers)
	}
	return text.String()
}

// leftToRight ends a name in a right-to-left script with a mark of no width,
// without which the bar and the numbers after it would be shown in reverse.
func leftToRight(name string) string {
	for _, r := range name {
		if p, _ := bidi.LookupRune(r); p.Class() == bidi.R || p.Class() == bidi.AL {
			return name + "\u200e"
		}
	}
	return name
}
