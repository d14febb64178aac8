package emit

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
)

// Once a subtree's arguments are in place, a sound x || y may read a || a, and n != x || n != y may read n != 1 || n != 2.
// go vet objects to both, and so go test fails. It does not look into a term that is written !!(a), which costs nothing.

// hideRepeats rewrites each such chain of && or of ||.
func hideRepeats(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		chain, ok := node.(*ast.BinaryExpr)
		if ok = ok && (chain.Op == token.LAND || chain.Op == token.LOR); ok {
			subjects(chain, chain.Op)
		}
		return !ok
	})
}

// subjects returns the terms of a chain, and what those compare. On the way it hides each part that has one in common with the rest.
func subjects(x ast.Expr, op token.Token) map[string]bool {
	chain, _ := ast.Unparen(x).(*ast.BinaryExpr)
	if chain == nil || chain.Op != op {
		hideRepeats(x)
		found := map[string]bool{types.ExprString(ast.Unparen(x)): true}
		if chain != nil && chain.Op == map[token.Token]token.Token{token.LAND: token.EQL, token.LOR: token.NEQ}[op] {
			for _, side := range []ast.Expr{chain.X, chain.Y} {
				if _, literal := side.(*ast.BasicLit); !literal && types.ExprString(side) != "nil" {
					found["compared: "+types.ExprString(side)] = true
				}
			}
		}
		return found
	}
	left, right := subjects(chain.X, op), subjects(chain.Y, op)
	for overlap(left, right) {
		inner := &ast.ParenExpr{Lparen: chain.X.Pos(), X: ast.Unparen(chain.X), Rparen: chain.X.End()}
		chain.X = &ast.UnaryExpr{OpPos: inner.Lparen, Op: token.NOT, X: &ast.UnaryExpr{OpPos: inner.Lparen, Op: token.NOT, X: inner}}
		left = map[string]bool{types.ExprString(chain.X): true}
	}
	maps.Copy(left, right)
	return left
}

func overlap(a, b map[string]bool) bool {
	for subject := range b {
		if a[subject] {
			return true
		}
	}
	return false
}
