package syntax

import (
	"go/build/constraint"
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/btgen/btgen/dsl/diag"
)

const (
	identToken    lexer.TokenType = iota + 1 // Go's keywords too
	variableToken                            // a name before ":="
	stringToken
	otherToken
)

// maxBrackets leaves room for an expression at its limit inside nodes at theirs.
// participle has no limit of its own, and a stack overflow cannot be recovered from.
const maxBrackets = 2*MaxNesting + 2

// maxErrors is where a flood of mistakes ends the work on a file.
const maxErrors = 100 * diag.Max

// lexing turns go/scanner's tokens into the language's.
type lexing struct {
	*parsing
	tokens []lexer.Token
	calls  []string // for each open bracket, the token before it
}

// lex returns the file's tokens, or none if it is past a limit or has a flood of mistakes.
func (p *parsing) lex() []lexer.Token {
	room := min(len(p.Source)/3, MaxTokens) // enough for text as people write it
	l := &lexing{parsing: p, tokens: make([]lexer.Token, 0, room)}
	p.Tokens = make([]Token, 0, room)
	s := newGoScanner(p.Source)
	for p.problems.Errors() <= maxErrors {
		at, tok, text := s.next()
		switch {
		case tok == token.EOF:
			l.blank(len(p.Source))
			return l.tokens
		case tok == token.SEMICOLON && text != ";":
		case tok == token.COMMENT:
			l.comment(at, text)
		case tok == token.ILLEGAL && p.Source[at] != '@':
			s.resume(l.illegal(at))
		default:
			if end := l.token(at, tok, text, s.complaint); end != at+len(text) {
				s.resume(end)
			}
		}
		if len(l.calls) > maxBrackets {
			p.problems.Add(tooDeep(p.file.Pos(at)))
			break
		}
		if len(l.tokens) > MaxTokens {
			l.report(at, diag.Errorf(0, "the file has over %d tokens", MaxTokens).WithFix("split it into several files"))
			break
		}
	}
	return nil
}

func tooDeep(pos token.Pos) diag.Diagnostic {
	return diag.Errorf(pos, "nesting is over %d deep", MaxNesting)
}

// blank clears flat from the last token up to an offset.
func (l *lexing) blank(to int) {
	from := 0
	if n := len(l.tokens); n > 0 {
		from = l.tokens[n-1].Pos.Offset + len(l.tokens[n-1].Value)
	}
	for k := from; k < to; k++ {
		l.flat[k] = ' '
	}
}

func (l *lexing) comment(at int, text string) {
	l.Comments = append(l.Comments, Token{l.file.Pos(at), text})
	switch {
	case strings.HasPrefix(text, "/*") && (len(text) < len("/**/") || !strings.HasSuffix(text, "*/")):
		l.spoil(at, diag.Errorf(0, "this comment is never closed"))
	case !constraint.IsGoBuild(text):
	case len(l.tokens) > 0 || l.Constraint != "":
		l.report(at, diag.Errorf(0, "a file has one //go:build line, before its declarations"))
	default:
		if parsed, err := constraint.Parse(text); err != nil {
			l.report(at, diag.Errorf(0, "bad //go:build line: %v", err))
		} else {
			l.Constraint = "//go:build " + parsed.String()
		}
	}
}

func (l *lexing) report(at int, d diag.Diagnostic) {
	d.Pos = l.file.Pos(at)
	l.problems.Add(d)
}

// replacing returns d with an edit that puts text in place of some bytes.
func (l *lexing) replacing(d diag.Diagnostic, at, size int, text string) diag.Diagnostic {
	return d.WithEdit(l.file.Pos(at), l.file.Pos(at+size), text)
}

// spoil reports a mistake that leaves its node, or else its declaration, not worth parsing.
func (l *lexing) spoil(at int, d diag.Diagnostic) {
	l.report(at, d)
	l.damage = append(l.damage, at)
}

var durationLiteral = regexp.MustCompile(`^(?:(?:\d+\.?\d*|\.\d+)(?:ns|us|µs|μs|ms|s|m|h))+`)

