// Package value saves, restores and copies the user's structs, unexported fields included.
//
// Whatever has an identity that a copy would lose, such as a pointer or a channel, is refused unless
// it is nil. A type can save itself with encoding.BinaryMarshaler and BinaryUnmarshaler, and a field
// can be tagged: bt:"time" for a moment on the game's clock, bt:"-" to be left out, and bt:"shared"
// to be assigned by a copy.
package value

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// maxDepth bounds how deeply slices and maps nest, which also catches one that holds itself.
const maxDepth = 1000

// form is how a value is written.
type form uint8

const (
	opaque   form = iota // it must be nil
	self                 // by its own methods
	optional             // a pointer to a type that saves itself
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
	kept      int // how many fields are written

	flat  bool // assigning it makes an independent copy
	plain bool // nothing in it is opaque
}

type field struct {
	*Plan
	name            string
	omitted, shared bool
	vetoes          bool
	badTag          error
}

// Vetoer is the type of a field that is left out, but may hold something that must not be lost.
type Vetoer interface {
	// Veto says why the struct cannot be saved now, or returns nil.
	Veto() error
}

var plans = struct {
	sync.Mutex
	byType map[reflect.Type]*Plan
}{byType: map[reflect.Type]*Plan{}}

// For returns the plan of a type.
func For(t reflect.Type) *Plan {
	plans.Lock()
	defer plans.Unlock()
	return plan(t)
}

func plan(t reflect.Type) *Plan {
	if p := plans.byType[t]; p != nil {
		return p
	}
	p := &Plan{t: t, form: forms[t.Kind()], saves: savesItself(t)}
	p.flat = !holds(t, map[reflect.Type]bool{}, opaque, slice, mapping)
	p.plain = !holds(t, map[reflect.Type]bool{}, opaque)
	plans.byType[t] = p // before its parts, which may lead back to it
	if t.Kind() == reflect.Pointer && savesItself(t.Elem()) {
		p.form = optional
	}
	switch p.form {
	case mapping:
		p.key, p.elem = plan(t.Key()), plan(t.Elem())
	case array, slice, optional:
		p.elem = plan(t.Elem())
	case structure:
		for f := range t.Fields() {
			if p.fields = append(p.fields, newField(f)); !p.fields[len(p.fields)-1].omitted {
				p.kept++
			}
		}
	}
	return p
}

func newField(of reflect.StructField) field {
	f := field{Plan: plan(of.Type), name: of.Name, omitted: of.Name == "_", vetoes: of.Type.Implements(reflect.TypeFor[Vetoer]())}
	switch tag := of.Tag.Get("bt"); {
	case tag == "-":
		f.omitted = true
	case tag == "shared":
		f.shared = true
	case tag == "time" && of.Type.Kind() == reflect.Int64:
		f.Plan = &Plan{t: of.Type, form: moment, flat: true, plain: true}
	case tag != "":
		f.badTag = fmt.Errorf(`has the tag bt:%q: use "-", "shared", or on a time.Duration "time"`, tag)
	}
	return f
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

// Flat reports whether assigning a value makes an independent copy.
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
			if !f.omitted {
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
			if !f.omitted {
				size += f.least()
			}
		}
	}
	return 1 + size
}

// veto returns what field k of an addressable struct has against being left out.
func (f field) veto(v reflect.Value, k int) error {
	if !f.vetoes {
		return nil
	}
	return f.in(v, k).Interface().(Vetoer).Veto()
}

// in returns field k of an addressable struct, settable even if it is unexported.
func (f field) in(v reflect.Value, k int) reflect.Value {
	part := v.Field(k)
	if part.CanSet() {
		return part
	}
	return reflect.NewAt(f.t, part.Addr().UnsafePointer()).Elem()
}
