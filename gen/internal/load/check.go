package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"sync"

	"github.com/btgen/btgen/dsl/diag"
)

// check sets Types, once. Errors in the user's Go matter only where a tree meets them.
func (p *Package) check() {
	if p.Types != nil {
		return
	}
	name := checkedName{p.Path, p.tested != nil}
	if p.checked = p.loader.Cache.checked[name]; p.Types == nil {
		p.checkDeclarations()
		p.loader.Cache.checked[name] = p.checked
	}
	if p.resetScope(); p.stubErr != nil {
		p.Problems.Add(diag.Errorf(p.Files[0].Pos(), "%v", p.stubErr))
	}
}

func (p *Package) checkDeclarations() {
	p.checking = true
	defer func() { p.checking = false }()
	p.collectNames()
	config := p.loader.typesConfig(func(err error) {
		if typeErr, ok := errors.AsType[types.Error](err); ok && !typeErr.Soft {
			p.typeErrors = append(p.typeErrors, typeErr)
		}
	})
	config.IgnoreFuncBodies = true
	p.stubFiles = p.stubs()
	p.Types, _ = config.Check(p.Path, p.Fset, append(p.compiledFiles(), p.stubFiles...), nil)
	for _, name := range p.Types.Scope().Names() {
		p.objects = append(p.objects, p.Types.Scope().Lookup(name))
	}
	p.gobFaults, p.members = sync.OnceValue(p.findGobFaults), map[member]types.Object{}
}

// checkBodies checks the package anew, whole and with these outputs, as far as its errors allow.
func (p *Package) checkBodies(outputs []*ast.File) *types.Info {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{}}
	_, _ = p.loader.typesConfig(func(error) {}).Check(p.Path, p.Fset, append(p.compiledFiles(), outputs...), info)
	return info
}

func (l *loader) typesConfig(onError func(error)) *types.Config {
	return &types.Config{Importer: l, FakeImportC: true, Sizes: types.SizesFor("gc", l.target.GOARCH), Error: onError}
}

// Cause returns the error in the user's Go that most likely left an object, which may be nil, without a type. It may be "".
func (p *Package) Cause(object types.Object) string {
	var cause string
	for _, err := range p.typeErrors {
		at := p.Fset.Position(err.Pos)
		if at.Filename == stubName {
			continue
		}
		message, _, _ := strings.Cut(err.Msg, "\n")
		text := fmt.Sprintf("%s: %s", at, message)
		if object != nil && p.Fset.File(object.Pos()) == p.Fset.File(err.Pos) && p.Fset.Position(object.Pos()).Line == at.Line {
			return text
		}
		cause = cmp.Or(cause, text)
	}
	return cause
}

// Reserve returns the first of some positions that belong to no file.
func (p *Package) Reserve(count int) token.Pos { return p.loader.Sources.Reserve(count) }

// member is a field or a method of a declared type, or of a pointer to it.
type member struct {
	of      *types.TypeName
	pointer bool
	name    string
}

// Member is types.LookupFieldOrMethod for a value that is not addressable. That reads through
// all the methods of a type, and a world may have thousands, so what it finds is kept.
func (p *Package) Member(t types.Type, name string) (object types.Object, index []int, needsPointer bool) {
	key, base := member{name: name}, t
	if pointer, ok := t.(*types.Pointer); ok {
		key.pointer, base = true, pointer.Elem()
	}
	if named, ok := base.(*types.Named); ok && named.TypeArgs() == nil {
		key.of = named.Obj()
	}
	if object := p.members[key]; object != nil {
		return object, nil, false
	}
	if object, index, needsPointer = types.LookupFieldOrMethod(t, false, p.Types, name); object != nil && key.of != nil {
		p.members[key] = object
	}
	return object, index, needsPointer
}
