package dsl

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// This file has the edits that give a subtree what an "@" has left out.

// missingArguments reports the parameters that have neither an argument nor a default.
func (f *frame) missingArguments(use *syntax.Node, missing []*ast.Field) diag.Diagnostic {
	var names, labelled, filled []string
	for _, param := range missing {
		name := param.Names[0].Name
		names, labelled, filled = append(names, name), append(labelled, name+": value"), append(filled, name+": "+f.standIn(name, param.Type))
	}
	d := diag.Errorf(use.Name.Pos(), "subtree %s needs an argument for %s, which has no default", use.Name, names[0])
	if last := len(names) - 1; last > 0 {
		d = diag.Errorf(use.Name.Pos(), "subtree %s needs arguments for %s and %s, which have no default", use.Name, strings.Join(names[:last], ", "), names[last])
	}
	d = d.WithFix("add %s", strings.Join(labelled, ", "))
	switch text := strings.Join(filled, ", "); {
	case len(use.Args) > 0:
		end := use.Args[len(use.Args)-1].Value.End()
		return d.WithEdit(end, end, ", "+text)
	case use.End == use.Name.End():
		return d.WithEdit(use.End, use.End, "("+text+")")
	default:
		return d.WithEdit(use.End-1, use.End-1, text)
	}
}

// standIn returns the caller's own variable of a parameter's name, or else the zero value. Where
// the text of the type does not tell that, it is the name all the same, for which the user can write a leaf.
func (f *frame) standIn(name string, t ast.Expr) string {
	if f.visible.find(name) != nil {
		return name
	}
	switch t := t.(type) {
	case *ast.StarExpr, *ast.FuncType, *ast.MapType, *ast.ChanType, *ast.InterfaceType:
		return "nil"
	case *ast.ArrayType:
		if t.Len == nil {
			return "nil"
		}
	}
	text := types.ExprString(t)
	switch builtIn, _ := types.Universe.Lookup(text).(*types.TypeName); {
	case text == "time.Duration":
		return "0s"
	case text == "bool":
		return "false"
	case text == "string":
		return `""`
	case builtIn == nil:
		return name
	case types.IsInterface(builtIn.Type()):
		return "nil"
	}
	return "0"
}

// withChildren adds an edit that gives n more children.
func withChildren(d diag.Diagnostic, use *syntax.Node, n int) diag.Diagnostic {
	text := strings.Repeat(", Succeed", n)
	_, at := use.Range()
	switch block := use.Block; {
	case block == nil:
		text = " => {" + text[1:] + " }"
	case len(block.Children) == 0:
		at, text = block.Open+1, text[1:]+" "
	default:
		_, at = block.Children[len(block.Children)-1].Range()
	}
	return d.WithEdit(at, at, text)
}
