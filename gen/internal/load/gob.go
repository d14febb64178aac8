package load

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/gen/internal/emit"
)

// CheckGob reports the structs that encoding/gob would save without their fields, if the package imports it.
// A struct that embeds a tree gets the tree's MarshalBinary, which gob takes for that of the whole.
func (p *Package) CheckGob() {
	for _, fault := range p.gobFaults() {
		p.Problems.Add(diag.Errorf(p.WithLine(fault.field.Pos()), "%s embeds %s, so encoding/gob would save the tree and lose the other fields", fault.owner, fault.field.Name()).
			WithFix("give the field a name, or give the struct GobEncode and GobDecode methods"))
	}
}

type gobFault struct {
	owner string
	field *types.Var
}

func (p *Package) findGobFaults() (faults []gobFault) {
	files := p.compiledFiles()
	if !slices.ContainsFunc(files, func(file *ast.File) bool {
		return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return ImportPath(spec) == "encoding/gob" })
	}) {
		return nil
	}
	info := p.checkBodies(p.stubFiles) // a struct may be declared inside a function
	for _, file := range files {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			literal, ok := node.(*ast.StructType)
			if !ok {
				return true
			}
			t, name := info.TypeOf(literal), "this struct"
			if spec, ok := stack[len(stack)-1].(*ast.TypeSpec); ok && info.Defs[spec.Name] != nil {
				t, name = info.Defs[spec.Name].Type(), spec.Name.Name
			}
			if field := savedAlone(t); field != nil {
				faults = append(faults, gobFault{name, field})
			}
			return true
		})
	}
	return faults
}

// savedAlone returns the embedded field from which a struct of several fields gets a tree's MarshalBinary, or nil.
func savedAlone(t types.Type) *types.Var {
	if t == nil {
		return nil
	}
	fields, ok := t.Underlying().(*types.Struct)
	if own, _, _ := types.LookupFieldOrMethod(t, true, nil, "GobEncode"); !ok || fields.NumFields() < 2 || own != nil {
		return nil
	}
	method, path, _ := types.LookupFieldOrMethod(t, true, nil, "MarshalBinary")
	if method == nil || method.Pkg().Path() != emit.ImplPath {
		return nil
	}
	return fields.Field(path[0])
}
