package format

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/syntax"
)

// A word is a token other than a comma, with all that stands between it and the word before.
// Commas come and go with the layout, so they are not words.
type word struct {
	syntax.Token
	comments []comment
	comma    bool
	commaAt  int // how many of the comments come before the comma

	written int // the line breaks that the author put just before the token
	row     int // grows at each word that the author put on a later line
	closer  int // for an opening bracket, the index of its partner

	breaks  int  // the line breaks to print just before the token
	tight   bool // no space before it
	item    bool // it begins a declaration, a child or an element of a list
	outdent bool // on a new line, it is not indented as a continuation
	column  bool // it lines up with its like on the lines around it
}

type comment struct {
	text   string
	breaks int // before it
}

func (c comment) endsLine() bool { return strings.HasPrefix(c.text, "//") }

func (w *word) opens() bool  { return w.Text == "(" || w.Text == "[" || w.Text == "{" }
func (w *word) closes() bool { return w.Text == ")" || w.Text == "]" || w.Text == "}" }

// widestBreak returns 0 if w will share a line with the word before, and 2 or more if a blank line parts them.
func (w *word) widestBreak() int {
	widest := w.breaks
	for _, c := range w.comments {
		widest = max(widest, c.breaks)
	}
	return widest
}

func (w *word) broken() bool { return w.widestBreak() > 0 }

// keepBreak lets the author's line break before w stand.
func (w *word) keepBreak() { w.breaks = w.written }

// needBreak parts w from the word before by n line breaks. Comments at the end of that word's line stay there.
func (w *word) needBreak(n int) {
	if w.widestBreak() >= n {
		return
	}
	first := slices.IndexFunc(w.comments, func(c comment) bool { return c.breaks > 0 })
	switch {
	case first >= 0:
		w.comments[first].breaks = n
	case w.breaks == 0 && w.commaAt < len(w.comments):
		w.comments[w.commaAt].breaks = n
	default:
		w.breaks = n
	}
}

// words is a whole file. The last word has no text, and carries the comments at the end.
type words []word

// index finds the word at pos.
func (ws words) index(pos token.Pos) int {
	k, _ := slices.BinarySearchFunc(ws, pos, func(w word, pos token.Pos) int { return cmp.Compare(w.Pos, pos) })
	return k
}

// tokens counts the words and the commas.
func (ws words) tokens() int {
	count := len(ws) - 1
	for k := range ws {
		if ws[k].comma {
			count++
		}
	}
	return count
}

// split returns the words of a file, all on one line but where comments stand.
func split(file *syntax.File) words {
	ws := make(words, 0, len(file.Tokens)+1)
	var next word
	var open []int
	end := file.Pos()
	pass := func(t syntax.Token) {
		next.written = max(next.written, strings.Count(file.Text(end, t.Pos), "\n"))
		next.row += next.written
		end = t.Pos + token.Pos(len(t.Text))
	}
	comments := file.Comments
	last := syntax.Token{Pos: file.Pos() + token.Pos(len(file.Source))}
	for _, t := range append(slices.Clip(file.Tokens), last) {
		for ; len(comments) > 0 && comments[0].Pos < t.Pos; comments = comments[1:] {
			pass(comments[0])
			next.comments, next.written = append(next.comments, comment{comments[0].Text, next.written}), 0
		}
		pass(t)
		// A semicolon between imports is a comma by another name.
		if t.Text == "," || t.Text == ";" && ws[open[0]-1].Text == "import" {
			next.comma, next.commaAt = true, inline(next.comments)
			continue
		}
		if next.Token = t; len(next.comments) > 0 {
			next.keepBreak()
		}
		if next.opens() {
			open = append(open, len(ws))
		} else if next.closes() {
			ws[open[len(open)-1]].closer, open = len(ws), open[:len(open)-1]
		}
		ws, next = append(ws, next), word{row: next.row}
	}
	return ws
}

// inline counts the comments that can stand between a word and its comma.
func inline(comments []comment) int {
	if k := slices.IndexFunc(comments, func(c comment) bool { return c.breaks > 0 || c.endsLine() }); k >= 0 {
		return k
	}
	return len(comments)
}
