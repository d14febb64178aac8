package bt

import (
	"strconv"
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/internal/label"
)

// Outline is what one agent's tree is doing: a Line for each written node, parents first.
// The nodes of a plugged tree follow their socket, one level deeper.
type Outline []Line

// Line is one node of an [Outline].
type Line struct {
	ID      string // the same as that of the node's [Count]
	Name    string
	When    string
	Source  string // guard.bt:12
	Depth   int
	Plugged string // at the top of a plugged tree, that tree's name

	Running bool
	Holding bool          // it runs, and a parent that wants it stopped will wait for it
	Out     bool          // it failed, and its Select passes it over
	Cooling time.Duration // what was left of its cooldown at the last tick
	// Successes is how often a branch whose when has "times" has succeeded. It is 0 for other nodes.
	Successes int
	Values    string // the variables that it declares, while they are in scope: foe = 3
}

// String returns a line of text for each node. Those that run begin with ">".
func (o Outline) String() string {
	var text strings.Builder
	for _, line := range o {
		mark := "  "
		if line.Running {
			mark = "> "
		}
		text.WriteString(mark)
		text.WriteString(strings.Repeat("  ", max(line.Depth, 0)))
		text.WriteString(label.Node(line.Plugged, line.When, line.Name))
		text.WriteString(line.marks())
		text.WriteByte('\n')
	}
	return text.String()
}

// marks returns what follows the node in a text.
func (line Line) marks() string {
	var text strings.Builder
	if line.Values != "" {
		text.WriteString(" [" + label.Plain(line.Values) + "]")
	}
	if line.Holding {
		text.WriteString(" [holding]")
	}
	if line.Out {
		text.WriteString(" [out]")
	}
	if line.Cooling > 0 {
		text.WriteString(" [cooling " + line.Cooling.String() + "]")
	}
	if line.Successes > 0 {
		text.WriteString(" [succeeded " + strconv.Itoa(line.Successes) + "×]")
	}
	return text.String()
}

// Count is what one node returned in one tick of a population.
type Count struct {
	ID      string // tells the node from others, and stays the same from tick to tick
	Name    string
	When    string
	Source  string // guard.bt:12
	Text    string // the line at Source
	Depth   int
	Plugged string // at the top of a plugged tree, that tree's name

	// How many agents it returned each status for. If it was ticked
	// more than once for an agent, only the last result counts.
	Success, Running, Failure int
}
