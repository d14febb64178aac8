package inspect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/runtime/internal/label"
)

// lookUpAgent finds an agent by anything that the page shows of it: a name, "id 7", "position 7", or a bare
// number, which is an id before it is a position. It returns a position or gone, and what the user should be told.
func lookUpAgent(t tick, text string) (position int, note string) {
	text = oneSpaced(text)
	word, digits := "", text
	if before, after, two := strings.Cut(text, " "); two {
		word, digits = strings.ToLower(before), after
	}
	number, err := strconv.ParseUint(digits, 10, 64)
	isID, isPosition := err == nil && word == "id", err == nil && word == "position"
	isBare := err == nil && (word == "" || word == "agent")
	byID, byPosition := slices.Index(t.IDs(), number), gone
	if number < uint64(t.Len()) {
		byPosition = int(number)
	}

	switch {
	case isID && byID != gone:
		return byID, ""
	case isPosition && byPosition != gone:
		return byPosition, ""
	}
	first, namesakes := named(t, text)
	if namesakes == 0 && isBare && word != "" {
		first, namesakes = named(t, digits)
	}
	switch {
	case namesakes == 1:
		return first, ""
	case namesakes > 1:
		return first, fmt.Sprintf("%d agents have this name. This is the first of them.", namesakes)
	case isBare && byID != gone:
		return byID, ""
	case isBare && byPosition != gone && t.IDs() != nil:
		return byPosition, fmt.Sprintf("No agent has the id %d. This is the one at position %[1]d.", number)
	case isBare && byPosition != gone:
		return byPosition, ""
	case isID:
		return gone, fmt.Sprintf("No agent has the id %d.", number)
	case isBare && t.IDs() != nil:
		return gone, fmt.Sprintf("No agent has the id or position %d.", number)
	case isBare || isPosition:
		return gone, fmt.Sprintf("No agent is at position %d.", number)
	}
	return gone, fmt.Sprintf("No agent is called “%s”.", label.Plain(text))
}

// named returns the first agent with a name, in any case, and how many have it.
// It looks at all of them in one tick, since by the next they may have changed places.
func named(t tick, name string) (first, count int) {
	if t.Numbered() {
		return gone, 0
	}
	for i := t.Len() - 1; i >= 0; i-- {
		if strings.EqualFold(oneSpaced(label.Plain(t.Name(i))), name) {
			first, count = i, count+1
		}
	}
	return first, count
}

// oneSpaced spaces text as a browser shows it.
func oneSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }
