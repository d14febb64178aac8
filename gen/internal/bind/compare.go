package bind

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/btgen/btgen/gen/internal/gocode"
)

// shownSides says which sides of a comparison are worth showing to whoever explains a tick: those that are not constant.
// One without a type of its own, such as nil or 1 << n, must stay where it is to get one.
func (s *scope) shownSides(x *checked) (shown [2]gocode.Showing) {
	comparison, ok := x.expr.(*ast.BinaryExpr)
	if !ok || comparison.Op.Precedence() != token.EQL.Precedence() || x.Value != nil {
		return shown
	}
	for k, side := range []ast.Expr{comparison.X, comparison.Y} {
		switch alone, p := s.checkPlain(side); {
		case p != nil || x.info.Types[side].Value != nil || alone.IsNil() || hasInfo(alone.Type, types.IsUntyped):
		case hasInfo(alone.Type, types.IsString):
			shown[k] = gocode.ShowText
		default:
			shown[k] = gocode.ShowValue
		}
	}
	return shown
}
