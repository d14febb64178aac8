package syntax

import (
	"go/token"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// This file finds where the parts of text with mistakes end. Line breaks and
// indentation mean nothing in the language, but they show what the author meant.

// piece is the head of a child: all of it up to its comma, or up to the start of its block.
type piece struct {
	end      int
	opens    bool // its last token begins a block
	unclosed int  // the index of a bracket that its lines leave open, or -1
}

// cut returns the piece that begins at a token. It is never empty.
func (r *recovery) cut(from int) piece {
	var open []int
	inValue := false // after a ":=", where a brace is Go's
	for k := from; k < len(r.tokens); k++ {
		t := r.tokens[k]
		if len(open) > 0 && (t.Value == "=>" || t.Value == "}" && r.tokens[open[len(open)-1]].Value != "{") {
			if p, ok := r.cutAtLine(from, open[0], k); ok {
				return p
			}
			open = nil
		}
		switch {
		case len(open) > 0 && depthChange(t) < 0:
			for i, at := range slices.Backward(open) {
				if closers[r.tokens[at].Value] == t.Value {
					open = open[:i]
					break
				}
			}
		case len(open) == 0 && t.Value == "{" && !inValue:
			return piece{k + 1, true, -1}
		case depthChange(t) > 0:
			open = append(open, k)
		case len(open) > 0:
		case t.Value == "}":
			return piece{k, false, -1}
		case t.Value == "," || t.Value == ";":
			return piece{k + 1, false, -1}
		case t.Value == "=>" && r.lacksBrace(from, k):
			r.excess++
			return piece{k + 1, true, -1}
		case t.Value == "=>" || t.Value == ":=":
			inValue = t.Value == ":="
		}
	}
	if len(open) == 0 {
		return piece{len(r.tokens), false, -1}
	}
	if p, ok := r.cutAtLine(from, open[0], len(r.tokens)-1); ok {
		return p
	}
	return piece{len(r.tokens), false, open[len(open)-1]}
}

// cutAtLine ends a child whose bracket is never closed before the first line, up to a token, that is indented no more than it.
func (r *recovery) cutAtLine(from, bracket, last int) (p piece, ok bool) {
	for k := bracket + 1; k <= last; k++ {
		if r.startsLine(r.tokens, k) && r.indent(r.tokens[k]) <= r.indent(r.tokens[from]) {
			return piece{k, false, bracket}, true
		}
	}
	return p, false
}

// lacksBrace reports whether the "{" is missing after a node's arrow, and its "}" is there.
func (r *recovery) lacksBrace(from, arrow int) bool {
	return r.excess < 0 && arrow > from && arrow+1 < len(r.tokens) && r.tokens[arrow+1].Value != "{" &&
		!slices.Contains(guards, lastCall(r.tokens[from:arrow]))
}

// bodyStart returns the index of the first "{" outside parentheses, or -1.
func bodyStart(tokens []lexer.Token) int {
	depth := 0
	return slices.IndexFunc(tokens, func(t lexer.Token) bool {
		depth += depthChange(t)
		return t.Value == "{" && depth == 1
	})
}

// callLength returns how many tokens the first takes with its parentheses. An arrow ends those too.
func callLength(tokens []lexer.Token) int {
	depth := 0
	for k := 1; k < len(tokens); k++ {
		if tokens[k].Value == "=>" {
			return k
		}
		if depth += depthChange(tokens[k]); depth <= 0 {
			return k + 1
		}
	}
	return len(tokens)
}

func braceChange(t lexer.Token) int {
	if t.Value != "{" && t.Value != "}" {
		return 0
	}
	return depthChange(t)
}

func (p *parsing) startsLine(tokens []lexer.Token, k int) bool {
	return strings.Contains(p.Text(p.end(tokens[k-1]), p.pos(tokens[k])), "\n")
}

// indent returns the width of the white space that begins a token's line.
func (p *parsing) indent(t lexer.Token) int {
	const deepest = 8 * MaxNesting
	line := p.Source[p.file.Offset(p.file.LineStart(p.file.Line(p.pos(t)))):]
	line = line[:min(len(line), deepest)]
	blank := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(blank) + 3*strings.Count(blank, "\t")
}

// tokenAfter returns where the next token begins, or else the end of the file.
func (p *parsing) tokenAfter(t lexer.Token) token.Pos {
	if k := p.TokenAt(p.pos(t)) + 1; k < len(p.Tokens) {
		return p.Tokens[k].Pos
	}
	return p.file.Pos(len(p.Source))
}

// damagedBetween reports whether the lexer found a mistake at or between two offsets.
func (p *parsing) damagedBetween(from, to int) bool {
	k, _ := slices.BinarySearch(p.damage, from)
	return k < len(p.damage) && p.damage[k] <= to
}
