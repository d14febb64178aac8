package syntax

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar is LL(1): with more lookahead, participle's time doubles at each level of nesting.
// It lets commas between children be missing, so that each can be reported and parsing go on.

type declarationRule struct {
	Imports []*importRule `parser:"  'import' ( '(' ( @@ ';'? )* ')' | @@ )"`
	Kinds   *kindsRule    `parser:"| @@"`
	Tree    *treeRule     `parser:"| @@"`
	Subtree *subtreeRule  `parser:"| @@"`
}

type importRule struct {
	Name lexer.Token `parser:"@( Ident | '.' )?"`
	Path lexer.Token `parser:"@String"`
}

type kindsRule struct {
	Keyword lexer.Token `parser:"@'kinds'"`
	Name    lexer.Token `parser:"@Ident"`
	Leaf    *goRule     `parser:"'(' @@ ','? ')'"`
	Names   []*kindRule `parser:"'{' @@+ '}'"`
}

type kindRule struct {
	Name  lexer.Token `parser:"@Ident"`
	Comma bool        `parser:"@','?"`
}

type treeRule struct {
	Keyword  lexer.Token `parser:"@'tree'"`
	Name     lexer.Token `parser:"@Ident"`
	Types    *listRule   `parser:"@@"`
	Restarts bool        `parser:"@'restarts'?"`
	Body     *blockRule  `parser:"@@"`
}

type subtreeRule struct {
	Keyword lexer.Token `parser:"@'subtree'"`
	Name    lexer.Token `parser:"@Ident"`
	Params  *listRule   `parser:"@@"`
	Body    *blockRule  `parser:"@@"`
}

type blockRule struct {
	Open     lexer.Token  `parser:"@'{'"`
	Children []*childRule `parser:"@@*"`
	Close    lexer.Token  `parser:"@'}'"`
}

type childRule struct {
	Guard     lexer.Token `parser:"( @( 'when' | 'score' )"`
	GuardArgs *listRule   `parser:"  @@ '=>' )?"`
	At        lexer.Token `parser:"@'@'?"`
	Name      lexer.Token `parser:"@Ident"`
	Args      *listRule   `parser:"@@?"`
	As        lexer.Token `parser:"( 'as' @String )?"`
	Block     *blockRule  `parser:"( '=>' @@ )?"`
	Comma     bool        `parser:"@','?"`
}

type listRule struct {
	Open  lexer.Token `parser:"@'('"`
	Items []*goRule   `parser:"( @@ ','? )*"`
	Close lexer.Token `parser:"@')'"`
}

// goRule is a stretch of Go, up to a comma or a closing bracket that is not its own.
type goRule struct{ tokens []lexer.Token }

// Parse implements participle.Parseable.
func (g *goRule) Parse(lex *lexer.PeekingLexer) error {
	var open []string
	first := lex.RawCursor()
	for t := *lex.Peek(); !t.EOF() && t.Value != "=>"; t = *lex.Peek() {
		switch change := depthChange(t); {
		case change > 0:
			open = append(open, closers[t.Value])
		case change < 0 && len(open) > 0 && t.Value == open[len(open)-1]:
			open = open[:len(open)-1]
		case change < 0 && len(open) > 0:
			return participle.Errorf(t.Pos, "mismatched bracket")
		case change < 0, len(open) == 0 && (t.Value == "," || t.Value == ";"):
			return g.matched()
		}
		lex.Next()
		g.tokens = lex.Range(first, lex.RawCursor())
	}
	return g.matched()
}

func (g *goRule) matched() error {
	if len(g.tokens) == 0 {
		return participle.NextMatch
	}
	return nil
}

var grammar = sync.OnceValue(func() *participle.Parser[declarationRule] {
	return participle.MustBuild[declarationRule](participle.Lexer(&replay{}), participle.UseLookahead(0))
})

func parseDeclaration(tokens []lexer.Token) (*declarationRule, error) {
	last := tokens[len(tokens)-1]
	peeking, err := lexer.Upgrade(&replay{tokens, lexer.Position{Offset: last.Pos.Offset + len(last.Value)}})
	if err != nil {
		return nil, err
	}
	return grammar().ParseFromLexer(peeking)
}

// replay hands participle tokens that have been lexed already.
type replay struct {
	tokens []lexer.Token
	end    lexer.Position
}

func (r *replay) Next() (lexer.Token, error) {
	if len(r.tokens) == 0 {
		return lexer.EOFToken(r.end), nil
	}
	t := r.tokens[0]
	r.tokens = r.tokens[1:]
	return t, nil
}

func (*replay) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Ident": identToken, "String": stringToken, "Other": otherToken}
}

func (*replay) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }
