package lsp

import (
	"cmp"
	"go/ast"
	"go/doc/comment"
	"go/parser"
	"go/token"
	"go/types"

	"github.com/btgen/btgen/dsl/syntax"
)

func (c *cursor) definition() []location {
	found := []location{}
	m, mentioned := c.mention()
	if mentioned && m.kind == goSymbol {
		m.symbol = c.generatedBy(m.symbol)
	}
	if mentioned && m.kind != goSymbol {
		if file, declared, ok := c.declarationOf(m.symbol); ok {
			path := c.folder.Path(file.Name)
			found = append(found, location{c.uri(path), c.read(path).between(file, declared.Pos, declared.End())})
		}
		return found
	}
	if name, ok := c.goName(); ok {
		if declared := c.findInGo(name.Object); declared.path != "" {
			found = append(found, location{c.uri(declared.path), declared.name})
		}
	}
	return found
}

// filesOf returns the .bt files that may declare a symbol.
func (c *cursor) filesOf(s symbol) []*syntax.File {
	switch own, _ := c.library(""); {
	case s.isLocal():
		return []*syntax.File{c.File.File}
	case s.pkg == own:
		return c.Siblings
	}
	return c.Library(s.pkg)
}

func (c *cursor) declarationOf(s symbol) (*syntax.File, mention, bool) {
	for _, file := range c.filesOf(s) {
		for _, m := range indexOf(file, s.pkg, c.packageNames()) {
			if m.symbol == s && m.declares {
				return file, m, true
			}
		}
	}
	return nil, mention{}, false
}

// generatedBy returns the declaration in a .bt file that a Go name is made from, or else that name.
func (c *cursor) generatedBy(s symbol) symbol {
	for _, file := range c.filesOf(s) {
		for _, m := range indexOf(file, s.pkg, nil) {
			if !m.declares {
				continue
			}
			if _, generated := generatedNames(file, m.symbol, m.name)[s.name]; generated {
				return m.symbol
			}
		}
	}
	return s
}

// goDeclaration is where Go declares a name.
type goDeclaration struct {
	path    string // "" if no file does
	name    span
	comment string
}

// findInGo parses the file anew, since a compiled package has only the lines of its names, and no package has its comments.
func (c *cursor) findInGo(object types.Object) (found goDeclaration) {
	path, line := c.Declaration(object)
	if path == "" || isTreeFile(path) {
		return found
	}
	t := c.read(path)
	found = goDeclaration{path: path, name: span{position{Line: line - 1}, position{Line: line - 1}}}
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", t.content, parser.ParseComments|parser.SkipObjectResolution) // a part will do
	done := false
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		name, ok := node.(*ast.Ident)
		if !ok || done || name.Name != object.Name() || files.PositionFor(name.Pos(), false).Line != line {
			return !done
		}
		// The line may use the name before it declares it, as a receiver's name or type.
		if _, isFunc := object.(*types.Func); isFunc && len(stack) > 1 && isReceiver(stack, name) {
			return false
		}
		offset := int(name.Pos() - file.FileStart)
		found.name, found.comment, done = t.span(offset, offset+len(name.Name)), commentOf(stack).Text(), true
		return false
	})
	return found
}

func isReceiver(stack []ast.Node, name *ast.Ident) bool {
	decl, ok := stack[1].(*ast.FuncDecl)
	return ok && decl.Name != name
}

// commentOf returns the comment of the innermost declaration of some nested nodes, or nil.
func commentOf(stack []ast.Node) *ast.CommentGroup {
	var group *ast.CommentGroup
	for _, node := range stack {
		switch node := node.(type) {
		case *ast.FuncDecl:
			group = node.Doc
		case *ast.GenDecl:
			group = node.Doc
		case *ast.TypeSpec:
			group = cmp.Or(node.Doc, node.Comment, group)
		case *ast.ValueSpec:
			group = cmp.Or(node.Doc, node.Comment, group)
		case *ast.Field:
			group = cmp.Or(node.Doc, node.Comment)
		}
	}
	return group
}

// goComment returns an object's doc comment as Markdown.
func (c *cursor) goComment(object types.Object) string {
	printer := comment.Printer{DocLinkBaseURL: "https://pkg.go.dev", HeadingID: func(*comment.Heading) string { return "" }}
	return string(printer.Markdown(new(comment.Parser).Parse(c.findInGo(object).comment)))
}
