package bind

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"

	"golang.org/x/tools/go/types/typeutil"
)

// place is where a part of an expression stands beside no operator.
type place struct {
	t        types.Type // the type that it gives what stands there, if that is certain
	variable *types.Var // the parameter or field, if it is one
}

// places yields the parts of an expression that stand beside no operator.
func (x *checked) places() iter.Seq2[ast.Expr, place] {
	return func(yield func(ast.Expr, place) bool) {
		more := yield(x.expr, place{})
		for node := range ast.Preorder(x.expr) {
			switch node := node.(type) {
			case *ast.ParenExpr:
				more = more && yield(node.X, place{})
			case *ast.CallExpr:
				for k, arg := range node.Args {
					more = more && yield(arg, x.parameter(node, k))
				}
			case *ast.CompositeLit:
				for k, element := range node.Elts {
					var key ast.Expr
					if pair, ok := element.(*ast.KeyValueExpr); ok {
						key, element = pair.Key, pair.Value
					}
					more = more && yield(element, x.element(node, k, key))
				}
			}
		}
	}
}

func (x *checked) parameter(call *ast.CallExpr, k int) place {
	if conversion := x.info.Types[call.Fun]; conversion.IsType() {
		return place{t: conversion.Type}
	}
	// What a generic function is given decides its types.
	if fn := typeutil.StaticCallee(x.info, call); fn != nil && fn.Signature().TypeParams().Len() == 0 {
		if params := parametersOf(x.info.TypeOf(call.Fun).(*types.Signature)).fixed; k < len(params) {
			return place{params[k].Type(), params[k]}
		}
	}
	return place{}
}

func (x *checked) element(literal *ast.CompositeLit, k int, key ast.Expr) place {
	t := x.info.TypeOf(literal)
	if t == nil {
		return place{}
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok { // as in []*T{{...}}
		t = pointer.Elem()
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		field := t.Field(k)
		if name, ok := key.(*ast.Ident); ok {
			field = x.info.Uses[name].(*types.Var)
		}
		return place{field.Type(), field}
	case interface{ Elem() types.Type }:
		return place{t: t.Elem()}
	}
	return place{}
}

// addressTaken finds a parameter that is used as a variable, which the argument in its place is not.
func (s *scope) addressTaken(x *checked, node ast.Node) *ast.Ident {
	var operand ast.Expr
	switch node := node.(type) {
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			operand = node.X
		}
	case *ast.SliceExpr:
		if is[*types.Array](x.info.TypeOf(node.X)) {
			operand = node.X
		}
	case *ast.SelectorExpr:
		if selection := x.info.Selections[node]; selection != nil && selection.Kind() == types.MethodVal {
			if object, _, _ := types.LookupFieldOrMethod(selection.Recv(), false, selection.Obj().Pkg(), node.Sel.Name); object == nil {
				operand = node.X
			}
		}
	}
	for {
		switch part := ast.Unparen(operand).(type) {
		case *ast.Ident:
			if s.arguments[x.info.Uses[part]] == nil {
				return nil
			}
			return part
		case *ast.IndexExpr:
			if operand = part.X; !is[*types.Array](x.info.TypeOf(operand)) {
				return nil
			}
		case *ast.SelectorExpr:
			if selection := x.info.Selections[part]; selection == nil || selection.Indirect() {
				return nil
			}
			operand = part.X
		default:
			return nil
		}
	}
}

func unaddressable(name *ast.Ident, arg *argument) *problem {
	const byValue = "give the method a value receiver, or pass the value itself"
	switch arg.what {
	case variable:
		return failf(name, "cannot take the address of %s, since a variable never changes", name.Name).fixf(byValue)
	case treeParameter:
		return failf(name, "cannot take the address of %s, of which the tree has only a copy", name.Name).fixf("make it a pointer in the tree's header")
	case leafResult:
		return failf(name, "cannot take the address of the result of %s", name.Name).fixf(byValue)
	}
	return failf(name, "cannot take the address of %s, which stands for its argument", name.Name).fixf("make the parameter a pointer")
}

// is reports whether t is known and its underlying type is a T.
func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}
