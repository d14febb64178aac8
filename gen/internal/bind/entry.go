package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/btgen/btgen/gen/internal/emit"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// entry returns the code that a registry has for a name, or nil if it needs none.
func (r *registry) entry(u use) gocode.Code {
	if t, ok := u.what.(types.Type); ok {
		return typeEntry(r.mustName(u.at, t))
	}
	object := u.what.(types.Object)
	switch {
	case u.leaf != nil && u.leaf.ofAgent:
		return r.agentMethod(u)
	case u.leaf != nil:
		header := r.headers[r.tree]
		if header.World == nil {
			header.World = header.Agent
		}
		r.addCaller(withReceiver(u.leaf.fn, r.params[0]))
		return methodExpression(header.World, u.leaf.fn)
	case object.Pkg() == nil:
		return nil
	}
	c, isConstant := object.(*types.Const)
	code := r.global(object)
	if !r.canName(object) || object.Pkg() != r.pkg.Types && !gocode.Importable(object.Pkg().Path(), r.pkg.Path) {
		if !isConstant || c.Val().Kind() == constant.Float {
			return nil
		}
		return gocode.Raw(c.Val().ExactString()) // a library's signal, say, which only the checker reads
	}
	switch object := object.(type) {
	case *types.Const:
		return r.constantEntry(u.at, object, code)
	case *types.Var:
		return helper("Var", gocode.Join(gocode.Raw("&"), code))
	case *types.TypeName:
		return typeEntry(code)
	}
	if object.(*types.Func).Signature().TypeParams().Len() > 0 {
		return nil
	}
	r.addCaller(object.Type())
	return code
}

// constantEntry names the constant, so that the registry follows it as generated code does.
func (r *registry) constantEntry(at ast.Node, c *types.Const, code gocode.Code) gocode.Code {
	basic, _ := types.Unalias(c.Type()).(*types.Basic)
	if basic == nil {
		return code
	}
	switch basic.Kind() {
	case types.Bool, types.String, types.Int, types.Float64:
		return helper("Typed", code)
	case types.UntypedRune:
		return helper("Rune", code)
	case types.UntypedInt:
		if _, fits := constant.Int64Val(c.Val()); fits {
			return helper("Int", code)
		} else if _, fits := constant.Uint64Val(c.Val()); fits {
			return helper("Uint", code)
		}
	case types.UntypedFloat:
		rounded, _ := constant.Float64Val(c.Val())
		short := constant.MakeFromLiteral(strconv.FormatFloat(rounded, 'e', -1, 64), token.FLOAT, 0)
		top, bottom := constant.Num(c.Val()), constant.Denom(c.Val())
		if constant.Compare(short, token.EQL, c.Val()) {
			return helper("Float", code)
		} else if short.Kind() != constant.Unknown && top.Kind() != constant.Unknown {
			return helper("Fraction", code, gocode.Raw(strconv.Quote(top.ExactString())), gocode.Raw(strconv.Quote(bottom.ExactString())))
		}
	default:
		return code
	}
	r.refuse(failf(at, "a loaded tree cannot use %s, which does not fit in 64 bits", c.Name()).fixf("declare the result that you need as a constant, and use that"))
	return nil
}

// agentMethod returns a leaf that calls a method of the agent.
func (r *registry) agentMethod(u use) gocode.Code {
	header, signature := r.headers[r.tree], u.leaf.fn.Signature()
	params := []gocode.Code{gocode.Join(gocode.Raw("_ "), header.World), gocode.Join(gocode.Raw("receiver "), header.Agent)}
	var args, results []gocode.Code
	for k := range signature.Params().Len() {
		name, t, dots := "x"+strconv.Itoa(k), signature.Params().At(k).Type(), ""
		if signature.Variadic() && k == signature.Params().Len()-1 {
			t, dots = t.(*types.Slice).Elem(), "..."
		}
		params, args = append(params, gocode.Join(gocode.Raw(name+" "+dots), r.mustName(u.at, t))), append(args, gocode.Raw(name+dots))
	}
	body := "receiver."
	for v := range signature.Results().Variables() {
		results, body = append(results, r.mustName(u.at, v.Type())), "return receiver."
	}
	r.addCaller(withReceiver(u.leaf.fn, r.params...))
	return gocode.Join(gocode.Raw("func"), parenthesized(commas(params)), parenthesized(commas(results)),
		gocode.Raw("{"+body+u.name), parenthesized(commas(args)), gocode.Raw("}"))
}

// mustName names a type that a registry cannot do without.
func (r *registry) mustName(at ast.Node, t types.Type) gocode.Code {
	code, p := r.typeCode(at.(ast.Expr), t)
	if p != nil {
		r.refuse(p)
		return gocode.Raw("any")
	}
	return code
}

// withReceiver returns a function's type with more parameters first, and with no names.
func withReceiver(fn *types.Func, first ...types.Type) *types.Signature {
	unnamed := func(first []types.Type, rest *types.Tuple) *types.Tuple {
		var list []*types.Var
		for _, t := range first {
			list = append(list, types.NewParam(token.NoPos, nil, "", t))
		}
		for v := range rest.Variables() {
			list = append(list, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(list...)
	}
	s := fn.Signature()
	return types.NewSignatureType(nil, nil, nil, unnamed(first, s.Params()), unnamed(nil, s.Results()), s.Variadic())
}

func methodExpression(receiver gocode.Code, fn *types.Func) gocode.Code {
	if !token.IsIdentifier(receiver[0].Text) {
		receiver = parenthesized(receiver)
	}
	return gocode.Join(receiver, gocode.Raw("."+fn.Name()))
}

func inDynimpl(name string) gocode.Code {
	return gocode.Code{{Text: name, Path: emit.DynImplPath, Package: "dynimpl"}}
}

func helper(name string, args ...gocode.Code) gocode.Code {
	return gocode.Join(inDynimpl(name), parenthesized(commas(args)))
}

func typeEntry(t gocode.Code) gocode.Code {
	return gocode.Join(inDynimpl("Type"), gocode.Raw("["), t, gocode.Raw("]()"))
}

func commas(list []gocode.Code) gocode.Code {
	var parts []gocode.Code
	for _, code := range list {
		parts = append(parts, gocode.Raw(", "), code)
	}
	return gocode.Join(slices.Delete(parts, 0, min(1, len(parts)))...)
}
