package diag

import (
	"go/token"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sources holds the text of .bt files, so that a token.Pos can be shown with its line.
// Go files may share its FileSet.
type Sources struct {
	FileSet  *token.FileSet
	texts    map[*token.File]string
	extents  map[*token.File]func(token.Pos) token.Pos
	reserved []*token.File
}

// NewSources returns an empty Sources.
func NewSources() *Sources {
	return &Sources{FileSet: token.NewFileSet(), texts: map[*token.File]string{}, extents: map[*token.File]func(token.Pos) token.Pos{}}
}

// Add registers a file.
func (s *Sources) Add(name, text string) *token.File {
	file := s.FileSet.AddFile(name, -1, len(text))
	file.SetLinesForContent([]byte(text))
	s.texts[file] = text
	return file
}

// SetExtent says where what begins at a position of a file ends, for the diagnostics that have no End.
// Where the function returns token.NoPos, that is the end of the word.
func (s *Sources) SetExtent(file *token.File, end func(token.Pos) token.Pos) { s.extents[file] = end }

// Reserve returns the first of some positions that belong to no text.
func (s *Sources) Reserve(count int) token.Pos {
	file := s.FileSet.AddFile("", -1, count)
	s.reserved = append(s.reserved, file)
	return token.Pos(file.Base())
}

// Clear forgets all that Add and Reserve have registered. Other files stay in the FileSet.
func (s *Sources) Clear() {
	for _, file := range slices.AppendSeq(s.reserved, maps.Keys(s.texts)) {
		s.FileSet.RemoveFile(file)
	}
	s.reserved = nil
	clear(s.texts)
	clear(s.extents)
}

// Until is where a range ends, just after its last character. It counts as a Place does.
type Until struct {
	EndLine   int `json:"endLine,omitempty"`
	EndColumn int `json:"endColumn,omitempty"`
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
	if p.Line > 0 {
		p.Until, p.Edits = s.until(s.end(d)), s.edits(d)
	}
	p.Source, p.caret = clip(p.Source, p.Column-1)
	for _, n := range d.Notes {
		place, _ := s.Locate(n.Pos)
		p.Notes = append(p.Notes, PlacedNote{place, shortened(n.Message)})
	}
	return p
}

func (s *Sources) until(end token.Pos) Until {
	place, _ := s.Locate(end)
	return Until{place.Line, place.Column}
}

func (s *Sources) end(d Diagnostic) token.Pos {
	file := s.FileSet.File(d.Pos)
	if d.End >= d.Pos && s.FileSet.File(d.End) == file {
		return d.End
	}
	if extent := s.extents[file]; extent != nil {
		if end := extent(d.Pos); end.IsValid() {
			return end
		}
	}
	return s.wordEnd(d.Pos)
}

// wordEnd returns the end of the word at pos, or else of the one character there, unless that ends the line.
func (s *Sources) wordEnd(pos token.Pos) token.Pos {
	rest := s.text(pos, token.Pos(s.FileSet.Base()))
	size := len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }))
	if size == 0 && !strings.HasPrefix(rest, "\n") {
		_, size = utf8.DecodeRuneInString(rest)
	}
	return pos + token.Pos(size)
}

// text stops at the end of the file that from is in.
func (s *Sources) text(from, to token.Pos) string {
	file := s.FileSet.File(from)
	if text, ok := s.texts[file]; ok {
		return text[file.Offset(from):file.Offset(max(from, to))]
	}
	return ""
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
