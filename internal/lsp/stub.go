package lsp

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/imports"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/analysis"
)

// stub is an edit to a Go file that declares what a tree lacks.
type stub struct {
	title, path string
	edits       []textEdit
}

// stub returns one for the name at the cursor, if Go does not know that.
func (c *cursor) stub() (s stub, ok bool) {
	missing, ok := c.missing()
	if !ok {
		return s, false
	}
	if s.path, missing.Like = c.leavesFile(); s.path == "" {
		return s, false
	}
	t := c.read(s.path)
	files := token.NewFileSet()
	top, err := parser.ParseFile(files, "", t.content, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return s, false
	}
	own, _ := c.Package()
	var needed []string
	source := c.view.Stub(missing, func(pkg *types.Package) string {
		if pkg == own {
			return ""
		}
		k := slices.IndexFunc(top.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == pkg.Path() && spec.Name.String() != "_" })
		switch {
		case k < 0:
			needed = append(needed, pkg.Path())
		case top.Imports[k].Name != nil:
			return strings.TrimPrefix(top.Imports[k].Name.Name, ".")
		}
		return pkg.Name()
	})
	declaration, err := format.Source([]byte(source))
	if err != nil || source == "" {
		return s, false
	}
	s.title = fmt.Sprintf("Declare %s in %s", c.word.Text, filepath.Base(s.path))
	s.edits = withImports(t, files.Position(top.End()).Offset, needed)
	gap := "\n"
	if !strings.HasSuffix(t.content, "\n") {
		gap = "\n\n"
	}
	s.edits = append(s.edits, t.edit(t.span(len(t.content), len(t.content)), gap+string(declaration)))
	return s, true
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// withImports returns the edits that add imports to a Go file. They leave alone all after its last import, which ends at an offset.
func withImports(t *text, end int, paths []string) []textEdit {
	if len(paths) == 0 {
		return nil
	}
	if rest, _, _ := strings.Cut(t.content[end:], "\n"); strings.HasPrefix(strings.TrimSpace(rest), "//") {
		end += len(rest)
	}
	files := token.NewFileSet()
	top, _ := parser.ParseFile(files, "", t.content[:end], parser.ParseComments|parser.SkipObjectResolution) // it has parsed before
	for _, imported := range paths {
		astutil.AddImport(files, top, imported)
	}
	// What has been parsed can be printed, and parsed again.
	var b bytes.Buffer
	_ = format.Node(&b, files, top)
	grouped, _ := imports.Process("", b.Bytes(), &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
	return t.editsTo(t.content[:end], strings.TrimSuffix(string(grouped), "\n"))
}

// missing says what is wanted of an undeclared name at the cursor.
func (c *cursor) missing() (m analysis.Missing, ok bool) {
	if !c.bound || c.word.Text == "" || c.last() == "." || words[c.word.Text].meaning != "" {
		return m, false
	}
	if _, known := c.view.Resolve(ast.NewIdent(c.word.Text)); known || c.isVariable() {
		return m, false
	}
	use, parent := c.expression()
	slot := c.slot()
	if _, selected := parent.(*ast.SelectorExpr); use == nil || selected || slot.takes != goValue && slot.takes != signalName {
		return m, false
	}
	m = analysis.Missing{Use: use, Role: slot.role, Want: slot.want}
	if binary, ok := parent.(*ast.BinaryExpr); ok && binary.Op != token.LAND && binary.Op != token.LOR {
		other := binary.X
		if other == use {
			other = binary.Y
		}
		m.Role, m.Want = 0, c.view.TypeOf(other)
	}
	return m, true
}

// isVariable reports whether the word is the name of a variable of its declaration, in scope or not.
func (c *cursor) isVariable() bool {
	return slices.ContainsFunc(c.mentions(), func(m mention) bool {
		return m.kind == variableSymbol && m.name == c.word.Text && m.within == c.declarationName()
	})
}

// expression returns the name at the cursor, or the call or the literal that it begins, and what that is part of.
func (c *cursor) expression() (use ast.Expr, parent ast.Node) {
	for _, root := range c.expressions() {
		ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
			if name, ok := node.(*ast.Ident); !ok || name.Pos() != c.word.Pos {
				return true
			}
			stack = append([]ast.Node{nil}, stack...)
			use, parent = node.(*ast.Ident), stack[len(stack)-1]
			switch parent.(type) {
			case *ast.CallExpr, *ast.CompositeLit:
				if parent.Pos() == use.Pos() {
					use, parent = parent.(ast.Expr), stack[len(stack)-2]
				}
			}
			return false
		})
	}
	return use, parent
}

// expressions returns the Go of the cursor's node, or else of the file's kinds.
func (c *cursor) expressions() (all []ast.Expr) {
	if c.node == nil {
		for _, kinds := range c.Kinds {
			all = append(all, kinds.Leaf)
		}
		return all
	}
	args := c.node.Args
	if c.node.Guard != nil {
		args = slices.Concat(c.node.Guard.Args, args)
	}
	for _, arg := range args {
		all = append(all, arg.Value)
	}
	if c.node.Value != nil {
		all = append(all, c.node.Value)
	}
	return all
}

// leavesFile returns the Go file that has most of the leaves of the cursor's declaration, and one of those.
// Failing that it goes by the whole .bt file, and then by where the tree's first type is declared.
func (c *cursor) leavesFile() (string, *types.Func) {
	from, to := c.TokenAt(c.body().Open), c.TokenAt(c.body().Close)
	for _, tokens := range [][]syntax.Token{c.Tokens[max(from, 0):max(to, 0)], c.Tokens} {
		counts, examples, seen := map[string]int{}, map[string]*types.Func{}, map[string]bool{}
		best := ""
		for _, t := range tokens {
			if seen[t.Text] || !token.IsIdentifier(t.Text) || dsl.KindNamed(t.Text) != 0 {
				continue
			}
			seen[t.Text] = true
			if name, ok := c.view.Resolve(ast.NewIdent(t.Text)); ok && name.Leaf {
				if file := c.ownFile(name.Object); file != "" {
					examples[file] = cmp.Or(examples[file], name.Object.(*types.Func))
					if counts[file]++; counts[file] > counts[best] {
						best = file
					}
				}
			}
		}
		if best != "" {
			return best, examples[best]
		}
	}
	_, anyFile := c.Package()
	for _, t := range c.view.Header() {
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if named, ok := t.(*types.Named); ok {
			return cmp.Or(c.ownFile(named.Obj()), anyFile), nil
		}
	}
	return anyFile, nil
}

// ownFile returns the file that declares an object, if that is one of the package's.
func (c *cursor) ownFile(object types.Object) string {
	file, _ := c.Declaration(object)
	if own, _ := c.Package(); object.Pkg() != own {
		return ""
	}
	return file
}
