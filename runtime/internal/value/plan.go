// Package value saves, restores and copies the user's structs, unexported fields included.
//
// Whatever has an identity that a copy would lose, such as a pointer or a channel, is refused unless
// it is nil. A type can save itself with encoding.BinaryMarshaler and BinaryUnmarshaler, and a field
// can be tagged: bt:"time" for a moment on the game's clock, bt:"-" to be left out, bt:"owned" for
// a pointer whose target may be duplicated, and bt:"shared" to be assigned by a copy.
package value

import (
	"encoding"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// maxDepth bounds how deeply slices, maps and pointers nest, which also catches one that holds itself.
const maxDepth = 1000

// form is how a value is written.
type form uint8

const (
	opaque   form = iota // it must be nil
	self                 // by its own methods
	optional             // a pointer that is owned, or is to a type that saves itself
	boolean
	signed
	unsigned
	float
	complexNumber
	text
	moment
	array
	structure
	slice
	mapping
)

var forms = map[reflect.Kind]form{
	reflect.Bool: boolean, reflect.String: text,
	reflect.Int: signed, reflect.Int8: signed, reflect.Int16: signed, reflect.Int32: signed, reflect.Int64: signed,
	reflect.Uint: unsigned, reflect.Uint8: unsigned, reflect.Uint16: unsigned, reflect.Uint32: unsigned, reflect.Uint64: unsigned,
	reflect.Float32: float, reflect.Float64: float, reflect.Complex64: complexNumber, reflect.Complex128: complexNumber,
	reflect.Array: array, reflect.Struct: structure, reflect.Slice: slice, reflect.Map: mapping,
}

// Plan is what is known of one type.
type Plan struct {
	t         reflect.Type
	form      form // ignoring the type's own methods
	saves     bool // it saves itself
	key, elem *Plan
	fields    []field
	kept      int   // how many fields are written
	work      []int // the index of its Work, if it has one
	owned     bool  // of a pointer: without this it can be read, but must be nil to be written or copied

	flat  bool // assigning it makes the copy that Copy would
	plain bool // nothing in it is opaque
}

type field struct {
	*Plan
	name string
	tag  tag
}

// subject is what a plan is for.
type subject struct {
	t     reflect.Type
	owned bool // its pointers are, but for those in structs, whose fields have tags of their own
}

var plans = struct {
	sync.Mutex
	known map[subject]*Plan
}{known: map[subject]*Plan{}}

// For returns the plan of a type.
func For(t reflect.Type) *Plan {
	plans.Lock()
	defer plans.Unlock()
	return plan(t, false)
}

func plan(t reflect.Type, owned bool) *Plan {
	owned = owned && t.Kind() != reflect.Struct
	if p := plans.known[subject{t, owned}]; p != nil {
		return p
	}
	p := &Plan{t: t, form: forms[t.Kind()], saves: savesItself(t), owned: owned, work: findWork(t)}
	p.flat = !holds(t, map[reflect.Type]bool{}, opaque, slice, mapping) && tagsAssign(t)
	p.plain = !holds(t, map[reflect.Type]bool{}, opaque)
	plans.known[subject{t, owned}] = p // before its parts, which may lead back to it
	if t.Kind() == reflect.Pointer && (owned || savesItself(t.Elem())) {
		p.form = optional
	}
	switch p.form {
	case mapping:
		p.key, p.elem = plan(t.Key(), false), plan(t.Elem(), owned) // a pointer that is a key is only its identity
	case array, slice, optional:
		p.elem = plan(t.Elem(), owned)
	case structure:
		for f := range t.Fields() {
			if p.fields = append(p.fields, newField(f)); !p.fields[len(p.fields)-1].tag.omitted {
				p.kept++
			}
		}
	}
	return p
}

func newField(of reflect.StructField) field {
	f := field{name: of.Name, tag: tagOf(of)}
	if f.tag.moment {
		f.Plan = &Plan{t: of.Type, form: moment, flat: true, plain: true}
	} else {
		f.Plan = plan(of.Type, f.tag.owned)
	}
	return f
}

// tagsAssign reports whether the tags in t's own memory all let a copy assign it.
func tagsAssign(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return tagsAssign(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			switch tag := tagOf(f); {
			case tag.badTag != nil:
				return false
			case tag.shared || f.Name == "_":
			case tag.omitted || !tagsAssign(f.Type):
				return false
			}
		}
	}
	return true
}

