package value

import (
	"fmt"
	"reflect"

	"github.com/btgen/btgen/runtime/internal/wire"
)

// Read fills the zero value that pointer points to. Errors are left in r.
func (p *Plan) Read(r *wire.Reader, pointer any) {
	v, lost := reflect.ValueOf(pointer).Elem(), p.work != nil && r.Skip(lostWork)
	if p.decode(r, v, 0); lost {
		p.workIn(v).Replace(true)
	}
}

func (p *Plan) decode(r *wire.Reader, v reflect.Value, depth int) {
	switch p.written() {
	case opaque:
		if !r.Null() {
			r.Damaged("a " + p.t.String() + " is not null")
		}
	case self:
		if data := r.Bytes(); r.Err() == nil {
			if err := unmarshal(v, data); err != nil {
				r.Fail(fmt.Errorf("%s %w", p.t, err))
			}
		}
	case boolean:
		v.SetBool(r.Bool())
	case signed:
		n := r.Int()
		p.mustFit(r, v.OverflowInt(n))
		v.SetInt(n)
	case unsigned:
		n := r.Uint()
		p.mustFit(r, v.OverflowUint(n))
		v.SetUint(n)
	case float:
		v.SetFloat(r.Float(p.t.Bits()))
	case complexNumber:
		r.Tuple(2)
		v.SetComplex(complex(r.Float(p.t.Bits()/2), r.Float(p.t.Bits()/2)))
	case text:
		v.SetString(r.Text())
	case moment:
		v.SetInt(int64(r.Time()))
	case optional, slice, mapping:
		p.decodeReferenced(r, v, depth+1)
	case array:
		r.Tuple(v.Len())
		p.decodeElements(r, v, depth)
	case structure:
		r.Tuple(p.kept)
		for k, f := range p.fields {
			if !f.tag.omitted {
				f.decode(r, f.in(v, k), depth)
			}
		}
	}
}

func unmarshal(v reflect.Value, data []byte) error {
	if err := v.Addr().Interface().(saver).UnmarshalBinary(data); err != nil {
		return fmt.Errorf("failed in UnmarshalBinary: %w", err)
	}
	return nil
}

func (p *Plan) mustFit(r *wire.Reader, overflows bool) {
	if overflows {
		r.Damaged("a number does not fit in " + p.t.String())
	}
}

func (p *Plan) decodeElements(r *wire.Reader, v reflect.Value, depth int) {
	for k := 0; k < v.Len() && r.Err() == nil; k++ {
		p.elem.decode(r, v.Index(k), depth)
	}
}

func (p *Plan) decodeReferenced(r *wire.Reader, v reflect.Value, depth int) {
	switch {
	case r.Null():
	case depth > maxDepth:
		r.Damaged("a value nests too deeply")
	case p.form == optional:
		if !p.elem.saves {
			r.Tuple(1)
		}
		if r.Err() == nil {
			v.Set(reflect.New(p.elem.t))
			p.elem.decode(r, v.Elem(), depth)
		}
	case p.form == slice:
		n := r.Array(p.elem.least())
		v.Set(reflect.MakeSlice(p.t, n, n))
		p.decodeElements(r, v, depth)
	default:
		v.Set(reflect.MakeMap(p.t))
		key, elem := reflect.New(p.key.t).Elem(), reflect.New(p.elem.t).Elem()
		for n := r.Map(p.key.least() + p.elem.least()); n > 0 && r.Err() == nil; n-- {
			key.SetZero()
			elem.SetZero()
			p.key.decode(r, key, depth)
			p.elem.decode(r, elem, depth)
			v.SetMapIndex(key, elem)
		}
	}
}
