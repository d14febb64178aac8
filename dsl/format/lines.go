package format

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

// The places in a line that line up with the same places in the lines around it.
const (
	valueColumn = iota
	commentColumn
	columns
)

// widest is how far right each column may be, so that one long line does not push the others out of sight.
var widest = [columns]int{valueColumn: 40, commentColumn: 100}

// widths does not depend on the locale, so that the layout is the same everywhere.
var widths = &runewidth.Condition{}

// A line is a stretch of the text, up to the start of the next.
type line struct {
	start       int
	level       int
	blankBefore bool
	columns     [columns]int // offsets in the text; 0 for none
	padding     [columns]int
}

// width returns how far right a column is without padding of its own, or 0 if it does not line up.
func (l *line) width(text string, column int) int {
	if l.columns[column] == 0 {
		return 0
	}
	before := text[l.start:l.columns[column]]
	width := widths.StringWidth(before)
	for _, n := range l.padding[:column] {
		width += n
	}
	if width > widest[column] || strings.Contains(before, "\n") {
		return 0
	}
	return width
}

// align pads a column in each run of lines that have it and are indented alike.
func align(lines []line, text string, column int) {
	var run []int // the widths of the lines before k
	flush := func(k int) {
		most := 0
		for _, width := range run {
			most = max(most, width)
		}
		for n, width := range run {
			lines[k-len(run)+n].padding[column] = most - width
		}
		run = run[:0]
	}
	for k := range lines {
		width := lines[k].width(text, column)
		if len(run) > 0 && (width == 0 || lines[k].blankBefore || lines[k].level != lines[k-1].level) {
			flush(k)
		}
		if width > 0 {
			run = append(run, width)
		}
	}
	flush(len(lines))
}

// join returns the lines indented and aligned, unless that is over limit bytes.
func join(lines []line, text string, limit int) (out []byte, fits bool) {
	for column := range columns {
		align(lines, text, column)
	}
	out = make([]byte, 0, len(text))
	for k := 0; k < len(lines) && text != ""; k++ {
		l, end := &lines[k], len(text)
		if k+1 < len(lines) {
			end = lines[k+1].start
		}
		if l.blankBefore {
			out = append(out, '\n')
		}
		out = append(out, strings.Repeat(indentation, l.level)...)
		from := l.start
		for column, at := range l.columns {
			if at > 0 {
				out, from = append(append(out, text[from:at]...), strings.Repeat(" ", l.padding[column])...), at
			}
		}
		if out = append(append(out, text[from:end]...), '\n'); len(out) > limit {
			return nil, false
		}
	}
	return out, true
}
