package bind

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// dataType describes the type of a variable or a struct.
func (b *Binder) dataType(at ast.Expr, t types.Type) (*dsl.Type, *problem) {
	code, p := b.typeCode(at, t)
	if p != nil {
		return nil, p
	}
	if b.dataTypes[t] == nil {
		b.dataTypes[t] = &dsl.Type{
			ID: types.TypeString(types.Unalias(t), nil), Name: b.spell(t),
			Incomparable: b.firstPart(t, incomparable), Unsavable: b.firstPart(t, unsavable), Plain: b.firstPart(t, pointing) == "",
			Ref: &gocode.DataType{Type: t, Code: code, Compared: func() []gocode.Compared { return b.compared(t, "") }},
		}
	}
	return b.dataTypes[t], nil
}

// A partTest says whether a type is what is looked for and, if not, which of its parts to look at.
type partTest func(t types.Type) (found bool, parts []types.Type)

// firstPart spells the first part of t that a test finds, or returns "".
func (b *Binder) firstPart(t types.Type, test partTest) string {
	seen := map[types.Type]bool{}
	for queue := []types.Type{t}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		found, parts := test(queue[0])
		if found {
			return b.spell(queue[0])
		}
		seen[queue[0]], queue = true, append(queue, parts...)
	}
	return ""
}

// inlineParts returns the types that a value holds in its own memory.
func inlineParts(t types.Type) (parts []types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return []types.Type{t.Elem()}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	}
	return parts
}

func incomparable(t types.Type) (bool, []types.Type) {
	return types.IsInterface(t) || is[*types.Slice](t) || is[*types.Map](t) || is[*types.Signature](t), inlineParts(t)
}

func pointing(t types.Type) (bool, []types.Type) {
	return !hasInfo(t, types.IsBoolean|types.IsNumeric) && !is[*types.Array](t) && !is[*types.Struct](t), inlineParts(t)
}

func floating(t types.Type) (bool, []types.Type) {
	return hasInfo(t, types.IsFloat|types.IsComplex), inlineParts(t)
}

func hasInfo(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func unsavable(t types.Type) (found bool, parts []types.Type) {
	if savesItself(t) {
		return false, nil
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.UnsafePointer || t.Kind() == types.Uintptr, nil
	case *types.Pointer:
		return !savesItself(t.Elem()), nil
	case *types.Map:
		return false, []types.Type{t.Key(), t.Elem()}
	case *types.Slice:
		return false, []types.Type{t.Elem()}
	case *types.Array:
		return false, []types.Type{t.Elem()}
	case *types.Struct:
		for k := range t.NumFields() {
			if t.Field(k).Name() != "_" && !slices.Contains(tagWords(t, k), "-") {
				parts = append(parts, savedAs(t.Field(k).Type(), slices.Contains(tagWords(t, k), "owned"))...)
			}
		}
		return false, parts
	}
	return true, nil
}

// savedAs returns the types that saving a field writes. The pointers in an owned one are followed.
func savedAs(t types.Type, owned bool) []types.Type {
	var keys []types.Type
	for seen := map[types.Type]bool{}; owned && !seen[t] && !savesItself(t); {
		holder, ok := t.Underlying().(interface{ Elem() types.Type })
		if !ok || is[*types.Chan](t) {
			break
		}
		if mapping, ok := holder.(*types.Map); ok {
			keys = append(keys, mapping.Key())
		}
		seen[t], t = true, holder.Elem()
	}
	return append(keys, t)
}

// savesItself does not count methods that are promoted from an embedded field, as saving does not.
func savesItself(t types.Type) bool {
	methods := types.NewMethodSet(types.NewPointer(t))
	own := func(name string) bool {
		method := methods.Lookup(nil, name)
		return method != nil && len(method.Index()) == 1
	}
	return own("MarshalBinary") && own("UnmarshalBinary")
}

// tagWords returns what the bt tag of a struct's field says.
func tagWords(t *types.Struct, field int) []string {
	words := strings.Split(reflect.StructTag(t.Tag(field)).Get("bt"), ",")
	for k, word := range words {
		words[k] = strings.TrimSpace(word)
	}
	return words
}

// compared returns the parts by which two values of a comparable type are compared, so that a NaN equals a NaN.
func (b *Binder) compared(t types.Type, path string) []gocode.Compared {
	const most = 16 // parts that are worth spelling out
	if b.firstPart(t, floating) == "" {
		return []gocode.Compared{{Path: path}}
	}
	var parts []gocode.Compared
	switch u := t.Underlying().(type) {
	case *types.Array:
		for k := range min(u.Len(), most+1) {
			if len(parts) <= most {
				parts = append(parts, b.compared(u.Elem(), path+"["+strconv.FormatInt(k, 10)+"]")...)
			}
		}
	case *types.Struct:
		for field := range u.Fields() {
			if !b.canName(field) && field.Name() != "_" {
				parts = append(parts, gocode.Compared{How: gocode.ByRuntime})
			} else if field.Name() != "_" && len(parts) <= most {
				parts = append(parts, b.compared(field.Type(), path+"."+field.Name())...)
			}
		}
	default:
		parts = []gocode.Compared{{Path: path, How: gocode.AsFloat}}
	}
	switch {
	case len(parts) == 0:
		return []gocode.Compared{{Path: path}}
	case hasInfo(t, types.IsComplex) || len(parts) > most || slices.Contains(parts, gocode.Compared{How: gocode.ByRuntime}):
		return []gocode.Compared{{Path: path, How: gocode.ByRuntime}}
	}
	return parts
}

func (b *Binder) canName(object types.Object) bool {
	return object.Exported() || object.Pkg() == nil || object.Pkg() == b.pkg.Types
}
