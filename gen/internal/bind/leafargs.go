package bind

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// leafArguments checks the arguments written after a leaf's name, and gives them to its operand.
func (s *scope) leafArguments(c *callee, bound *gocode.Operand) (problems *problem) {
	var written []ast.Expr
	spread := false
	if c.call != nil {
		written, spread = c.call.Args, c.call.Ellipsis.IsValid()
	}
	params, p := s.leafParameters(c, written, spread)
	if p != nil {
		return p
	}
	args := make([]*argument, len(written))
	lastStep := 0
	for k, expr := range written {
		each := false
		if c.batch {
			args[k], each, p = s.batchArgument(expr, params[k], c.fn.Name())
		} else {
			args[k], p = s.assign(expr, params[k], c.fn.Name())
		}
		if each {
			bound.Each = append(bound.Each, k)
		}
		if problems = problems.and(p); p == nil && args[k].code.HasSteps() {
			lastStep = k
		}
	}
	if problems != nil {
		return problems
	}
	for k, arg := range args {
		code := arg.code
		if slices.Contains(bound.Each, k) || !c.batch && k < lastStep && arg.calls() {
			code, p = s.step(written[k], code, arg.t, &dsl.Operand{})
			problems = problems.and(p)
		}
		bound.Args = append(bound.Args, code)
	}
	bound.Spread = spread
	return problems
}

// leafParameters returns a parameter for each written argument.
func (s *scope) leafParameters(c *callee, written []ast.Expr, spread bool) ([]*types.Var, *problem) {
	params, rest := slices.Clone(c.rest.fixed), c.rest.variadic
	switch {
	case spread && rest == nil:
		return nil, failf(c.name, "%s is not variadic, so it takes no ...", c.fn.Name())
	case spread:
		params = append(params, rest)
	case rest != nil:
		for len(params) < len(written) {
			params = append(params, elementOf(rest))
		}
	}
	if len(written) == len(params) {
		return params, nil
	}
	p := failf(c.name, "not enough arguments for %s: found %s", c.fn.Name(), s.found(c.fn))
	if len(written) > len(params) {
		p = failf(written[len(params)], "too many arguments for %s: found %s", c.fn.Name(), s.found(c.fn))
	}
	return nil, p.fixf("the tree passes its own parameters, so write %s", usage(c))
}

// elementOf returns a parameter like one of a slice type, but for one element.
func elementOf(param *types.Var) *types.Var {
	return types.NewParam(param.Pos(), param.Pkg(), param.Name(), param.Type().Underlying().(*types.Slice).Elem())
}

// batchArgument checks an argument that is passed once for all agents, or else is one agent's element of a slice.
func (s *scope) batchArgument(expr ast.Expr, param *types.Var, leaf string) (arg *argument, each bool, p *problem) {
	if arg, p = s.assign(expr, param, leaf); p == nil && arg.code.IsPerAgent() {
		return nil, false, failf(expr, "%s is passed once for all the agents of %s, so it cannot depend on the agent, a leaf or a variable", brief(expr), leaf).
			fixf("declare %s as []%s, which takes one for each agent", nameOf(param), s.spell(param.Type()))
	}
	if p != nil && is[*types.Slice](param.Type()) {
		element, misfit := s.assign(expr, elementOf(param), leaf)
		if misfit == nil {
			return element, true, nil
		}
		if p.next == nil && p.fix == "" && p.message != misfit.message {
			p.fixf("give a %s for each agent, or one %s for all", s.spell(elementOf(param).Type()), s.spell(param.Type()))
		}
	}
	return arg, false, p
}

// usage writes a leaf's call with the names of the parameters that the tree must fill.
func usage(c *callee) string {
	call := &ast.CallExpr{Fun: c.name}
	for _, v := range c.rest.fixed {
		call.Args = append(call.Args, ast.NewIdent(nameOf(v)))
	}
	if v := c.rest.variadic; v != nil {
		call.Args = append(call.Args, ast.NewIdent(nameOf(v)+"..."))
	}
	if call.Args == nil {
		return types.ExprString(c.name)
	}
	return types.ExprString(call)
}

func nameOf(v *types.Var) string {
	if v.Name() == "" {
		return "_"
	}
	return v.Name()
}
