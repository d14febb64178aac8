package load

import (
	"go/ast"
	"go/token"
	"iter"
	"path"
)

// collectNames sets Declared, Imported and Taken.
func (p *Package) collectNames() {
	p.Declared, p.Imported, p.Taken = map[string]bool{}, map[string]bool{}, map[string]token.Pos{}
	for _, file := range p.goFiles {
		add := func(set map[string]bool, name string, pos token.Pos) {
			if set[name] = true; file.built && !p.Taken[name].IsValid() {
				p.Taken[name] = pos
			}
		}
		for name, pos := range declarations(file.File) {
			add(p.Declared, name, pos)
		}
		for _, spec := range file.Imports {
			for _, name := range p.importedNames(spec) {
				add(p.Imported, name, spec.Pos())
			}
		}
	}
}

// ImportName returns the name that an import declares.
func (p *Package) ImportName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return p.loader.packageName(ImportPath(spec))
}

// importedNames returns the names that an import puts in its file's scope, as far as they are known.
func (p *Package) importedNames(spec *ast.ImportSpec) []string {
	if name := p.ImportName(spec); name != "." {
		return []string{name}
	}
	var names []string
	if pkg, err := p.loader.Import(ImportPath(spec)); err == nil {
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// packageName has to guess for what only tests or other builds import.
func (l *loader) packageName(importPath string) string {
	if pkg := l.sources[importPath]; pkg != nil {
		return pkg.Name
	}
	if pkg := l.listed[importPath]; pkg != nil && pkg.Name != "" {
		return pkg.Name
	}
	return path.Base(importPath)
}

// declarations yields a file's package-level names, and its methods as Type.Method.
func declarations(file *ast.File) iter.Seq2[string, token.Pos] {
	return func(yield func(string, token.Pos) bool) {
		for _, decl := range file.Decls {
			prefix, names := declared(decl)
			for _, name := range names {
				if !yield(prefix+name.Name, name.Pos()) {
					return
				}
			}
		}
	}
}

func declared(decl ast.Decl) (prefix string, names []*ast.Ident) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv.NumFields() == 0 {
			return "", []*ast.Ident{decl.Name}
		}
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				return receiver.Name + ".", []*ast.Ident{decl.Name}
			}
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return "", names
}
