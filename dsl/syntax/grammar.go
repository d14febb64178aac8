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
	Keyword lexer.Token   `parser:"@'tree'"`
	Name    lexer.Token   `parser:"@Ident"`
	Types   *listRule     `parser:"@@"`
	Options []lexer.Token `parser:"@( ( 'restarts' | 'strict' | 'loadable' )* )"`
	Body    *blockRule    `parser:"@@"`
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
	Guard     lexer.Token `parser:"( @( 'when':Ident | 'score':Ident | 'weight':Ident )"`
	GuardArgs *listRule   `parser:"  @@ '=>' )?"`
	Let       *letRule    `parser:"( @@"`
	Var       lexer.Token `parser:"| ( @Variable ':=' )?"`
	At        lexer.Token `parser:"  ( @'@'"`
	Included  lexer.Token `parser:"    @Ident"`
	Member    lexer.Token `parser:"    ( '.' @Ident )?"`
	Spread    lexer.Token `parser:"    @'...'?"`
	Name      lexer.Token `parser:"  | @Ident )"`
	Args      *listRule   `parser:"  @@? )"`
	As        lexer.Token `parser:"( 'as':Ident @String )?"`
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
func (g *goRule) Parse(lex *lexer.PeekingLexer) error { return g.parse(lex, false) }

// parse can also stop at the "as" that names a node.
func (g *goRule) parse(lex *lexer.PeekingLexer, untilAs bool) error {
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
		case change < 0, len(open) == 0 && (t.Value == "," || t.Value == ";" || untilAs && namesNode(*lex)):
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

// namesNode looks ahead, in a copy of the lexer, for: as "name"
func namesNode(lex lexer.PeekingLexer) bool {
	return lex.Next().Value == "as" && lex.Next().Type == stringToken
}

// letRule is: name := expression. It leaves "name := node" to childRule.
type letRule struct {
	name  lexer.Token
	value goRule
}

// Parse implements participle.Parseable.
func (l *letRule) Parse(lex *lexer.PeekingLexer) error {
	if lex.Peek().Type != variableToken {
		return participle.NextMatch
	}
	ahead := *lex
	l.name = *ahead.Next()
	ahead.Next()
	err := l.value.parse(&ahead, true)
	if errors.Is(err, participle.NextMatch) || err == nil && isNode(l.value.tokens, ahead) {
		return participle.NextMatch
	}
	*lex = ahead
	return err
}

// isNode reports whether what follows a ":=" is a subtree, a task or a node with a block.
func isNode(tokens []lexer.Token, after lexer.PeekingLexer) bool {
	if namesNode(after) {
		after.Next()
		after.Next()
	}
	last := len(tokens) - 1
	called := last > 1 && tokens[1].Value == "(" && unclosed(tokens[:last]) == 1
	return tokens[0].Value == "@" || called && tokens[0].Value == "task" || (called || last == 0) && after.Peek().Value == "=>"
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
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Ident": identToken, "Variable": variableToken, "String": stringToken, "Other": otherToken}
}

func (*replay) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }
