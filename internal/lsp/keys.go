package lsp

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/gen/analysis"
)

// A key belongs to the agent, and to no package: a library or a plugged tree shares it with its host, and Go writes it as a string.
// So all keys of one sort and spelling in the workspace are taken for one.

func (s symbol) isKey() bool { return s.kind == socketSymbol || s.kind == cooldownSymbol }

// keyCalls has the functions and methods that take a key, and its place among their arguments, counted from the last.
var keyCalls = map[string]struct {
	kind    symbolKind
	fromEnd int
}{
	"Plug": {socketSymbol, 2}, "Unplug": {socketSymbol, 1}, "Socket": {socketSymbol, 1}, "Plugged": {socketSymbol, 1},
	"SharedCooldown": {cooldownSymbol, 1},
}

// goKeys is what the workspace's Go says of one sort of key.
type goKeys struct {
	kind      symbolKind
	given     []goKey
	constants map[string][]goKey // by name, whatever their package
}

// goKey is an expression in a Go file.
type goKey struct {
	reference        // to the inside of a string
	literal   bool   // or else it is a name, or something that has to be computed
	constant  string // the name
}

// searchKey finds a key, and sets obstacle if it cannot have the new name.
func (s *search) searchKey(ctx context.Context, paths []string, renamed string) error {
	keys := goKeys{kind: s.target.kind, constants: map[string][]goKey{}}
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return err
		}
		if t := s.read(path); isTreeFile(path) {
			s.noteKeys(renamed, s.keysIn(path, t, renamed)...)
		} else if !analysis.IsGenerated([]byte(t.content)) && keys.add(path, t) != nil && strings.Contains(t.content, s.target.name) {
			s.broken = path
		}
	}
	for _, given := range keys.given {
		values := []goKey{given}
		if known := keys.constants[given.constant]; len(known) > 0 {
			values = known
		}
		for _, value := range values {
			if value.literal {
				s.noteKeys(renamed, value.reference)
			} else {
				s.obstacle = fmt.Errorf("the key at %s is not a constant string, and may be %s", given.place(), s.target.name)
			}
		}
	}
	if renamed == s.target.name {
		return nil
	}
	return s.searchDependencies(ctx, paths, renamed)
}

func (r reference) place() string {
	return fmt.Sprintf("%s:%d", filepath.Base(r.path), r.span.Start.Line+1)
}

func (s *search) noteKeys(renamed string, keys ...reference) {
	for _, r := range keys {
		switch {
		case r.name == s.target.name && !slices.Contains(s.found, r):
			s.found = append(s.found, r)
		case r.name != s.target.name && r.name == renamed:
			s.obstacle = fmt.Errorf("%s is another key at %s", renamed, r.place())
		}
	}
}

// keysIn returns the keys of a .bt file that have the target's sort, and its old or its new name.
func (s *search) keysIn(path string, t *text, renamed string) (keys []reference) {
	if !strings.Contains(t.content, s.target.name) && !strings.Contains(t.content, renamed) {
		return nil
	}
	p := parse(path, t)
	for _, m := range indexOf(p.File, "", nil) {
		if m.kind == s.target.kind && (m.name == s.target.name || m.name == renamed) {
			keys = append(keys, reference{path: path, text: t, span: t.between(p.File, m.Pos, m.End()), name: m.name, declares: m.declares})
		}
	}
	if p.failed {
		s.broken = path
	}
	return keys
}

// searchDependencies looks for either name in the trees of other modules, which cannot be edited.
func (s *search) searchDependencies(ctx context.Context, searched []string, renamed string) error {
	if !s.inModule() {
		return nil
	}
	patterns := []string{"-e", "-deps", "-f", "{{if not .Standard}}{{.Dir}}{{end}}", "--", "work"}
	for _, spec := range s.Imports { // which no Go imports until it is generated
		patterns = append(patterns, importPath(spec))
	}
	dirs, err := s.goList(ctx, patterns...)
	for _, dir := range dirs {
		for _, path := range treeFilesIn(dir) {
			if _, editable := slices.BinarySearch(searched, path); editable {
				continue
			}
			for _, r := range s.keysIn(path, s.read(path), renamed) {
				s.obstacle = fmt.Errorf("%s is also a key at %s, outside this workspace", r.name, r.place())
			}
		}
	}
	return err
}

func treeFilesIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // what cannot be read cannot be compiled either
	for _, entry := range entries {
		if isTreeFile(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// add goes by syntax, as all searches do.
func (k *goKeys) add(path string, t *text) error {
	file, err := parser.ParseFile(token.NewFileSet(), "", t.content, 0)
	keyOf := func(x ast.Expr) goKey {
		key := goKey{reference: reference{path: path, text: t}}
		from, to := int(x.Pos()-file.FileStart), int(x.End()-file.FileStart)
		switch x := ast.Unparen(x).(type) {
		case *ast.BasicLit:
			key.name, _ = strconv.Unquote(x.Value)
			key.literal, from, to = true, int(x.Pos()-file.FileStart)+1, int(x.End()-file.FileStart)-1
		case *ast.Ident:
			if x.Obj == nil || x.Obj.Kind == ast.Con { // or else the file declares it as something else
				key.constant = x.Name
			}
		case *ast.SelectorExpr:
			key.constant = x.Sel.Name
		}
		key.span = t.span(from, max(from, to))
		return key
	}
	for node := range ast.Preorder(file) {
		for _, x := range k.keysOf(node) {
			k.given = append(k.given, keyOf(x))
		}
		if decl, ok := node.(*ast.GenDecl); ok && decl.Tok == token.CONST {
			for _, spec := range decl.Specs {
				spec := spec.(*ast.ValueSpec)
				for n, value := range spec.Values[:min(len(spec.Values), len(spec.Names))] {
					k.constants[spec.Names[n].Name] = append(k.constants[spec.Names[n].Name], keyOf(value))
				}
			}
		}
	}
	return err
}

// keysOf returns the keys that a call is given, or those of the Plugs of a durable.Tree.
func (k *goKeys) keysOf(node ast.Node) (keys []ast.Expr) {
	switch node := node.(type) {
	case *ast.CallExpr:
		fun := node.Fun
		if instance, ok := fun.(*ast.IndexListExpr); ok {
			fun = instance.X
		}
		if selector, ok := fun.(*ast.SelectorExpr); ok {
			if call := keyCalls[selector.Sel.Name]; call.kind == k.kind && len(node.Args) >= call.fromEnd && !isSystemCall(selector, node) {
				return []ast.Expr{node.Args[len(node.Args)-call.fromEnd]}
			}
		}
	case *ast.KeyValueExpr:
		if field, ok := node.Key.(*ast.Ident); !ok || field.Name != "Plugs" || k.kind != socketSymbol {
			return nil
		}
		plugs, ok := node.Value.(*ast.CompositeLit)
		if !ok {
			return []ast.Expr{node.Value}
		}
		for _, plug := range plugs.Elts {
			if pair, ok := plug.(*ast.KeyValueExpr); ok {
				keys = append(keys, pair.Key)
			}
		}
	}
	return keys
}

// isSystemCall tells the Socket of a network from that of package dyn.
func isSystemCall(fun *ast.SelectorExpr, call *ast.CallExpr) bool {
	return fun.Sel.Name == "Socket" && len(call.Args) > 1
}
