package syntax

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/btgen/btgen/dsl/diag"
)

// The stand-ins are tokens that cannot join with the one before or after.
const labelStandIn = "%"

func durationStandIn(written string) string { return `"` + strings.Repeat(" ", len(written)-2) + `"` }

// expr parses a Go expression or type. It returns nil after reporting a mistake.
func (b *building) expr(tokens []lexer.Token) ast.Expr {
	b.ends[b.pos(tokens[0])] = b.end(tokens[len(tokens)-1])
	return b.parseGo("", tokens[0], tokens[len(tokens)-1])
}

// parseGo parses the text from first to last with a prefix, at the positions that it has in the file.
func (b *building) parseGo(prefix string, first, last lexer.Token) ast.Expr {
	start := b.pos(first) - token.Pos(len(prefix))
	files := token.NewFileSet()
	files.AddFile("", 1, int(start)-2) // a keyword comes before any Go, and this pads the set up to it
	text := prefix + string(b.flat[first.Pos.Offset:last.Pos.Offset+len(last.Value)])
	x, err := parser.ParseExprFrom(files, "", text, parser.SkipObjectResolution)
	if list := (scanner.ErrorList{}); errors.As(err, &list) {
		b.fail(b.explainGo(list[0], start, text))
		return nil
	}
	if !b.restore(&x) {
		return nil
	}
	return x
}

func (b *building) explainGo(err *scanner.Error, start token.Pos, text string) diag.Diagnostic {
	at := start + token.Pos(err.Pos.Offset)
	switch {
	case strings.Contains(err.Msg, "nesting depth"):
		return tooDeep(start)
	case strings.HasPrefix(text[err.Pos.Offset:], ";"):
		return semicolon(at)
	case strings.HasSuffix(err.Msg, "found 'range'"):
		return diag.Errorf(at, "a tree has no range").WithFix("leave it out: ForEach(x := list) gives x each element").WithEdit(at, at+token.Pos(len("range")), "")
	case strings.HasPrefix(text[err.Pos.Offset:], ":="):
		return diag.Errorf(at, `":=" cannot stand inside an expression`).
			WithFix("write one name before it and a whole expression after it, and a comma between children")
	case strings.HasPrefix(err.Msg, "expected 'EOF'"):
		d := diag.Errorf(at, "missing comma or operator before this")
		if found := wordOperator.FindStringSubmatchIndex(text); found != nil {
			from, to := found[4], found[5]
			d = d.WithFix("the operators are Go's: &&, || and !").
				WithEdit(start+token.Pos(from), start+token.Pos(to), map[string]string{"and": "&&", "or": "||", "not": "!"}[text[from:to]])
		}
		return d
	case strings.HasPrefix(err.Msg, "expected '=='"):
		return diag.Errorf(at, `"=" cannot stand in an argument`).WithFix("write == to compare, or a colon after a label, as in halt: hook").
			WithEdit(at, at+1, "==").WithEdit(at, at+1, ":")
	case b.labels[at]:
		return misplacedLabel(at)
	case b.durations[at] != "":
		return diag.Errorf(at, "%s", strings.ReplaceAll(err.Msg, durationStandIn(b.durations[at]), b.durations[at]))
	}
	return diag.Errorf(at, "%s", strings.ReplaceAll(err.Msg, "'EOF'", "the end of the argument"))
}

var wordOperator = regexp.MustCompile(`(^|\s)(and|or|not)\s`)

func misplacedLabel(colon token.Pos) diag.Diagnostic {
	return diag.Errorf(colon, "a label is one name before a whole argument").WithFix("write cooldown(length, shared: Key)")
}

// restore puts duration literals and labels back in place of their stand-ins,
// and reports whether the expression is one that the language allows.
func (b *building) restore(root *ast.Expr) bool {
	ok := true
	reject := func(d diag.Diagnostic) { b.fail(d); ok = false }
	b.restoreArgument(root)
	ast.PreorderStack(*root, nil, func(n ast.Node, stack []ast.Node) bool {
		if ok && len(stack) > MaxNesting {
			reject(tooDeep((*root).Pos()))
		}
		switch n := n.(type) {
		case *ast.FuncLit:
			reject(diag.Errorf(n.Pos(), "a tree cannot hold a function literal").WithFix("declare the function in Go, and name it here"))
		case *ast.CallExpr:
			for k := range n.Args {
				b.restoreArgument(&n.Args[k])
			}
		case *ast.CompositeLit:
			for k := range n.Elts {
				b.restoreArgument(&n.Elts[k])
			}
		case *ast.KeyValueExpr:
			b.restoreArgument(&n.Value)
		case *ast.BinaryExpr:
			if b.labels[n.OpPos] {
				reject(misplacedLabel(n.OpPos))
			} else if n.Op.Precedence() == token.EQL.Precedence() {
				b.restoreDuration(&n.X)
				b.restoreDuration(&n.Y)
			}
		case *ast.BasicLit:
			if written := b.durations[n.Pos()]; written != "" && n.Kind != DurationLiteral {
				reject(diag.Errorf(n.Pos(), "%s must be a whole argument, or a whole side of a comparison", written).WithFix("in arithmetic write Go, such as 2 * time.Second"))
			}
		}
		return ok
	})
	return ok
}

func (b *building) restoreArgument(x *ast.Expr) {
	if n, ok := (*x).(*ast.BinaryExpr); ok && b.labels[n.OpPos] {
		if _, isName := n.X.(*ast.Ident); isName {
			*x = &ast.KeyValueExpr{Key: n.X, Colon: n.OpPos, Value: n.Y}
		}
	}
	b.restoreDuration(x)
}

func (b *building) restoreDuration(x *ast.Expr) {
	value, sign := *x, ""
	if n, ok := value.(*ast.UnaryExpr); ok && n.Op == token.SUB {
		value, sign = n.X, "-"
	}
	if literal, ok := value.(*ast.BasicLit); ok && literal.Kind != DurationLiteral && b.durations[literal.Pos()] != "" {
		*x = &ast.BasicLit{ValuePos: (*x).Pos(), ValueEnd: literal.End(), Kind: DurationLiteral, Value: sign + b.durations[literal.Pos()]}
	}
}
