package lsp

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/syntax"
)

// The index says which names of a file stand for the same thing. It goes by syntax alone,
// so that a search through a workspace need not load Go for each package.

type indexer struct {
	file     *syntax.File
	pkg      string
	imports  map[string]string // paths by name
	within   string
	scope    []symbol // innermost last
	mentions []mention
}

// indexOf lists a file's mentions. names has those of imported packages by path, and others are guessed.
func indexOf(file *syntax.File, pkg string, names map[string]string) []mention {
	x := &indexer{file: file, pkg: pkg, imports: map[string]string{}}
	for _, spec := range file.Imports {
		name := cmp.Or(names[importPath(spec)], path.Base(importPath(spec)))
		at := syntax.Token{Pos: spec.Path.Pos(), Text: spec.Path.Value}
		if spec.Name != nil {
			name, at = spec.Name.Name, tokenOf(spec.Name)
		}
		x.imports[name] = importPath(spec)
		x.mentions = append(x.mentions, mention{symbol: symbol{kind: importSymbol, pkg: pkg, name: name}, Token: at, declares: true})
	}
	for _, kinds := range file.Kinds {
		x.kinds(kinds)
	}
	for _, tree := range file.Trees {
		x.tree(tree)
	}
	for _, sub := range file.Subtrees {
		x.subtree(&subtree{sub, file})
	}
	return x.mentions
}

func tokenOf(name *ast.Ident) syntax.Token { return syntax.Token{Pos: name.Pos(), Text: name.Name} }

// add returns the new mention, which can be changed until the next is added.
func (x *indexer) add(s symbol, name *ast.Ident) *mention {
	s.pkg, s.name = cmp.Or(s.pkg, x.pkg), name.Name
	x.mentions = append(x.mentions, mention{symbol: s, Token: tokenOf(name), within: x.within})
	return &x.mentions[len(x.mentions)-1]
}

func (x *indexer) declare(s symbol, name *ast.Ident, text string) *mention {
	m := x.add(s, name)
	m.declares, m.text = true, text
	return m
}

// local declares a variable or a parameter, and brings it into scope.
func (x *indexer) local(s symbol, name *ast.Ident, text string, node *syntax.Node) {
	if name == nil || name.Name == "_" {
		return
	}
	if s.kind != parameterSymbol {
		s.at = int(name.Pos() - x.file.Pos())
	}
	m := x.declare(s, name, text)
	m.node, x.scope = node, append(x.scope, m.symbol)
}

func (x *indexer) find(name string, child bool) (symbol, bool) {
	for _, s := range slices.Backward(x.scope) {
		if s.name == name && child == (s.kind == childSymbol) {
			return s, true
		}
	}
	return symbol{}, false
}

func (x *indexer) kinds(kinds *syntax.Kinds) {
	var names []string
	for _, name := range kinds.Names {
		names = append(names, name.Name)
	}
	text := "kinds " + kinds.Name.Name + "(" + types.ExprString(kinds.Leaf) + ") { " + strings.Join(names, ", ") + " }"
	x.declare(symbol{kind: kindsSymbol}, kinds.Name, text).keyword = kinds.Pos
	x.expr(kinds.Leaf)
	for _, name := range kinds.Names {
		x.declare(symbol{kind: kindSymbol}, name, text)
	}
}

func (x *indexer) tree(tree *syntax.Tree) {
	x.within, x.scope = tree.Name.Name, nil
	x.declare(symbol{kind: treeSymbol}, tree.Name, strings.Join(strings.Fields(x.file.Text(tree.Pos, tree.Body.Open)), " ")).keyword = tree.Pos
	x.expr(tree.Agent)
	if tree.World != nil {
		x.expr(tree.World)
		x.local(symbol{kind: variableSymbol}, tree.WorldName, types.ExprString(tree.World), nil)
	}
	x.local(symbol{kind: variableSymbol}, tree.AgentName, types.ExprString(tree.Agent), nil)
	x.block(tree.Body)
}

func (x *indexer) subtree(sub *subtree) {
	x.within, x.scope = sub.Name.Name, nil
	x.declare(symbol{kind: subtreeSymbol}, sub.Name, "subtree "+sub.header()).keyword = sub.Pos
	var params []*ast.Ident
	for _, field := range sub.Params.List {
		x.expr(field.Type)
		for _, name := range field.Names {
			x.expr(sub.Defaults[name])
			params = append(params, name)
		}
	}
	_, declared := sub.params()
	for k, name := range params {
		x.local(symbol{kind: parameterSymbol, owner: sub.Name.Name}, name, declared[k], nil)
	}
	for _, child := range sub.Children {
		x.local(symbol{kind: childSymbol}, child.Name, "subtree "+sub.header(), nil)
	}
	x.block(sub.Body)
}

