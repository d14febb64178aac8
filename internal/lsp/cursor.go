package lsp

import (
	"context"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/analysis"
)

// cursor is a position in a checked file. The syntax tree says which node it is in,
// and that node's tokens say the rest, since those are there even in half-typed text.
type cursor struct {
	*server
	*analysis.File
	folder *folder
	doc    *document

	pos  token.Pos
	word syntax.Token // the name that touches pos; if none does, it is empty and at pos

	tree    *syntax.Tree // whose body it is in
	subtree *syntax.Subtree
	parent  *syntax.Node   // whose block it is in; nil directly in a body
	node    *syntax.Node   // whose guard or arguments it is in; nil between nodes
	head    []syntax.Token // those of the node, or outside a body of the declaration, that come before the word
	open    []bracket      // those of head that are not closed, outermost first

	view  analysis.View
	bound bool // there is a view

	index []mention // see mentions
}

// bracket is an open one. Its numbers are indexes in the head.
type bracket struct {
	at       int
	argument int // where the latest begins
	commas   int
}

// cursorAt returns nil for a file that is not an open .bt file.
func (s *server) cursorAt(ctx context.Context, params positionParams) (*cursor, error) {
	doc := s.treeDocument(params.TextDocument.URI)
	if doc == nil {
		return nil, nil
	}
	f := s.folders[filepath.Dir(doc.path)]
	if err := s.check(ctx, f); err != nil {
		return nil, err
	}
	return (&cursor{server: s, File: f.result.File(doc.path), folder: f, doc: doc}).moved(params.Position), nil
}

// moved returns a cursor at another position of the file.
func (c *cursor) moved(to position) *cursor {
	c = &cursor{server: c.server, File: c.File, folder: c.folder, doc: c.doc, index: c.index}
	c.pos = c.Pos() + token.Pos(min(c.doc.offset(to), len(c.Source)))
	c.word = syntax.Token{Pos: c.pos}
	for _, k := range []int{c.TokenAt(c.pos - 1), c.TokenAt(c.pos)} {
		if k >= 0 && c.pos <= c.Tokens[k].End() && isWord(c.Tokens[k].Text) {
			c.word = c.Tokens[k]
		}
	}
	if start := c.enter(); start.IsValid() {
		c.head = c.Tokens[c.TokenAt(start-1)+1 : c.TokenAt(c.word.Pos-1)+1]
		c.open = openBrackets(c.head)
	}
	if c.inBody() && len(c.open) == 0 && c.nodeHasEnded() {
		c.node, c.head = nil, nil
	}
	c.view, c.bound = c.View(c.subtree, c.node, c.word.Pos)
	return c
}

func isWord(text string) bool { return token.IsIdentifier(text) || token.IsKeyword(text) }

func wordLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }))
}

// enter finds the declaration and the node, and returns where the head begins, if there is one.
func (c *cursor) enter() token.Pos {
	start := c.Pos()
	holds := func(body *syntax.Block) bool {
		if body.Close < c.pos {
			start = max(start, body.End())
		}
		return c.isIn(body)
	}
	if k := slices.IndexFunc(c.Trees(), func(t *syntax.Tree) bool { return holds(t.Body) }); k >= 0 {
		c.tree = c.Trees()[k]
	} else if k := slices.IndexFunc(c.Subtrees, func(s *syntax.Subtree) bool { return holds(s.Body) }); k >= 0 {
		c.subtree = c.Subtrees[k]
	} else {
		return c.keywordAfter(start)
	}
	for block := c.body(); ; block = c.parent.Block {
		var last *syntax.Node
		for _, child := range block.Children {
			if from, _ := child.Range(); from <= c.word.Pos {
				last, start = child, from
			}
		}
		switch {
		case last == nil || last.Block != nil && last.Block.Close < c.pos:
			return token.NoPos
		case last.Block == nil || !c.isIn(last.Block):
			c.node = last
			return start
		}
		c.parent = last
	}
}

// Trees returns those of the file.
func (c *cursor) Trees() []*syntax.Tree { return c.File.File.Trees }

func (c *cursor) isIn(block *syntax.Block) bool {
	// A block that is never closed ends where the next thing begins.
	return block.Open < c.pos && (c.pos < block.Close || c.pos == block.Close && (c.word.Pos < c.pos || c.word.Text == ""))
}

// keywordAfter returns where the last declaration before the word begins, if that is not before start.
func (c *cursor) keywordAfter(start token.Pos) token.Pos {
	for k := c.TokenAt(c.word.Pos - 1); k >= 0 && c.Tokens[k].Pos >= start; k-- {
		if slices.Contains(declarationWords, c.Tokens[k].Text) {
			return c.Tokens[k].Pos
		}
	}
	return token.NoPos
}

// nodeHasEnded reports whether the word begins another node. The comma before it may not have been typed yet.
func (c *cursor) nodeHasEnded() bool {
	if len(c.head) == 0 {
		return false
	}
	last := c.head[len(c.head)-1]
	return last.Text == "," || c.word.Text != "as" && endsOperand(last.Text) && strings.Contains(c.Text(min(last.End(), c.word.Pos), c.word.Pos), "\n")
}

func (c *cursor) inBody() bool { return c.tree != nil || c.subtree != nil }

// body is empty outside one.
func (c *cursor) body() *syntax.Block {
	switch {
	case c.tree != nil:
		return c.tree.Body
	case c.subtree != nil:
		return c.subtree.Body
	}
	return &syntax.Block{}
}

func (c *cursor) declarationName() string {
	switch {
	case c.tree != nil:
		return c.tree.Name.Name
	case c.subtree != nil:
		return c.subtree.Name.Name
	}
	return ""
}

// token returns the text of one in the head, or "".
func (c *cursor) token(k int) string {
	if k < 0 || k >= len(c.head) {
		return ""
	}
	return c.head[k].Text
}

// last returns the token before the word.
func (c *cursor) last() string { return c.token(len(c.head) - 1) }

// next returns the token after the word, or "".
func (c *cursor) next() string {
	if k := c.TokenAt(c.word.End()-1) + 1; k < len(c.Tokens) {
		return c.Tokens[k].Text
	}
	return ""
}

func (c *cursor) spanOf(t syntax.Token) span { return c.doc.between(c.File.File, t.Pos, t.End()) }

func openBrackets(tokens []syntax.Token) (open []bracket) {
	for k, t := range tokens {
		switch last := len(open) - 1; {
		case opens(t.Text):
			open = append(open, bracket{at: k, argument: k + 1})
		case last < 0:
		case t.Text == "=>":
			open = nil
		case closes(t.Text):
			open = open[:last]
		case t.Text == ",":
			open[last].argument, open[last].commas = k+1, open[last].commas+1
		}
	}
	return open
}

func opens(text string) bool  { return text == "(" || text == "[" || text == "{" }
func closes(text string) bool { return text == ")" || text == "]" || text == "}" }

// endsOperand reports whether a token is a name, a literal or a closing bracket.
func endsOperand(text string) bool {
	return closes(text) || wordLength(text) > 0 || len(text) > 1 && strings.ContainsAny(text[:1], "\"'`.") && text != "..."
}
