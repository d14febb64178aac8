package main

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/natefinch/atomic"
)

type table struct {
	rows  [][]string // the first is the heading
	chart *chart     // nil for most tables
}

func newTable(heading ...string) *table { return &table{rows: [][]string{heading}} }

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

// markdown lines the columns up, so that the table reads well in a terminal too.
func (t *table) markdown() string {
	lines := make([]string, len(t.rows)+1)
	for column := range t.rows[0] {
		width, words := 0, false
		for i, row := range t.rows {
			width = max(width, utf8.RuneCountInString(row[column]))
			words = words || i > 0 && strings.ContainsFunc(row[column], unicode.IsLetter)
		}
		format, end := "| %*s ", ":"
		if words {
			format, end = "| %-*s ", "-"
		}
		lines[0] += fmt.Sprintf(format, width, t.rows[0][column])
		lines[1] += "|" + strings.Repeat("-", width+1) + end
		for i, row := range t.rows[1:] {
			lines[i+2] += fmt.Sprintf(format, width, row[column])
		}
	}
	return strings.Join(lines, "|\n") + "|\n"
}

// cutAtMarkers cuts a page at the markers of a name, which stay with what is before and after them.
func cutAtMarkers(page, name string) (before, inside, after string, found bool) {
	opening, closing := "<!-- bench:"+name+" -->", "<!-- /bench:"+name+" -->"
	before, rest, _ := strings.Cut(page, opening)
	inside, after, found = strings.Cut(rest, closing)
	return before + opening, strings.TrimSpace(inside) + "\n", closing + after, found
}

// writeInto replaces what stands between the markers of that name in a page.
func writeInto(path, name, text string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, _, after, found := cutAtMarkers(string(page), name)
	if !found {
		return fmt.Errorf("%s has no place for the figures: add the lines <!-- bench:%s --> and <!-- /bench:%[2]s -->", path, name)
	}
	return atomic.WriteFile(path, strings.NewReader(before+"\n\n"+text+"\n"+after))
}

func count(n int) string { return humanize.Comma(int64(n)) }

func rounded(x float64) string { return count(int(math.Round(x))) }

// figure formats a time or a ratio with no more digits than mean something.
func figure(x float64) string {
	switch {
	case x >= 100:
		return rounded(x)
	case x >= 10:
		return strconv.FormatFloat(x, 'f', 1, 64)
	case x >= 0.1:
		return strconv.FormatFloat(x, 'f', 2, 64)
	}
	return strconv.FormatFloat(x, 'f', 3, 64)
}
