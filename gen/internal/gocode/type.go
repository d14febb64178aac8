package gocode

import (
	"go/types"
	"slices"
	"strings"
)

// Type returns the code that names t in the package from, or nil if nothing can.
func Type(t types.Type, from *types.Package) Code {
	if !nameable(t, from) {
		if t = types.Unalias(t); !nameable(t, from) {
			return nil
		}
	}
	// go/types spells the type, with a mark for each package. A quoted tag never holds the mark.
	const mark = "\x00"
	var packages []*types.Package
	pieces := strings.Split(types.TypeString(t, func(pkg *types.Package) string {
		if pkg == from {
			return ""
		}
		packages = append(packages, pkg)
		return mark
	}), mark+".")
	var b builder
	b.add(Raw(pieces[0]))
	for k, piece := range pieces[1:] {
		end := strings.IndexAny(piece+" ", " ,;()[]{}")
		b.add(Qualified(packages[k], piece[:end]))
		b.add(Raw(piece[end:]))
	}
	return b.done()
}

func nameable(t types.Type, from *types.Package) bool {
	all := func(parts ...types.Type) bool {
		return !slices.ContainsFunc(parts, func(part types.Type) bool { return !nameable(part, from) })
	}
	members := func(count int, at func(int) types.Object, named bool) bool {
		for k := range count {
			if m := at(k); named && !m.Exported() && m.Pkg() != from || !all(m.Type()) {
				return false
			}
		}
		return true
	}
	switch t := t.(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return true
		}
		return t.Kind() != types.Invalid && from.Scope().Lookup(t.Name()) == nil
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		return visible(t.Obj(), from) && all(slices.Collect(t.TypeArgs().Types())...)
	case *types.Map:
		return all(t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		return all(t.Elem())
	case *types.Signature:
		return all(t.Params(), t.Results())
	case *types.Tuple:
		return members(t.Len(), func(k int) types.Object { return t.At(k) }, false)
	case *types.Struct:
		return members(t.NumFields(), func(k int) types.Object { return t.Field(k) }, true)
	case *types.Interface:
		return all(slices.Collect(t.EmbeddedTypes())...) &&
			members(t.NumExplicitMethods(), func(k int) types.Object { return t.ExplicitMethod(k) }, true)
	}
	return false
}

func visible(name *types.TypeName, from *types.Package) bool {
	switch pkg := name.Pkg(); pkg {
	case nil:
		return from.Scope().Lookup(name.Name()) == nil
	case from:
		return true
	default:
		return name.Exported() && Importable(pkg.Path(), from.Path())
	}
}

// Importable reports whether Go's rule for internal packages lets the package at from import the one at path.
func Importable(path, from string) bool {
	at := strings.LastIndex("/"+path+"/", "/internal/")
	return at < 0 || at > 0 && strings.HasPrefix(from+"/", path[:at])
}

// DataType is the Ref of every dsl.Type that the generator binds.
type DataType struct {
	Type types.Type
	Code Code
	// Compared returns the parts that two values must have in common to be the same.
	Compared func() []Compared
}

func (t *DataType) String() string { return t.Code.String() }

// Compared is a part of a value, and how to compare it.
type Compared struct {
	Path string // such as ".Spot[1]", or "" for the whole
	How  Comparison
}

// Comparison is a way to compare.
type Comparison uint8

// The ways.
const (
	ByOperator Comparison = iota
	AsFloat               // a NaN equals a NaN
	ByRuntime             // it has floats that the package cannot name, or too many
)
