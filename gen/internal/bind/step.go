package bind

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// A leaf that may return an error cannot be called inside a Go expression. It becomes a step, which lowering
// runs first. So do the calls to its left, which keeps the order, and both sides of a && or || that guards it.

// step returns code that reads the result of other code, which is evaluated ahead of the expression.
func (s *scope) step(at ast.Expr, code gocode.Code, t types.Type, value *dsl.Operand) (gocode.Code, *problem) {
	var p *problem
	if value.Type, p = s.dataType(at, t); p != nil {
		return nil, p
	}
	value.Result, value.Ref = dsl.Data, &gocode.Operand{Code: code}
	return gocode.Code{{Step: &gocode.Step{Value: finished(value), Size: code.Len()}}}, nil
}

// finished moves the steps in an operand's code to the operand, and notes the variables that the rest reads.
func finished(operand *dsl.Operand) *dsl.Operand {
	bound := operand.Ref.(*gocode.Operand)
	finish := func(code gocode.Code) gocode.Code {
		code = slices.Clone(code) // an argument's is in all its uses
		for k, part := range code {
			if part.Step != nil {
				code[k] = gocode.Part{Variable: addStep(operand, part.Step)}
			}
			if v := code[k].Variable; v != nil {
				operand.Reads = append(operand.Reads, v)
			}
		}
		return code
	}
	bound.Code = finish(bound.Code)
	for k, arg := range bound.Args {
		bound.Args[k] = finish(arg)
	}
	return operand
}

func addStep(operand *dsl.Operand, from *gocode.Step) *dsl.Variable {
	step := dsl.Step{Var: &dsl.Variable{Name: "value", Type: from.Value.Type}, Value: from.Value}
	if from.After != token.ILLEGAL {
		left := operand.Steps[len(operand.Steps)-1].Var
		code := gocode.Code{{Variable: left}}
		if from.After == token.LOR {
			code = gocode.Join(gocode.Raw("!"), code)
		}
		step.If = finished(&dsl.Operand{Result: dsl.Bool, Ref: &gocode.Operand{Code: code, Convert: left.Type.ID != "bool"}})
	}
	operand.Steps = append(operand.Steps, step)
	return step.Var
}

// orderSteps makes steps of the parts of an expression that must be evaluated before one that it has.
func (s *scope) orderSteps(x *checked) (problems *problem) {
	if !s.hasSteps(x, x.expr) {
		return nil
	}
	astutil.Apply(x.expr, nil, func(at *astutil.Cursor) bool {
		operands := operandsOf(at.Node())
		last := len(operands) - 1
		for last > 0 && !s.hasSteps(x, *operands[last]) {
			last--
		}
		if logic, ok := at.Node().(*ast.BinaryExpr); ok && last == 1 && (logic.Op == token.LAND || logic.Op == token.LOR) {
			problems = problems.and(s.ahead(x, &logic.X, token.ILLEGAL)).and(s.ahead(x, &logic.Y, logic.Op))
			return true
		}
		for _, operand := range operands[:max(last, 0)] {
			if s.hasCalls(x, *operand) {
				problems = problems.and(s.ahead(x, operand, token.ILLEGAL))
			}
		}
		return true
	})
	return problems
}

// operandsOf returns the parts of a node in the order that Go evaluates them.
func operandsOf(node ast.Node) (operands []*ast.Expr) {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		operands = []*ast.Expr{&node.X, &node.Y}
	case *ast.IndexExpr:
		operands = []*ast.Expr{&node.X, &node.Index}
	case *ast.SliceExpr:
		operands = []*ast.Expr{&node.X, &node.Low, &node.High, &node.Max}
	case *ast.CallExpr:
		if method, ok := node.Fun.(*ast.SelectorExpr); ok {
			if _, onCall := ast.Unparen(method.X).(*ast.SelectorExpr); !onCall { // a field may be needed by address
				operands = append(operands, &method.X)
			}
		}
		for k := range node.Args {
			operands = append(operands, &node.Args[k])
		}
	case *ast.CompositeLit:
		for k, element := range node.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				operands = append(operands, &pair.Key, &pair.Value)
			} else {
				operands = append(operands, &node.Elts[k])
			}
		}
	}
	return slices.DeleteFunc(operands, func(operand *ast.Expr) bool { return *operand == nil })
}

// ahead replaces a part of x by a step.
func (s *scope) ahead(x *checked, part *ast.Expr, after token.Token) *problem {
	inner := &checked{TypeAndValue: x.info.Types[*part], expr: *part, info: x.info}
	if literal, ok := inner.expr.(*ast.CompositeLit); ok && literal.Type == nil || !inner.IsValue() {
		return nil
	}
	code, p := s.written(inner)
	if p != nil {
		return p
	}
	t := types.Default(inner.Type)
	if code, p = s.step(inner.expr, code, t, &dsl.Operand{}); p != nil {
		return p
	}
	code[0].Step.After = after
	name := s.standIn(inner.expr, &argument{t: t, code: code, exact: true, primary: true, what: leafResult})
	x.info.Uses[name], x.info.Types[name], *part = s.lookup(name.Name), inner.TypeAndValue, name
	return nil
}

func (s *scope) hasSteps(x *checked, part ast.Expr) bool {
	return s.mentions(x, part, func(arg *argument) bool { return arg.code.HasSteps() })
}

// hasCalls reports whether evaluating a part of x may call anything that is not a step already.
func (s *scope) hasCalls(x *checked, part ast.Expr) bool {
	if x.info.Types[part].Value != nil {
		return false
	}
	for node := range ast.Preorder(part) {
		if call, ok := node.(*ast.CallExpr); ok && !x.info.Types[call.Fun].IsType() {
			return true
		}
	}
	return s.mentions(x, part, (*argument).calls)
}

// calls may also be true of code that only has parentheses.
func (a *argument) calls() bool { return a.value == nil && a.code.Contains("(") }

func (s *scope) mentions(x *checked, part ast.Expr, matches func(*argument) bool) bool {
	for node := range ast.Preorder(part) {
		if name, ok := node.(*ast.Ident); ok {
			if arg := s.argument(x.info.Uses[name]); arg != nil && matches(arg) {
				return true
			}
		}
	}
	return false
}