// token adds the token that begins with one of Go's, and returns where it ends.
func (l *lexing) token(at int, tok token.Token, text, complaint string) (end int) {
	rest, kind := l.Source[at:], otherToken
	switch {
	case strings.HasPrefix(rest, "=>"):
		text = "=>"
	case strings.HasPrefix(rest, "->"):
		text = "->"
		l.spoil(at, l.replacing(diag.Errorf(0, `"->" is not the arrow`).WithFix("write =>"), at, len(text), "=>"))
	case text == "@":
	case tok == token.INT || tok == token.FLOAT:
		text = l.number(at, text, complaint)
	case complaint == "illegal rune literal":
		d := diag.Errorf(0, "single quotes hold one character").WithFix(`write text in double quotes: "text"`)
		l.spoil(at, l.replacing(d, at, len(text), strconv.Quote(strings.Trim(text, "'"))))
	case complaint != "":
		l.spoil(at, diag.Errorf(0, "%s", complaint))
	case tok == token.IDENT || tok.IsKeyword():
		kind = identToken
	case tok == token.STRING:
		kind = stringToken
	case tok == token.DEFINE && len(l.tokens) > 0 && l.tokens[len(l.tokens)-1].Type == identToken:
		l.tokens[len(l.tokens)-1].Type = variableToken
	case tok == token.COLON && len(l.calls) > 0 && l.calls[len(l.calls)-1] == "cooldown(":
		l.flat[at], l.labels[l.file.Pos(at)] = labelStandIn[0], true
	}
	t := lexer.Token{Type: kind, Value: text, Pos: lexer.Position{Offset: at}}
	switch change := depthChange(t); {
	case change > 0 && len(l.tokens) > 0:
		l.calls = append(l.calls, l.tokens[len(l.tokens)-1].Value+text)
	case change > 0:
		l.calls = append(l.calls, text)
	case change < 0 && len(l.calls) > 0:
		l.calls = l.calls[:len(l.calls)-1]
	}
	l.blank(at)
	l.tokens, l.Tokens = append(l.tokens, t), append(l.Tokens, Token{l.file.Pos(at), text})
	return at + len(text)
}

// number returns the whole of a number or a duration literal.
func (l *lexing) number(at int, text, complaint string) string {
	rest := l.Source[at:]
	duration := durationLiteral.FindString(rest)
	whole := max(len(text), len(duration))
	whole = len(rest) - len(strings.TrimLeftFunc(rest[whole:], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }))
	switch _, err := time.ParseDuration(duration); {
	case whole == len(duration) && err == nil:
		l.durations[l.file.Pos(at)] = duration
		copy(l.flat[at:], durationStandIn(duration))
	case whole == len(duration):
		l.spoil(at, diag.Errorf(0, "this duration is too large"))
	case whole > len(text):
		l.spoil(at, diag.Errorf(0, "%.40q is neither a number nor a duration", rest[:whole]).WithFix("the units are h, m, s, ms, us and ns, as in 1m30s"))
	case complaint != "":
		l.spoil(at, diag.Errorf(0, "%s", complaint))
	}
	return rest[:whole]
}

// illegal reports a character that begins no token, and returns where the mistake ends.
func (l *lexing) illegal(at int) (end int) {
	rest := l.Source[at:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case r == '#':
		l.report(at, l.replacing(diag.Errorf(0, `"#" does not begin a comment`).WithFix("write //"), at, size, "//"))
		line, _, _ := strings.Cut(rest, "\n")
		return at + len(line)
	case strings.ContainsRune(curlyQuotes, r):
		d := diag.Errorf(0, "%q is a curly quote", r).WithFix(`write a straight one: "`)
		if n := strings.IndexAny(rest[size:], curlyQuotes+"\n"); n >= 0 && rest[size+n] != '\n' {
			l.spoil(at, l.replacing(d, at, size+n+size, `"`+rest[size:size+n]+`"`))
			return at + size + n + size
		}
		l.spoil(at, l.replacing(d, at, size, `"`))
	case r == '\u00a0':
		l.report(at, l.replacing(diag.Errorf(0, "this is a no-break space, %U", r).WithFix("write a plain space"), at, size, " "))
	case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
		l.report(at, l.replacing(diag.Errorf(0, "this is an invisible character, %U", r).WithFix("write a plain space, or nothing"), at, size, " "))
	default:
		l.spoil(at, diag.Errorf(0, "unexpected character %#U", r))
	}
	return at + size
}

const curlyQuotes = "“”‘’„" // all of one length

func depthChange(t lexer.Token) int {
	switch t.Value {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}
