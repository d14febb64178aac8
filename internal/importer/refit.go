package importer

import (
	"bytes"
	"go/ast"
	"go/token"
	"strconv"

	"github.com/btgen/btgen/dsl/syntax"
)

// refit rewrites the calls in a tree that came from another of the editor's files,
// since this import may have given their stubs more parameters, or wider types.
func (p *Plan) refit(file *treeFile, stubs map[string]*stub) {
	var text bytes.Buffer
	done := file.syntax.Pos()
	var visit func(*syntax.Block)
	visit = func(block *syntax.Block) {
		if block == nil {
			return
		}
		for _, n := range block.Children {
			if s, values := readCall(file.syntax, n, stubs); s != nil {
				if call, misfit := s.callWith(values); misfit == nil {
					text.WriteString(file.syntax.Text(done, n.Name.Pos()) + call)
					done = n.End
				}
			}
			visit(n.Block)
		}
	}
	for _, t := range file.syntax.Trees {
		visit(t.Body)
	}
	for _, s := range file.syntax.Subtrees {
		visit(s.Body)
	}
	text.WriteString(file.syntax.Source[done-file.syntax.Pos():])
	whole, _ := stamp(bytes.SplitAfterN(text.Bytes(), []byte("\n"), stampHeight+1)[stampHeight], file.fields...)
	p.put(file.name, file.stamped, whole)
}

// readCall undoes callWith. It returns nil if the node calls none of the stubs.
func readCall(file *syntax.File, n *syntax.Node, stubs map[string]*stub) (*stub, map[*param]value) {
	if len(n.Args) != 1 {
		return nil, nil
	}
	name, args := n.Args[0].Value, []ast.Expr(nil)
	switch call := name.(type) {
	case *ast.CallExpr:
		name, args = call.Fun, call.Args
	case *ast.CompositeLit:
		name, args = call.Type, call.Elts
	}
	text := func(x ast.Expr) string { return file.Text(x.Pos(), x.End()) }
	s, values := stubs[text(name)], map[*param]value{}
	if s == nil || len(args) > len(s.params) {
		return nil, nil
	}
	for k, arg := range args {
		p := s.params[k]
		if pair, ok := arg.(*ast.KeyValueExpr); ok {
			p, arg = s.paramNamed(text(pair.Key)), pair.Value
		}
		values[p] = value(text(arg))
		if literal, ok := arg.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			unquoted, _ := strconv.Unquote(literal.Value) // it has been parsed
			values[p] = value(unquoted)
		}
	}
	return s, values
}

func (s *stub) paramNamed(name string) *param {
	for _, p := range s.params {
		if p.name == name {
			return p
		}
	}
	return nil
}
