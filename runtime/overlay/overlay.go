// Package overlay shows a population's counts as a panel: on any image, such
// as a game's window or a PNG, or as text for a terminal or a log.
//
// The panel has a row for each node, indented by depth: its name, a bar, and how many
// agents it returned success, running and failure for, with a dot for none.
package overlay

import (
	"image"
	"strconv"

	"golang.org/x/image/font"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/label"
)

// Panel draws counts. The zero value is ready to use. Keep one from frame to frame,
// since it remembers the glyphs that it has drawn, and use it on one goroutine at a time.
type Panel struct {
	// Title heads the column of names.
	Title string
	// Asleep is how many agents are asleep: b.Len() - b.Awake() after a Tick. Unless it is 0, it heads the column of bars.
	Asleep int
	// Face is the font, and its height sets the panel's scale. Set it before the first Draw or Size.
	// The default is Go Regular at 13 pixels, which has the Latin, Greek and
	// Cyrillic scripts and shows a box for any other character.
	Face font.Face

	pen    *pen
	canvas image.RGBA
}

func (p *Panel) sleepers() string {
	if p.Asleep <= 0 {
		return ""
	}
	return grouped(p.Asleep) + " asleep"
}

// statusNames head the columns of numbers.
var statusNames = [...]string{"success", "running", "failure"}

// row is a Count as both forms of the panel show it.
type row struct {
	label  string
	depth  int
	counts [len(statusNames)]int
}

// table is the rows of a panel.
type table struct {
	rows    []row
	longest int // the sum of counts that fills a bar
}

// maxDepth is where indenting stops, to leave a very deep tree room for its names.
const maxDepth = 24

func newTable(counts []bt.Count) table {
	t := table{rows: make([]row, len(counts))}
	for k, c := range counts {
		r := row{label: label.Node(c.Plugged, c.When, c.Name), depth: min(max(c.Depth, 0), maxDepth)}
		r.counts = [...]int{max(c.Success, 0), max(c.Running, 0), max(c.Failure, 0)}
		t.rows[k], t.longest = r, max(t.longest, r.total())
	}
	return t
}

func (r row) total() int { return r.counts[0] + r.counts[1] + r.counts[2] }

// bar shares out a bar of some width among a row's counts. A count of even one agent gets a unit.
func (t table) bar(r row, width int) (parts [len(statusNames)]int) {
	used, widest := 0, 0
	for k, count := range r.counts {
		if count > 0 {
			parts[k] = max(1, int(float64(count)/float64(t.longest)*float64(width)+0.5))
		}
		if used += parts[k]; parts[k] > parts[widest] {
			widest = k
		}
	}
	parts[widest] -= max(0, used-width)
	return parts
}

// widestNumber returns a number as long as any in the table, and long enough
// for most populations, so that the panel keeps its size from tick to tick.
func (t table) widestNumber() string { return grouped(max(t.longest, 100_000)) }

// grouped writes a count with commas: 12,345.
func grouped(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
