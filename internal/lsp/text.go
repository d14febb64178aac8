package lsp

import (
	"go/token"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// text is a file as the parser sees it, with LF line ends and no byte order mark. It converts between the
// parser's offsets, the columns of problems, which count characters, and the protocol's, which count UTF-16 units.
type text struct {
	content string
	lines   []int // the offset of each
	bom     bool  // the editor counts one in the first line
	crlf    bool
}

const byteOrderMark = "\ufeff"

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func newText(raw string) *text {
	t := &text{crlf: strings.Contains(raw, "\r\n"), lines: []int{0}}
	if t.content, t.bom = strings.CutPrefix(raw, byteOrderMark); strings.Contains(raw, "\r") {
		t.content = lineEnds.Replace(t.content)
	}
	for line := range strings.Lines(t.content) {
		if strings.HasSuffix(line, "\n") {
			t.lines = append(t.lines, t.lines[len(t.lines)-1]+len(line))
		}
	}
	return t
}

// changed returns the text with a part replaced.
func (t *text) changed(part span, replacement string) *text {
	from, to := t.offset(part.Start), t.offset(part.End)
	before := t.content[:from]
	if t.bom && (part.Start != position{} || part.End == position{}) {
		before = byteOrderMark + before
	}
	result := newText(before + replacement + t.content[max(from, to):])
	result.crlf = result.crlf || t.crlf
	return result
}

// line returns the offset and the text of a line, without its end.
func (t *text) line(number int) (int, string) {
	if number >= len(t.lines) {
		return len(t.content), ""
	}
	start := t.lines[max(number, 0)]
	line, _, _ := strings.Cut(t.content[start:], "\n")
	return start, line
}

// offset takes a position past the end of its line to mean that end, as the protocol says.
func (t *text) offset(p position) int {
	start, line := t.line(p.Line)
	if t.bom && p.Line == 0 {
		p.Character--
	}
	for k, r := range line {
		if p.Character -= utf16.RuneLen(r); p.Character < 0 {
			return start + k
		}
	}
	return start + len(line)
}

func (t *text) position(offset int) position {
	offset = max(0, min(offset, len(t.content)))
	line, found := slices.BinarySearch(t.lines, offset)
	if !found {
		line--
	}
	p := position{line, units(t.content[t.lines[line]:offset])}
	if t.bom && line == 0 {
		p.Character++
	}
	return p
}

func units(s string) (count int) {
	for _, r := range s {
		count += utf16.RuneLen(r)
	}
	return count
}

func (t *text) span(from, to int) span { return span{t.position(from), t.position(to)} }

// between returns the span of two positions in a file that was parsed from the text.
func (t *text) between(file *syntax.File, from, to token.Pos) span {
	return t.span(int(from-file.Pos()), int(to-file.Pos()))
}

// at returns the offset of a problem's line and column.
func (t *text) at(line, column int) int {
	offset, rest := t.line(line - 1)
	for ; column > 1 && rest != ""; column-- {
		_, size := utf8.DecodeRuneInString(rest)
		offset, rest = offset+size, rest[size:]
	}
	return offset
}

func (t *text) placed(from diag.Place, to diag.Until) span {
	start := t.at(from.Line, from.Column)
	return t.span(start, max(start, t.at(to.EndLine, to.EndColumn)))
}

// edit returns an edit that keeps the file's line ends.
func (t *text) edit(part span, replacement string) textEdit {
	if t.crlf {
		replacement = strings.ReplaceAll(replacement, "\n", "\r\n")
	}
	return textEdit{part, replacement}
}

// pathOf returns the path of a file URI, or "".
func pathOf(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || u.Path == "" {
		return ""
	}
	path := u.Path
	switch {
	case runtime.GOOS != "windows":
	case u.Host != "":
		path = "//" + u.Host + path
	case len(path) > 2 && path[2] == ':': // VS Code writes /c:/, and the go command C:\
		path = strings.ToUpper(path[1:2]) + path[2:]
	}
	return filepath.Clean(filepath.FromSlash(path))
}

func uriOf(path string) string {
	u := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if share, ok := strings.CutPrefix(u.Path, "//"); ok {
		u.Host, u.Path, _ = strings.Cut(share, "/")
	}
	u.Path = "/" + strings.TrimPrefix(u.Path, "/")
	return u.String()
}
