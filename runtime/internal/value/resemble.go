package value

import (
	"reflect"
	"slices"
	"strings"

	"github.com/btgen/btgen/runtime/internal/wire"
)

// Resembles reports whether the struct has only gained fields, or only lost some, since it had this description.
// If it has done both, one may have been renamed or given another type, and its value must not be taken for zero.
func (p *Plan) Resembles(description string) bool {
	own, isStruct := fieldsIn(p.String())
	saved, wasStruct := fieldsIn(description)
	within := func(few, all []string) bool {
		return !slices.ContainsFunc(few, func(f string) bool { return !slices.Contains(all, f) })
	}
	recursive := strings.Contains(description, "^") // then a field that is described alike may be written otherwise
	return isStruct && wasStruct && !recursive && (within(own, saved) || within(saved, own))
}

// ReadCommon is Read for a struct that was written with a description which p Resembles. New fields stay zero.
func (p *Plan) ReadCommon(r *wire.Reader, pointer any, description string) {
	v := reflect.ValueOf(pointer).Elem()
	saved, _ := fieldsIn(description)
	r.Skip(lostWork)
	r.Tuple(len(saved))
	for _, text := range saved {
		if k := slices.IndexFunc(p.fields, func(f field) bool { return !f.tag.omitted && f.name+" "+f.String() == text }); k >= 0 {
			p.fields[k].decode(r, p.fields[k].in(v, k), 0)
		} else {
			r.Item()
		}
	}
}

// fieldsIn splits the description of a struct into those of its fields.
func fieldsIn(description string) (fields []string, isStruct bool) {
	depth, start := 0, 1
	for k, c := range description {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
		}
		if k > start && (c == ';' && depth == 1 || c == '}' && depth == 0) {
			fields, start = append(fields, description[start:k]), k+len("; ")
		}
	}
	return fields, strings.HasPrefix(description, "{")
}