// holds reports whether t or any part of it has one of these forms.
func holds(t reflect.Type, seen map[reflect.Type]bool, wanted ...form) bool {
	if seen[t] || t == reflect.TypeFor[time.Time]() { // whose Location never changes
		return false
	}
	seen[t] = true
	var parts []reflect.Type
	switch forms[t.Kind()] {
	case mapping:
		parts = append(parts, t.Key(), t.Elem())
	case array, slice:
		parts = append(parts, t.Elem())
	case structure:
		for f := range t.Fields() {
			parts = append(parts, f.Type)
		}
	}
	return slices.Contains(wanted, forms[t.Kind()]) ||
		slices.ContainsFunc(parts, func(part reflect.Type) bool { return holds(part, seen, wanted...) })
}

type saver interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// savesItself does not trust methods that may be promoted from an embedded field,
// since they would drop the other fields.
func savesItself(t reflect.Type) bool {
	saves := func(t reflect.Type) bool {
		return t.Implements(reflect.TypeFor[saver]()) || reflect.PointerTo(t).Implements(reflect.TypeFor[saver]())
	}
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && saves(f.Type) {
				return false
			}
		}
	}
	return reflect.PointerTo(t).Implements(reflect.TypeFor[saver]())
}

func (p *Plan) written() form {
	if p.saves {
		return self
	}
	return p.form
}

// Name returns the type's name, without its package or type arguments.
func (p *Plan) Name() string {
	name, _, _ := strings.Cut(p.t.Name(), "[")
	return name
}

// Flat reports whether assigning a value does all that Copy would.
func (p *Plan) Flat() bool { return p.flat }

// String describes how values are written. Types with the same description read each other's bytes.
func (p *Plan) String() string { return p.describe(nil) }

func (p *Plan) describe(outer []*Plan) string {
	if k := slices.Index(outer, p); k >= 0 {
		return "^" + strconv.Itoa(len(outer)-k)
	}
	outer = append(outer, p)
	switch p.written() {
	case opaque:
		return "nil"
	case self:
		return "binary " + p.Name()
	case optional:
		return "*" + p.elem.describe(outer)
	case moment:
		return "time"
	case array:
		return "[" + strconv.Itoa(p.t.Len()) + "]" + p.elem.describe(outer)
	case slice:
		return "[]" + p.elem.describe(outer)
	case mapping:
		return "map[" + p.key.describe(outer) + "]" + p.elem.describe(outer)
	case structure:
		var fields []string
		for _, f := range p.fields {
			if !f.tag.omitted {
				fields = append(fields, f.name+" "+f.describe(outer))
			}
		}
		return "{" + strings.Join(fields, "; ") + "}"
	}
	return p.t.Kind().String()
}

// least returns the fewest bytes that a value takes, which is never zero.
func (p *Plan) least() (size int) {
	switch p.written() {
	case array:
		size = p.t.Len() * p.elem.least()
	case structure:
		for _, f := range p.fields {
			if !f.tag.omitted {
				size += f.least()
			}
		}
	}
	return 1 + size
}

// in returns field k of an addressable struct, settable even if it is unexported.
func (f field) in(v reflect.Value, k int) reflect.Value {
	part := v.Field(k)
	if part.CanSet() {
		return part
	}
	return reflect.NewAt(f.t, part.Addr().UnsafePointer()).Elem()
}
