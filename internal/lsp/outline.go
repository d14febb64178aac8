package lsp

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/format"
	"github.com/btgen/btgen/dsl/syntax"
)

// parsed is a file by itself.
type parsed struct {
	*syntax.File
	text   *text
	failed bool
}

func parse(path string, t *text) parsed {
	var problems diag.List
	file := syntax.Parse(diag.NewSources(), path, []byte(t.content), &problems)
	return parsed{file, t, problems.Errors() > 0}
}

func (p parsed) span(from, to token.Pos) span { return p.text.between(p.File, from, to) }

func (p parsed) symbol(name *ast.Ident, kind int, from, to token.Pos) documentSymbol {
	return documentSymbol{Name: name.Name, Kind: kind, Range: p.span(from, to), SelectionRange: p.span(name.Pos(), name.End())}
}

// symbols returns the declarations, and inside them the variables and the nodes that have names.
func (p parsed) symbols() []documentSymbol {
	all := []documentSymbol{}
	for _, kinds := range p.Kinds {
		closer := p.TokenAt(kinds.Names[len(kinds.Names)-1].Pos()) + 1
		if p.Tokens[closer].Text == "," {
			closer++
		}
		s := p.symbol(kinds.Name, enumOutline, kinds.Pos, p.Tokens[closer].End())
		for _, name := range kinds.Names {
			s.Children = append(s.Children, p.symbol(name, memberOutline, name.Pos(), name.End()))
		}
		all = append(all, s)
	}
	body := func(name *ast.Ident, kind int, from token.Pos, block *syntax.Block) {
		s := p.symbol(name, kind, from, block.End())
		s.Detail, s.Children = strings.Join(strings.Fields(p.Text(name.End(), block.Open)), " "), p.named(block)
		all = append(all, s)
	}
	for _, tree := range p.Trees {
		body(tree.Name, classOutline, tree.Pos, tree.Body)
	}
	for _, sub := range p.Subtrees {
		body(sub.Name, functionOutline, sub.Pos, sub.Body)
	}
	slices.SortStableFunc(all, func(a, b documentSymbol) int { return a.Range.Start.Line - b.Range.Start.Line })
	return all
}

func (p parsed) named(block *syntax.Block) (all []documentSymbol) {
	for k := 0; block != nil && k < len(block.Children); k++ {
		n := block.Children[k]
		from, to := n.Range()
		inner, name := p.named(n.Block), ""
		if n.As != nil {
			name, _ = strconv.Unquote(n.As.Value) // the parser has checked it
		}
		switch {
		case strings.TrimSpace(name) != "":
			all = append(all, documentSymbol{name, n.Text, objectOutline, p.span(from, to), p.span(n.As.Pos(), n.As.End()), inner})
		case n.Var != nil && n.Var.Name != "_":
			all = append(all, documentSymbol{n.Var.Name, n.Text, variableOutline, p.span(from, to), p.span(n.Var.Pos(), n.Var.End()), inner})
		default:
			all = append(all, inner...)
		}
	}
	return all
}

// folds returns what is inside each pair of brackets, and each run of comments, that takes several lines.
func (p parsed) folds() []foldingRange {
	folds := []foldingRange{}
	line := func(pos token.Pos) int {
		number, _ := slices.BinarySearch(p.text.lines, int(pos-p.Pos())+1)
		return number - 1
	}
	var open []int
	for _, t := range p.Tokens {
		if last := len(open) - 1; closes(t.Text) && last >= 0 {
			// The line of the closing bracket stays in view.
			if fold := (foldingRange{StartLine: open[last], EndLine: line(t.Pos) - 1}); fold.EndLine > fold.StartLine {
				folds = append(folds, fold)
			}
			open = open[:last]
		} else if opens(t.Text) {
			open = append(open, line(t.Pos))
		}
	}
	var comments []foldingRange
	for _, t := range p.Comments {
		if k := p.TokenAt(t.Pos); k >= 0 && line(p.Tokens[k].Pos) == line(t.Pos) {
			continue
		}
		if last := len(comments) - 1; last >= 0 && comments[last].EndLine+1 == line(t.Pos) {
			comments[last].EndLine = line(t.End())
		} else {
			comments = append(comments, foldingRange{line(t.Pos), line(t.End()), "comment"})
		}
	}
	return append(folds, slices.DeleteFunc(comments, func(f foldingRange) bool { return f.EndLine == f.StartLine })...)
}

// format leaves alone a file with a syntax error, which the editor shows already. Line ends are the editor's to choose.
func (p parsed) format() []textEdit {
	formatted, err := format.Source(p.Name, []byte(p.text.content))
	if err != nil {
		return nil
	}
	return p.text.editsTo(p.text.content, string(formatted))
}

// editsTo returns the edits that change the start of the text, line by line, so that the cursor and marks stay in place.
func (t *text) editsTo(start, changed string) []textEdit {
	edits := []textEdit{}
	for _, e := range udiff.Lines(start, changed) {
		edits = append(edits, t.edit(t.span(e.Start, e.End), e.New))
	}
	return edits
}

// The colours, in the order of the legend in the capabilities.
const (
	noColour = iota - 1
	keywordColour
	nodeColour
	functionColour
	labelColour
	stringColour
	numberColour
	commentColour
)

// colours is for the editors that cannot read the TextMate grammar.
func (p parsed) colours() semanticTokens {
	tokens := semanticTokens{Data: []int{}}
	var last position
	paint := func(t syntax.Token, colour int) {
		offset := int(t.Pos - p.Pos())
		for line := range strings.Lines(t.Text) {
			at := p.text.position(offset)
			relative := position{at.Line - last.Line, at.Character}
			if relative.Line == 0 {
				relative.Character -= last.Character
			}
			if length := units(strings.TrimSuffix(line, "\n")); colour != noColour && length > 0 {
				tokens.Data, last = append(tokens.Data, relative.Line, relative.Character, length, colour, 0), at
			}
			offset += len(line)
		}
	}
	comments, depth := p.Comments, 0
	for k, t := range p.Tokens {
		for ; len(comments) > 0 && comments[0].Pos < t.Pos; comments = comments[1:] {
			paint(comments[0], commentColour)
		}
		switch t.Text {
		case "(":
			depth++
		case ")":
			depth = max(depth-1, 0)
		case "=>":
			depth = 0
		}
		if colour := p.colour(k, depth > 0); colour != noColour {
			paint(t, colour)
		}
	}
	for _, t := range comments {
		paint(t, commentColour)
	}
	return tokens
}

func (p parsed) colour(k int, inArguments bool) int {
	near := func(k int) string {
		if k < 0 || k >= len(p.Tokens) {
			return ""
		}
		return p.Tokens[k].Text
	}
	switch text := near(k); {
	case strings.ContainsAny(text[:1], "\"'`"):
		return stringColour
	case !isWord(text) && endsOperand(text) && !closes(text):
		return numberColour
	case text == "@" || text == "=>":
		return keywordColour
	case !isWord(text) || near(k+1) == ":=":
		return noColour
	case near(k+1) == ":":
		return labelColour
	case near(k-1) == "@" || near(k-3) == "@" && near(k-1) == "." || !inArguments && slices.Contains(declarationWords[:3], near(k-1)):
		return functionColour
	case near(k-1) == "." || inArguments && !isQuestion(text) && text != "Graceful":
		return noColour
	case dsl.KindNamed(text) != 0:
		return nodeColour
	case words[text].meaning != "":
		return keywordColour
	}
	return noColour
}
