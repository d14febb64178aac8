package syntax

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/btgen/btgen/dsl/diag"
)

// The counts here go by tokens alone. A file has room for two million nodes or arguments,
// and it would take many seconds to parse them only to refuse them.

// maxArguments is a limit on nesting too, since each argument of a when is a level of its formula.
const maxArguments = MaxNesting

func countNodes(tokens []lexer.Token) (nodes int) {
	blocks, inArguments, inValue := 0, 0, false
	for k, t := range tokens {
		switch {
		case inArguments > 0, t.Value == "(", inValue && depthChange(t) > 0:
			inArguments += depthChange(t)
		case t.Type == variableToken:
			nodes, inValue = nodes+1, true
		case t.Type != identToken:
			blocks += depthChange(t)
			inValue = inValue && t.Value != "," && t.Value != "}" && t.Value != "=>"
		case blocks > 0 && !inValue && !slices.Contains(guards, t.Value) && t.Value != "as" && tokens[k-1].Value != ".":
			nodes++
		}
	}
	return nodes
}

// fileFits reports whether a package could hold the file.
func (p *parsing) fileFits(tokens []lexer.Token) bool {
	if countNodes(tokens) <= MaxPackageNodes {
		return true
	}
	p.problems.Add(diag.Errorf(p.Pos(), "the file has more than %d nodes", MaxPackageNodes))
	return false
}

// declarationFits reports whether a tree could hold the declaration.
func (p *parsing) declarationFits(tokens []lexer.Token) bool {
	name := declaredName(tokens)
	if name == nil || tokens[0].Value == "kinds" || countNodes(tokens) <= MaxNodes {
		return p.listsFit(tokens)
	}
	p.problems.Add(diag.Errorf(p.pos(*name), "%s %s has more than %d nodes", tokens[0].Value, name.Value, MaxNodes))
	return false
}

// listsFit looks at the language's own lists in parentheses. Those inside an argument are Go's.
func (p *parsing) listsFit(tokens []lexer.Token) bool {
	var owner lexer.Token
	depth, items := 0, 0
	for k := 1; k < len(tokens); k++ {
		t, before := tokens[k], tokens[k-1]
		if depth == 0 {
			if t.Value == "(" {
				owner, depth, items = before, 1, 1
			}
			continue
		}
		if depth == 1 && before.Value == "," && t.Value != ")" {
			items++
		}
		if items > maxArguments {
			p.problems.Add(diag.Errorf(p.pos(owner), "%.40s has more than %d arguments", owner.Value, maxArguments))
			return false
		}
		depth += depthChange(t)
	}
	return true
}