func (x *indexer) block(block *syntax.Block) {
	for k := 0; block != nil && k < len(block.Children); k++ {
		n, outer := block.Children[k], len(x.scope)
		if n.Guard != nil {
			x.arguments(n.Guard, n, symbol{})
		}
		switch {
		case n.Value != nil:
			x.expr(n.Value)
		case n.At.IsValid():
			x.arguments(&n.Call, n, x.included(n))
		case len(n.Args) == 1 && x.question(n.Name.Name, n.Args[0].Value):
		default:
			x.arguments(&n.Call, n, symbol{})
		}
		x.block(n.Block)
		x.scope = x.scope[:outer]
		for _, name := range append([]*ast.Ident{n.Var}, n.Declared...) {
			x.local(symbol{kind: variableSymbol}, name, "", n)
		}
	}
}

// included returns what an "@" names.
func (x *indexer) included(n *syntax.Node) symbol {
	s := symbol{kind: subtreeSymbol}
	if n.Package != nil {
		x.add(symbol{kind: importSymbol}, n.Package)
		s.pkg = cmp.Or(x.imports[n.Package.Name], n.Package.Name)
	} else if child, ok := x.find(n.Name.Name, true); ok {
		s = child
	}
	m := x.add(s, n.Name)
	m.qualified = n.Package != nil
	return m.symbol
}

func (x *indexer) arguments(call *syntax.Call, n *syntax.Node, of symbol) {
	for _, arg := range call.Args {
		if arg.Label != nil && of.kind == subtreeSymbol {
			x.add(symbol{kind: parameterSymbol, pkg: of.pkg, owner: of.name}, arg.Label)
		}
		x.expr(arg.Value)
		x.local(symbol{kind: variableSymbol}, arg.Var, "", n)
	}
}

// question indexes the argument of a word that takes no Go, and reports whether it was one.
func (x *indexer) question(word string, arg ast.Expr) bool {
	key, isKey := arg.(*ast.Ident)
	literal, isLiteral := arg.(*ast.BasicLit)
	switch {
	case isKey && (word == "Socket" || word == "plugged"):
		x.add(symbol{kind: socketSymbol}, key).declares = word == "Socket"
	case isKey && word == "shared":
		x.add(symbol{kind: cooldownSymbol}, key)
	case isKey && word == "after":
	case isLiteral && word == "is_kind" && literal.Kind == token.STRING:
		x.add(symbol{kind: kindSymbol}, &ast.Ident{NamePos: literal.Pos() + 1, Name: literal.Value[1 : len(literal.Value)-1]})
	default:
		return false
	}
	return true
}

func (x *indexer) expr(root ast.Expr) {
	if root == nil {
		return
	}
	ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			if s, ok := x.find(node.Name, false); ok {
				x.add(s, node)
			} else if token.IsIdentifier(node.Name) && !isQuestion(node.Name) && node.Name != "Graceful" {
				x.add(symbol{}, node)
			}
		case *ast.SelectorExpr:
			x.selector(node)
			return false
		case *ast.CallExpr:
			name, ok := node.Fun.(*ast.Ident)
			return !ok || !isQuestion(name.Name) || len(node.Args) != 1 || !x.question(name.Name, node.Args[0])
		case *ast.KeyValueExpr:
			x.pair(node, stack[len(stack)-1])
			return false
		case *ast.Field:
			x.expr(node.Type)
			return false
		}
		return true
	})
}

func (x *indexer) selector(s *ast.SelectorExpr) {
	if name, ok := s.X.(*ast.Ident); ok && x.imports[name.Name] != "" {
		if _, hidden := x.find(name.Name, false); !hidden {
			x.add(symbol{kind: importSymbol}, name)
			x.add(symbol{pkg: x.imports[name.Name]}, s.Sel).qualified = true
			return
		}
	}
	x.expr(s.X)
}

func (x *indexer) pair(pair *ast.KeyValueExpr, parent ast.Node) {
	key, named := pair.Key.(*ast.Ident)
	literal, inLiteral := parent.(*ast.CompositeLit)
	if !inLiteral && named && x.question(key.Name, pair.Value) { // it is an option of a cooldown
		return
	}
	if !named || inLiteral && hasValuesAsKeys(literal) {
		x.expr(pair.Key)
	}
	x.expr(pair.Value)
}

func hasValuesAsKeys(literal *ast.CompositeLit) bool {
	switch literal.Type.(type) {
	case *ast.MapType, *ast.ArrayType:
		return true
	}
	return false
}
