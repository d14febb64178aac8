package cli

import (
	"context"
	"errors"
	"go/ast"
	"path"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// shapeBinder accepts any Go, and finds the .bt files of libraries.
type shapeBinder struct {
	dsl.Binder
	load func(importPath string) (*dsl.Library, error)
}

// newShapeBinder returns the binder for files in dir. It adds the libraries' syntax errors to problems.
func newShapeBinder(ctx context.Context, dir string, flags loadFlags, sources *diag.Sources, problems *diag.List) shapeBinder {
	loaded := map[string]*dsl.Library{}
	return shapeBinder{dsl.Unbound(), func(importPath string) (*dsl.Library, error) {
		if loaded[importPath] == nil {
			pkg, err := findImport(ctx, dir, importPath, flags)
			if err != nil {
				return nil, err
			}
			files, err := parseTrees(sources, pkg.Dir, "", flags, problems)
			if err != nil {
				return nil, err
			}
			loaded[importPath] = &dsl.Library{Path: importPath, Name: pkg.Name, Files: files}
		}
		return loaded[importPath], nil
	}}
}

// findImport asks the go command for a package, which may be in the module cache or a vendor folder.
func findImport(ctx context.Context, dir, importPath string, flags loadFlags) (*packages.Package, error) {
	if err := module.CheckImportPath(importPath); err != nil {
		return nil, err
	}
	config := &packages.Config{Context: ctx, Dir: dir, Mode: packages.NeedName | packages.NeedFiles}
	if flags.tags != "" {
		config.BuildFlags = []string{"-tags=" + strings.Join(flags.tagList(), ",")}
	}
	switch listed, err := packages.Load(config, importPath); {
	case err != nil:
		return nil, err
	case len(listed) != 1:
		return nil, errors.New("there is no such package")
	case listed[0].Dir == "" && len(listed[0].Errors) > 0:
		return nil, errors.New(strings.Join(strings.Fields(listed[0].Errors[0].Msg), " "))
	default:
		return listed[0], nil
	}
}

// Library implements [dsl.Binder]. Asking for a package's name takes a run of the go command, so it tries the likely import first.
func (b shapeBinder) Library(file *syntax.File, name *ast.Ident, report dsl.Report) *dsl.Library {
	var unlikely []string
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if spec.Name != nil && spec.Name.Name == name.Name || spec.Name == nil && path.Base(importPath) == name.Name {
			library, err := b.load(importPath)
			if err != nil {
				report(diag.Errorf(name.Pos(), "cannot include subtrees from %s: %v", name, err))
			}
			return library
		}
		if spec.Name == nil {
			unlikely = append(unlikely, importPath)
		}
	}
	for _, importPath := range unlikely {
		if library, err := b.load(importPath); err == nil && library.Name == name.Name {
			return library
		}
	}
	report(diag.Errorf(name.Pos(), "this file imports no package %s", name).WithFix(`add import "path/to/%s"`, name))
	return nil
}
