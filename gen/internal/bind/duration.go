package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"time"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/internal/units"
)

// withLiterals edits expr, so that a constant's name stands for each duration literal, which go/types does not know.
// The name is the literal's text, which reads well in messages and clashes with nothing.
func (s *scope) withLiterals(expr ast.Expr) ast.Expr {
	return astutil.Apply(expr, func(at *astutil.Cursor) bool {
		switch node := at.Node().(type) {
		case *ast.BasicLit:
			if node.Kind == syntax.DurationLiteral {
				s.declareLiteral(node.Value)
				at.Replace(&ast.Ident{NamePos: node.Pos(), Name: node.Value})
			}
		case *ast.Ident: // the binder of another package may have edited a library
			if !token.IsIdentifier(node.Name) {
				s.declareLiteral(node.Name)
			}
		}
		return true
	}, nil).(ast.Expr)
}

func (s *scope) declareLiteral(text string) {
	d, err := time.ParseDuration(text)
	if err != nil {
		return
	}
	pkg := s.file.pkg.Types
	pkg.Scope().Insert(types.NewConst(token.NoPos, pkg, text, s.duration, constant.MakeInt64(int64(d))))
	if object := pkg.Scope().Lookup(text); s.literals[object] == nil {
		s.literals[object] = &argument{t: s.duration, value: constant.MakeInt64(int64(d)), code: gocode.Duration(d), exact: true}
	}
}

// units refuses an argument that would change its unit on becoming a t.
func (s *scope) units(x *checked, parameter string, t types.Type) *units.Problem {
	basic, _ := t.Underlying().(*types.Basic)
	switch wantsDuration := types.Identical(t, s.duration); {
	case wantsDuration && x.isUntypedNumber() && x.Value == nil:
		return units.BareNumber(constant.MakeUnknown(), parameter)
	case wantsDuration && x.isUntypedNumber():
		s.requireValue(x) // only 0 passes
		return units.BareNumber(x.Value, parameter)
	case !wantsDuration && basic != nil && basic.Info()&types.IsNumeric != 0 && x.IsValue() && types.Identical(x.Type, s.duration):
		return units.DurationAsNumber(x.Value, parameter, s.spell(t))
	}
	return nil
}

// bareNumbers refuses the numbers inside plain Go that would be read as nanoseconds,
// as in Shoot{windup: 2} or NewShoot(2).
func (s *scope) bareNumbers(x *checked) (problems *problem) {
	for expr, place := range x.places() {
		if place.variable == nil || !types.Identical(place.t, s.duration) || x.info.Types[expr].Value == nil {
			continue
		}
		alone, p := s.checkPlain(expr) // in its place it has become a duration already
		if p != nil || !alone.isUntypedNumber() {
			continue
		}
		s.requireValue(alone) // only 0 passes
		refuse := units.BareNumber
		if place.variable.IsField() {
			refuse = units.BareField
		}
		if bad := refuse(alone.Value, nameOf(place.variable)); bad != nil {
			problems = problems.and(unitProblem(expr, bad))
		}
	}
	return problems.and(s.bareBounds(x))
}

// bareBounds refuses a number that a leaf's or a variable's duration is compared with, as in waited > 2.
func (s *scope) bareBounds(x *checked) (problems *problem) {
	for node := range ast.Preorder(x.expr) {
		comparison, ok := node.(*ast.BinaryExpr)
		if !ok || comparison.Op.Precedence() != token.EQL.Precedence() {
			continue
		}
		for _, sides := range [][2]ast.Expr{{comparison.X, comparison.Y}, {comparison.Y, comparison.X}} {
			length, bound := &checked{expr: sides[0], info: x.info}, sides[1]
			if x.info.Types[bound].Value == nil || !types.Identical(x.info.TypeOf(length.expr), s.duration) || !s.varies(length) {
				continue
			}
			if alone, p := s.checkPlain(bound); p == nil && alone.Value != nil && alone.isUntypedNumber() {
				if bad := units.BareBound(alone.Value, brief(length.expr)); bad != nil {
					problems = problems.and(unitProblem(bound, bad))
				}
			}
		}
	}
	return problems
}
