package syntax

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/btgen/btgen/dsl/diag"
)

// countNodes goes by tokens alone. A file has room for two million nodes,
// and it would take many seconds to parse them only to refuse them.
func countNodes(tokens []lexer.Token) (nodes int) {
	blocks, inArguments := 0, 0
	for _, t := range tokens {
		switch {
		case inArguments > 0, t.Value == "(":
			inArguments += depthChange(t)
		case t.Type != identToken:
			blocks += depthChange(t)
		case blocks > 0 && t.Value != "when" && t.Value != "score" && t.Value != "as":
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
		return true
	}
	p.problems.Add(diag.Errorf(p.pos(*name), "%s %s has more than %d nodes", tokens[0].Value, name.Value, MaxNodes))
	return false
}
