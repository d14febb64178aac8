package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// goCode is what the directory's Go files declare.
type goCode struct {
	agent     string // the name of the agent's type
	hasAgent  bool
	generates bool // some file has the go:generate directive

	files    []*stubFile      // those that an import wrote and nobody has edited
	byNode   map[string]*stub // those with a directive, by the editor's name
	unmarked map[string]*stub // the other structs and functions that could be a node, by their Go name

	declarations []declaration
}

// declaration is a type or a function of the package.
type declaration struct {
	node ast.Node // an *ast.TypeSpec or an *ast.FuncDecl
	doc  *ast.CommentGroup
	home *stubFile // nil in a file that is not ours to change
}

const (
	agentDirective    = directive + "agent"
	generateDirective = "//go:generate go tool btgen gen"
)

func (f *folder) readGo(path string, text []byte) error {
	file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return fmt.Errorf("cannot tell which stubs are missing: %w", err)
	}
	if strings.HasSuffix(file.Name.Name, "_test") {
		return nil
	}
	generates := slices.ContainsFunc(bytes.Split(text, []byte("\n")), func(line []byte) bool {
		return bytes.HasPrefix(line, []byte("//go:generate ")) && bytes.Contains(line, []byte("btgen"))
	})
	f.generates = f.generates || generates
	var home *stubFile
	if s := readStamp(filepath.Base(path), text); s != nil && !s.edited {
		home = &stubFile{name: s.name, old: s, generates: generates}
		f.files = append(f.files, home)
	}
	declare := func(node ast.Node, doc *ast.CommentGroup) {
		if !strings.HasSuffix(path, "_test.go") {
			f.declarations = append(f.declarations, declaration{node, doc, home})
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if declare(decl, decl.Doc); decl.Recv == nil {
				f.goNames.take(decl.Name.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					declare(spec, cmp.Or(spec.Doc, decl.Doc))
					f.goNames.take(spec.Name.Name)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						f.goNames.take(name.Name)
					}
				}
			}
		}
	}
	return nil
}

// directive returns the declaration's own, or "".
func (d declaration) directive() string {
	if d.doc != nil {
		for _, c := range d.doc.List {
			if strings.HasPrefix(c.Text, directive) {
				return strings.TrimSpace(c.Text)
			}
		}
	}
	return ""
}

// findAgent takes the type with the directive, or else one that is called Agent.
func (f *folder) findAgent() {
	for _, d := range f.declarations {
		spec, ok := d.node.(*ast.TypeSpec)
		if ok && (d.directive() == agentDirective || spec.Name.Name == "Agent" && !f.hasAgent) {
			f.agent, f.hasAgent = spec.Name.Name, true
			if d.home != nil {
				d.home.agent = true
			}
		}
	}
	if !f.hasAgent {
		f.agent = f.goNames.claim("Agent")
	}
}

// findStubs reads how each node's code is declared now, whatever a person has made of it.
func (f *folder) findStubs() {
	f.findAgent()
	f.byNode, f.unmarked = map[string]*stub{}, map[string]*stub{}
	ticks := map[string]bool{}
	for _, d := range f.declarations {
		if method, ok := d.node.(*ast.FuncDecl); ok && method.Name.Name == "Tick" {
			ticks[subject(method)] = true
		}
	}
	for _, d := range f.declarations {
		var s *stub
		var isNode bool
		switch node := d.node.(type) {
		case *ast.TypeSpec:
			s, isNode = structStub(node), ticks[node.Name.Name] && node.Name.Name != f.agent
		case *ast.FuncDecl:
			if s, isNode = f.functionStub(node), subject(node) == f.agent; isNode {
				f.goNames.take(s.name) // a function may not have the name of the agent's method
			}
		}
		fields := splitFields(d.directive())
		if len(fields) == 0 {
			if isNode {
				f.unmarked[s.name] = s
			}
			continue
		}
		s.category, s.node, s.doc, s.home = fields[0].key, fields[0].value, comment(d.doc.Text()), d.home
		s.pair(fields[1:])
		if f.byNode[s.node] = s; d.home != nil {
			d.home.stubs = append(d.home.stubs, s)
		}
	}
}

// subject returns the type of a method's receiver or of a function's first parameter, without * or [].
func subject(function *ast.FuncDecl) string {
	if fields := cmp.Or(function.Recv, function.Type.Params).List; len(fields) > 0 {
		return strings.TrimLeft(types.ExprString(fields[0].Type), "[]*")
	}
	return ""
}

func structStub(spec *ast.TypeSpec) *stub {
	s := &stub{name: spec.Name.Name, form: structForm}
	if fields, ok := spec.Type.(*ast.StructType); ok {
		s.params = paramsOf(fields.Fields)
	}
	return s
}

func (f *folder) functionStub(function *ast.FuncDecl) *stub {
	s := &stub{name: function.Name.Name, form: instantForm}
	if strings.Contains(types.ExprString(function.Type), "bt.Status") {
		s.form = taskForm
	}
	s.params = slices.DeleteFunc(paramsOf(function.Type.Params), func(p *param) bool { // those that the tree passes
		return p.goType == "[]bool" || slices.Contains([]string{f.agent, "bt.Task", "bt.Status"}, strings.TrimLeft(p.goType, "[]*"))
	})
	return s
}

func paramsOf(fields *ast.FieldList) (params []*param) {
	for _, field := range fields.List {
		for _, name := range field.Names {
			params = append(params, &param{name: name.Name, goType: types.ExprString(field.Type)})
		}
	}
	return params
}
