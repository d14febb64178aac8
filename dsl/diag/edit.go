package diag

import (
	"fmt"
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Edit is a fix that a program can carry out: Text takes the place of a part of a .bt file.
type Edit struct {
	Pos, End token.Pos
	Text     string
}

// PlacedEdit is an Edit with its place resolved, and a title for a menu.
type PlacedEdit struct {
	Place
	Until
	Title, Text string
}

// WithEdit returns d with one more way to fix it.
func (d Diagnostic) WithEdit(pos, end token.Pos, text string) Diagnostic {
	d.Edits = append(d.Edits[:len(d.Edits):len(d.Edits)], Edit{pos, end, text})
	return d
}

// suggestion finds what Suggest has put in a message.
var suggestion = regexp.MustCompile(`: did you mean ("[^"]+")\?$`)

// edits returns those of d, and before them one for the name that its message suggests.
func (s *Sources) edits(d Diagnostic) (placed []PlacedEdit) {
	edits := d.Edits
	if found := suggestion.FindStringSubmatch(d.Message); found != nil {
		meant, _ := strconv.Unquote(found[1])
		end := s.wordEnd(d.Pos)
		switch written := s.text(d.Pos, end); {
		case written == `"` || written == "`":
			edits = append([]Edit{{d.Pos, s.end(d), found[1]}}, edits...)
		case strings.Contains(d.Message, strconv.Quote(written)) || Nearest(written, []string{meant}) != "":
			edits = append([]Edit{{d.Pos, end, meant}}, edits...)
		}
	}
	for _, e := range edits {
		place, _ := s.Locate(e.Pos)
		placed = append(placed, PlacedEdit{place, s.until(e.End), title(s.text(e.Pos, e.End), e.Text), e.Text})
	}
	return placed
}

func title(old, replacement string) string {
	shown := func(text string) string {
		if text = strings.Join(strings.Fields(text), " "); strings.ContainsFunc(text, unicode.IsLetter) || text == "" || text[0] == '"' {
			return fmt.Sprintf("%.60s", strings.TrimPrefix(text, ", "))
		}
		return fmt.Sprintf("%.60q", text)
	}
	switch old, replacement = shown(old), shown(replacement); {
	case old == "" && replacement == "":
		return "Write a plain space"
	case old == "":
		return "Add " + replacement
	case replacement == "":
		return "Remove " + Printable(old)
	}
	return "Change to " + replacement
}
