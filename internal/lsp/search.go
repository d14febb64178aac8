package lsp

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/btgen/btgen/gen/analysis"
)

// search finds the mentions of one symbol, and those of the Go names that are made from it.
type search struct {
	*cursor
	target    symbol
	generated map[string]string // see generatedNames
	names     map[string]string // see packageNames

	found    []reference
	broken   string // a file with a syntax error that may hide one
	obstacle error  // to renaming a key
}

type reference struct {
	path     string
	text     *text
	span     span
	name     string // as it is written
	declares bool
	outside  bool // it is in another package
}

func (s *server) references(ctx context.Context, params referenceParams) ([]location, error) {
	locations := []location{}
	c, err := s.cursorAt(ctx, params.positionParams)
	if c == nil {
		return locations, err
	}
	m, ok := c.mention()
	if !ok {
		return locations, nil
	}
	if m.kind == goSymbol {
		m.symbol = c.generatedBy(m.symbol)
	}
	results, err := c.search(ctx, m.symbol, m.name)
	if err != nil {
		return nil, err
	}
	for _, r := range results.found {
		if !r.declares || params.Context.IncludeDeclaration {
			locations = append(locations, location{s.uri(r.path), r.span})
		}
	}
	return locations, nil
}

// search takes the name that the symbol is to have.
func (c *cursor) search(ctx context.Context, target symbol, renamed string) (*search, error) {
	s := &search{cursor: c, target: target, names: c.packageNames()}
	if file, _, ok := c.declarationOf(target); ok {
		s.generated = generatedNames(file, target, renamed)
	}
	paths, err := s.paths(ctx)
	if err == nil && target.isKey() {
		return s, s.searchKey(ctx, paths, renamed)
	}
	for _, path := range paths {
		if err = ctx.Err(); err != nil {
			break
		}
		t := c.read(path)
		switch {
		case !s.mayMention(t.content):
		case isTreeFile(path):
			s.searchTrees(path, t)
		case !analysis.IsGenerated([]byte(t.content)):
			s.searchGo(path, t)
		}
	}
	return s, err
}

func (s *search) mayMention(content string) bool {
	for name := range s.generated {
		if strings.Contains(content, name) {
			return true
		}
	}
	return strings.Contains(content, s.target.name)
}

// paths returns the files to search: the package's own, and for what it exports those of all modules in its workspace.
func (s *search) paths(ctx context.Context) ([]string, error) {
	if s.target.isLocal() || !filepath.IsAbs(s.folder.dir) {
		return []string{s.doc.path}, nil
	}
	roots := []string{s.folder.dir}
	exported := slices.ContainsFunc(append(slices.Collect(maps.Keys(s.generated)), cmp.Or(s.target.owner, s.target.name)), token.IsExported)
	deep := (exported || s.target.isKey()) && s.inModule()
	if deep {
		modules, err := s.goList(ctx, "-m", "-f", "{{.Dir}}")
		if err != nil {
			return nil, err
		}
		roots = append(roots, modules...)
	}
	found := map[string]bool{}
	consider := func(path string) {
		if isTreeFile(path) || (len(s.generated) > 0 || s.target.isKey()) && filepath.Ext(path) == ".go" {
			found[path] = true
		}
	}
	for _, root := range roots {
		start := root + string(filepath.Separator) // so that a link is followed
		err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil: // what cannot be read cannot be edited either
			case !entry.IsDir():
				consider(path)
			case path != start && (!deep || isPassedOver(entry.Name())):
				return fs.SkipDir
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	for path := range s.documents {
		if filepath.Dir(path) == s.folder.dir || deep && filepath.IsAbs(path) && slices.ContainsFunc(roots, func(root string) bool { return isBelow(root, path) }) {
			consider(path)
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

func (s *search) inModule() bool {
	return filepath.IsAbs(s.folder.dir) && analysis.ImportPath(s.folder.dir) != s.folder.dir
}

// goList returns the lines that go list prints.
func (s *search) goList(ctx context.Context, args ...string) ([]string, error) {
	list := exec.CommandContext(ctx, "go", append([]string{"list"}, args...)...)
	list.Dir = s.folder.dir
	out, err := list.Output()
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' || r == '\r' }), nil
}

func isPassedOver(dir string) bool {
	return dir[0] == '.' || dir[0] == '_' || dir == "testdata" || dir == "vendor" || dir == "node_modules"
}

func isBelow(dir, path string) bool {
	below, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(below)
}

func (s *search) searchTrees(path string, t *text) {
	p, pkg := parse(path, t), analysis.ImportPath(filepath.Dir(path))
	for _, m := range indexOf(p.File, pkg, s.names) {
		if _, generated := s.generated[m.name]; m.symbol == s.target || generated && m.kind == goSymbol && m.pkg == s.target.pkg {
			s.found = append(s.found, reference{path, t, t.between(p.File, m.Pos, m.End()), m.name, m.declares, pkg != s.target.pkg})
		}
	}
	if p.failed && (pkg == s.target.pkg || strings.Contains(t.content, s.target.pkg)) {
		s.broken = path
	}
}

// searchGo goes by syntax too. Generated names are long, so others rarely have them.
func (s *search) searchGo(name string, t *text) {
	file, err := parser.ParseFile(token.NewFileSet(), "", t.content, 0)
	own := analysis.ImportPath(filepath.Dir(name)) == s.target.pkg && !strings.HasSuffix(file.Name.Name, "_test")
	qualifiers := map[string]bool{} // whether each stands for the target's package
	for _, spec := range file.Imports {
		qualifier := cmp.Or(s.names[importPath(spec)], path.Base(importPath(spec)))
		if spec.Name != nil {
			qualifier = spec.Name.Name
		}
		qualifiers[qualifier] = qualifiers[qualifier] || importPath(spec) == s.target.pkg
	}
	if !own && !strings.Contains(t.content, s.target.pkg) {
		return
	}
	if err != nil {
		s.broken = name
	}
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		ident, ok := node.(*ast.Ident)
		if !ok {
			return true
		}
		if _, generated := s.generated[ident.Name]; generated && s.isMeant(ident, stack, own || qualifiers["."], qualifiers) {
			offset := int(ident.Pos() - file.FileStart)
			s.found = append(s.found, reference{name, t, t.span(offset, offset+len(ident.Name)), ident.Name, false, !own})
		}
		return true
	})
}

// isMeant reports whether an identifier with a generated name stands for what is generated. With bare, it needs no qualifier.
func (s *search) isMeant(ident *ast.Ident, stack []ast.Node, bare bool, qualifiers map[string]bool) bool {
	// A struct that embeds a tree has a field of its name. Fields that are named like a kinds are the user's own.
	embedded := s.target.kind == treeSymbol
	switch parent := stack[len(stack)-1].(type) {
	case *ast.SelectorExpr:
		if parent.Sel != ident {
			break
		}
		if qualifier, ok := parent.X.(*ast.Ident); ok {
			if ours, isImport := qualifiers[qualifier.Name]; isImport {
				return ours
			}
		}
		return embedded
	case *ast.KeyValueExpr:
		if literal, ok := stack[len(stack)-2].(*ast.CompositeLit); ok && parent.Key == ident && !hasValuesAsKeys(literal) {
			return embedded || bare && ident.Name != s.target.name // a constant is the key of a named map
		}
	case *ast.Field:
		if parent.Type != ident {
			return embedded
		}
	case *ast.FuncDecl:
		return embedded
	}
	return bare && ident.Obj == nil // or else the file declares it, locally
}
