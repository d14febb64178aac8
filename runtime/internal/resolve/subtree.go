package resolve

import (
	"fmt"
	"go/ast"
	"go/token"
	"io/fs"
	"reflect"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

func (s *scope) Enter(file *syntax.File, subtree *syntax.Subtree, args []ast.Expr, report dsl.Report) dsl.Scope {
	top := &scope{binder: s.binder, file: file}
	inside, failed := top, false
	for _, field := range subtree.Params.List {
		t, unknown := top.typeOf(field.Type)
		for _, name := range field.Names {
			target := parameter{t, fmt.Sprintf("%s of %s", name, subtree.Name), "argument to " + subtree.Name.Name}
			v, p := value{}, unknown
			switch {
			case p != nil:
			case args[0] == nil:
				v, p = top.defaultOf(subtree.Defaults[name], target)
			default:
				v, p = s.argument(args[0], target)
			}
			s.finish(p, report)
			inside, args, failed = inside.with(name.Name, v), args[1:], failed || p != nil
		}
	}
	if failed {
		return nil
	}
	return inside
}

func (s *scope) defaultOf(at ast.Expr, target parameter) (value, problem) {
	target.purpose = "the default of " + target.name
	v, p := s.assign(at, target)
	if p == nil && v.constant == nil && !isNilName(at) {
		return v, failf(at, "the default of %s must be a constant, and %s is none", target.name, brief(at))
	}
	return v, p
}

// argument is assign for a subtree's parameter, which may also take a leaf that can only be a whole operand.
func (s *scope) argument(at ast.Expr, target parameter) (value, problem) {
	s.whole = nil
	v, p := s.assign(at, target)
	if p != nil && isOperandOf(s.whole, at) {
		return value{deferred: true}, nil
	}
	if p == nil && s.generated != nil && isFixed(v) && (reflect.TypeOf(v.held) != target.t || isFunction(v.held)) {
		v = value{held: passed(v, target.t)} // so that it is a value of the parameter's type wherever it is used
	}
	return v, p
}

// isOperandOf reports whether the checker comes to part when it takes a condition apart.
func isOperandOf(part, condition ast.Expr) bool {
	switch c := ast.Unparen(condition).(type) {
	case *ast.UnaryExpr:
		return c.Op == token.NOT && isOperandOf(part, c.X)
	case *ast.BinaryExpr:
		return (c.Op == token.LAND || c.Op == token.LOR) && (isOperandOf(part, c.X) || isOperandOf(part, c.Y))
	}
	return part == ast.Unparen(condition)
}

func (s *scope) Deferred(parameter string) bool {
	l := s.local(parameter)
	return l != nil && l.deferred
}

// Library is the files of a package of subtrees.
type Library struct {
	files    fs.FS
	patterns []string
}

// NewLibrary returns the library of the files that match the patterns.
func NewLibrary(files fs.FS, patterns []string) Library { return Library{files, patterns} }

// Parse parses the files that match the patterns, and puts dir before their names.
type Parse func(dir string, files fs.FS, patterns []string) ([]*syntax.File, error)

func (b *binder) Library(file *syntax.File, name *ast.Ident, report dsl.Report) *dsl.Library {
	importPath := (&scope{binder: b, file: file}).imported()[name.Name]
	key := b.prefix(importPath)
	library, registered := b.registered[key].(Library)
	switch {
	case importPath == "":
		report(diag.Errorf(name.Pos(), "undefined: %s", name).WithFix("import its package in this file"))
		return nil
	case !registered || library.files == nil:
		report(diag.Errorf(name.Pos(), "no library is registered as %q", key).WithFix("register its files with dyn.Library"))
		return nil
	case b.libraries[key] != nil:
		return b.libraries[key]
	}
	files, err := b.parse(key, library.files, library.patterns)
	if err != nil {
		report(diag.Errorf(name.Pos(), "library %s: %v", key, err))
		return nil
	}
	for _, file := range files {
		b.libraryOf[file] = key
	}
	b.libraries[key] = &dsl.Library{Path: importPath, Name: b.packageName(importPath), Files: files}
	return b.libraries[key]
}
