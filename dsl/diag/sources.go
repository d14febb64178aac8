package diag

import (
	"go/token"
	"strings"
	"unicode/utf8"
)

// Sources holds the text of .bt files, so that a token.Pos can be shown with its line.
// Go files may share its FileSet.
type Sources struct {
	FileSet *token.FileSet
	texts   map[*token.File]string
}

// NewSources returns an empty Sources.
func NewSources() *Sources {
	return &Sources{FileSet: token.NewFileSet(), texts: map[*token.File]string{}}
}

// Add registers a file.
func (s *Sources) Add(name, text string) *token.File {
	file := s.FileSet.AddFile(name, -1, len(text))
	file.SetLinesForContent([]byte(text))
	s.texts[file] = text
	return file
}

// Place is a position in a file. Line and Column count from 1, the column in characters.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// Locate returns the place of pos, and the text of its line if it is in a .bt file.
func (s *Sources) Locate(pos token.Pos) (place Place, line string) {
	if s == nil || s.FileSet.File(pos) == nil {
		return Place{}, ""
	}
	at := s.FileSet.PositionFor(pos, false)
	place = Place{at.Filename, max(at.Line, 1), max(at.Column, 1)}
	if text, ok := s.texts[s.FileSet.File(pos)]; ok {
		start := at.Offset - (place.Column - 1)
		line, _, _ = strings.Cut(text[start:], "\n")
		place.Column = 1 + utf8.RuneCountInString(line[:min(len(line), at.Offset-start)])
	}
	return place, line
}

func (s *Sources) resolve(d Diagnostic) Problem {
	p := Problem{Warning: d.Warning, Message: shortened(d.Message), Fix: shortened(d.Fix)}
	p.Place, p.Source = s.Locate(d.Pos)
	p.Source, p.caret = clip(p.Source, p.Column-1)
	for _, n := range d.Notes {
		place, _ := s.Locate(n.Pos)
		p.Notes = append(p.Notes, PlacedNote{place, shortened(n.Message)})
	}
	return p
}

// shortened keeps a message that quotes huge input short.
func shortened(text string) string {
	const most = 2000
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// clip shortens a long line around a character, and returns where that character then is.
func clip(line string, at int) (string, int) {
	const reach = 70
	runes := []rune(line)
	at = max(0, min(at, len(runes)))
	if len(runes) <= 2*reach {
		return line, at
	}
	if len(runes) > at+reach {
		runes = append(runes[:at+reach], '…')
	}
	if at > reach {
		runes, at = append([]rune{'…'}, runes[at-reach:]...), reach+1
	}
	return string(runes), at
}
