package syntax

import (
	"bytes"
	"go/token"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/btgen/btgen/dsl/diag"
)

// parsing is the work on one file.
type parsing struct {
	*File
	problems *diag.List

	// flat is Source as go/parser can read it: without comments and line breaks,
	// and with stand-ins of the same length for the language's additions to Go.
	flat      []byte
	durations map[token.Pos]string
	labels    map[token.Pos]bool // the colons of labels in calls
	damage    []int              // the offsets of mistakes that the lexer found, in order
}

// Parse parses a file, adds it to sources and adds its mistakes to problems.
// It returns the declarations whose headers it could parse. See [Node.Bad] and [Arg.Value] for mistakes in their bodies.
func Parse(sources *diag.Sources, name string, data []byte, problems *diag.List) *File {
	p := begin(sources, name, data, problems)
	tokens := p.lex()
	if !p.fileFits(tokens) {
		return p.File
	}
	for len(tokens) > 0 {
		n := p.declarationLength(tokens)
		p.declaration(tokens[:n])
		tokens = tokens[n:]
	}
	return p.File
}

// begin registers a file. One that is not text is reported, and is then empty.
func begin(sources *diag.Sources, name string, data []byte, problems *diag.List) *parsing {
	text, refusal := decode(data)
	p := &parsing{
		File: &File{Name: name, Source: text, file: sources.Add(name, text)}, problems: problems,
		flat: []byte(text), durations: map[token.Pos]string{}, labels: map[token.Pos]bool{},
	}
	p.ends, p.badExprs = map[token.Pos]token.Pos{}, map[token.Pos]bool{}
	sources.SetExtent(p.file, p.extent)
	if refusal.Message != "" {
		refusal.Pos = p.Pos()
		problems.Add(refusal)
	}
	return p
}

// decode returns the text of a file, or why it has none.
func decode(data []byte) (string, diag.Diagnostic) {
	const asUTF8 = "save it as UTF-8"
	switch head := data[:min(len(data), 4)]; {
	case len(data) > MaxSize:
		return "", diag.Errorf(0, "the file is over %d MiB", MaxSize>>20).WithFix("split it into several files")
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}), bytes.HasPrefix(head, []byte{0xfe, 0xff}),
		len(head) == 4 && bytes.Count(head, []byte{0}) == 2 && (head[0]|head[2] == 0 || head[1]|head[3] == 0):
		return "", diag.Errorf(0, "the file is in UTF-16").WithFix(asUTF8)
	case bytes.IndexByte(data, 0) >= 0:
		return "", diag.Errorf(0, "the file holds binary data, not text")
	case !utf8.Valid(data):
		valid := data
		for r, size := utf8.DecodeRune(data); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRune(data) {
			data = data[size:]
		}
		line := 1 + bytes.Count(valid[:len(valid)-len(data)], []byte("\n"))
		return "", diag.Errorf(0, "the file is not UTF-8 text: see line %d", line).WithFix(asUTF8)
	}
	return lineEnds.Replace(strings.TrimPrefix(string(data), "\ufeff")), diag.Diagnostic{}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (p *parsing) pos(t lexer.Token) token.Pos { return p.file.Pos(t.Pos.Offset) }
func (p *parsing) end(t lexer.Token) token.Pos { return p.file.Pos(t.Pos.Offset + len(t.Value)) }

// declarationLength finds where the first declaration ends, however wrong it is inside.
// participle stops at its first error, so each declaration is parsed by itself.
func (p *parsing) declarationLength(tokens []lexer.Token) int {
	depth := 0
	for k, t := range tokens {
		if k > 0 && (t.Value == "import" || declaredName(tokens[k:]) != nil) {
			return k
		}
		if depth += braceChange(t); depth != 0 || t.Value != "}" || k+1 == len(tokens) || tokens[k+1].Type != identToken {
			continue
		}
		if !p.startsLine(tokens, k+1) || p.indent(tokens[k+1]) <= p.indent(tokens[0]) { // or else a brace is out of place
			return k + 1
		}
	}
	return len(tokens)
}

// declaredName returns the name of the declaration that tokens begin with, if they do.
func declaredName(tokens []lexer.Token) *lexer.Token {
	if len(tokens) > 2 && slices.Contains(keywords, tokens[0].Value) && token.IsIdentifier(tokens[1].Value) && tokens[2].Value == "(" {
		return &tokens[1]
	}
	return nil
}

var keywords = []string{"tree", "subtree", "kinds"}

func (p *parsing) declaration(tokens []lexer.Token) {
	if p.declarationFits(tokens) && p.parseOrRecover(tokens) {
		return
	}
	if len(tokens) > 1 && slices.Contains(keywords, tokens[0].Value) && tokens[1].Type == identToken {
		p.Broken = append(p.Broken, p.ident(tokens[1]))
	}
}

// parseOrRecover reports whether it could add the declaration to the file.
func (p *parsing) parseOrRecover(tokens []lexer.Token) bool {
	if p.damagedBetween(tokens[0].Pos.Offset, tokens[len(tokens)-1].Pos.Offset) {
		return p.recoverDeclaration(tokens)
	}
	parsed, err := parseDeclaration(tokens)
	if err == nil {
		return p.build(parsed)
	}
	before := p.problems.Errors()
	added := p.recoverDeclaration(tokens)
	if p.problems.Errors() == before && !p.damagedBetween(tokens[0].Pos.Offset, p.file.Offset(p.tokenAfter(tokens[len(tokens)-1]))-1) {
		p.problems.Add(p.explain(err, tokens))
	}
	return added
}
