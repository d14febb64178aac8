package syntax

import (
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strconv"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/btgen/btgen/dsl/diag"
)

var headerWords = []string{"restarts", "strict", "loadable"}

// explain words participle's error in the language's own terms.
func (p *parsing) explain(err error, tokens []lexer.Token) diag.Diagnostic {
	var failure participle.Error
	if !errors.As(err, &failure) {
		return diag.Errorf(p.pos(tokens[0]), "%v", err)
	}
	k := slices.IndexFunc(tokens, func(t lexer.Token) bool { return t.Pos.Offset >= failure.Position().Offset })
	if k == 0 || k == 1 && !slices.Contains(keywords, tokens[0].Value) && tokens[0].Value != "import" {
		first := tokens[0]
		if first.Value == "package" {
			return diag.Errorf(p.pos(first), "a .bt file has no package clause").WithFix("remove it: the file belongs to the Go package in its directory").
				WithEdit(p.pos(first), p.end(tokens[min(1, len(tokens)-1)]), "")
		}
		if !slices.Contains(keywords, first.Value) && first.Value != "import" {
			return diag.Errorf(p.pos(first), "expected import, kinds, tree or subtree, found %s%s", quote(first), diag.Suggest(first.Value, keywords))
		}
		k = 1
	}
	if k < 0 || k == len(tokens) {
		if open := unclosed(tokens); open >= 0 {
			return diag.Errorf(p.pos(tokens[open]), "this %s is never closed", quote(tokens[open]))
		}
		return diag.Errorf(p.end(tokens[len(tokens)-1]), "the %s ends too soon", tokens[0].Value).WithFix("write %s", forms[tokens[0].Value])
	}
	found, before := tokens[k], tokens[k-1]
	d := diag.Errorf(p.pos(found), "unexpected %s after %s", quote(found), quote(before))
	switch open := unclosed(tokens[:k]); {
	case found.Value == ";":
		return semicolon(d.Pos)
	case depthChange(found) < 0 && open >= 0 && closers[tokens[open].Value] != found.Value:
		d.Message = fmt.Sprintf("expected %q before %s", closers[tokens[open].Value], quote(found))
		d.Notes = []diag.Note{{Pos: p.pos(tokens[open]), Message: "to close this " + quote(tokens[open])}}
		return d.WithEdit(p.end(before), p.end(before), closers[tokens[open].Value])
	case depthChange(found) < 0 && open < 0:
		return diag.Errorf(d.Pos, "this %s closes nothing", quote(found))
	case open < 0 && tokens[0].Value == "tree" && diag.Nearest(found.Value, headerWords) != "":
		d.Message += diag.Suggest(found.Value, headerWords)
		return d.WithEdit(d.Pos, p.end(found), diag.Nearest(found.Value, headerWords))
	case open < 0 || tokens[0].Value == "kinds" || !slices.ContainsFunc(tokens[:k], func(t lexer.Token) bool { return t.Value == "{" }):
		return d.WithFix("write %s", forms[tokens[0].Value])
	}
	switch d.Fix = fixInBlock(tokens[:k], found); {
	case d.Fix == arrowBeforeBlock || d.Fix == arrowBeforeNode:
		return d.WithEdit(d.Pos, d.Pos, "=> ")
	case d.Fix == arrowBeforeChildren:
		return d.WithEdit(p.end(before), p.end(found), " =>")
	case before.Value == "=>" && slices.Contains(elseWords, tokens[k-2].Value):
		return d.WithEdit(p.pos(tokens[k-2]), d.Pos, "")
	case d.Fix == quotedName && found.Type == identToken:
		return d.WithEdit(d.Pos, p.end(found), strconv.Quote(found.Value))
	case found.Value == "=" && token.IsIdentifier(before.Value):
		return d.WithEdit(d.Pos, p.end(found), ":=").WithEdit(d.Pos, p.end(found), "=>")
	}
	return d
}

// The fixes that have an edit.
const (
	arrowBeforeNode     = "write => and then the node"
	arrowBeforeBlock    = "write => before the block"
	arrowBeforeChildren = "write => before a node's children"
	quotedName          = `write the name in quotes: as "name"`
)

// fixInBlock returns what to write in place of a token that cannot follow the others among nodes, or "".
func fixInBlock(tokens []lexer.Token, found lexer.Token) string {
	before := tokens[len(tokens)-1].Value
	if before == "=>" {
		tokens = tokens[:len(tokens)-1]
	}
	head := lastCall(tokens)
	isGuard := slices.Contains(guards, head)
	switch {
	case slices.Contains(guards, before):
		return "write " + before + "(...) => node"
	case before == ":=":
		return "write name := expression, or name := task(Struct{})"
	case found.Value == ":=":
		return "one name goes before :=, and a second result decides whether the node fails"
	case found.Value == "=" && token.IsIdentifier(before):
		return "write name := value to declare a variable, which never changes, or => before a node's children"
	case found.Value == "." && len(tokens) > 1 && tokens[len(tokens)-2].Value != "@":
		return "write @ before a subtree, as in @ pkg.Name(), and task(...), act(...) or cond(...) around Go"
	case isGuard && found.Value == "{":
		return "a " + head + " guards one node: write " + head + "(...) => Sequence => { ... }"
	case isGuard && before == ")" && (found.Value == "," || found.Value == "}"):
		return "write => and a node after a when or a score; a condition by itself is cond(...)"
	case isGuard && before == ")":
		return arrowBeforeNode
	case isGuard && found.Type == identToken:
		return "a node has one guard: write when(a && b), or put a Select in between"
	case before == "=>" && slices.Contains(elseWords, head):
		return "leave out " + head + " =>: the last branch needs no when"
	case before == "=>":
		return "a node's children go in braces: Node => { child }"
	case found.Value == "{":
		return arrowBeforeBlock
	case before == "as" && found.Type != stringToken:
		return quotedName
	case before == "as":
		return `the name goes before the block: Node as "name" => { child }`
	case found.Value == ":" || found.Value == "=":
		return arrowBeforeChildren
	case found.Value == "!":
		return "write cond(!condition), or Invert => { node }"
	}
	return ""
}

// lastCall returns the last of tokens or, if they end in parentheses, the one before those.
func lastCall(tokens []lexer.Token) string {
	last := len(tokens) - 1
	if tokens[last].Value == ")" {
		last = unclosed(tokens[:last]) - 1
	}
	return tokens[max(last, 0)].Value
}

var elseWords = []string{"else", "default", "otherwise", "_"}

var guards = []string{"when", "score", "weight"}

var forms = map[string]string{
	"import":  `import "path"`,
	"kinds":   "kinds Name(leaf) { a, b }",
	"tree":    "tree Name(World, Agent) { ... } or tree Name(Agent) { ... }",
	"subtree": "subtree name(parameters) { ... }",
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func semicolon(pos token.Pos) diag.Diagnostic {
	return diag.Errorf(pos, "a semicolon separates nothing here").WithFix("write a comma between children and between arguments").WithEdit(pos, pos+1, ",")
}

// unclosed returns the index of the innermost bracket that is open at the end of tokens, or -1.
func unclosed(tokens []lexer.Token) int {
	depth := 0
	for k := len(tokens) - 1; k >= 0; k-- {
		if depth += depthChange(tokens[k]); depth > 0 {
			return k
		}
	}
	return -1
}

func quote(t lexer.Token) string { return fmt.Sprintf("%.40q", t.Value) }
