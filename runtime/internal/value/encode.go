package value

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/internal/wire"
)

var errTooDeep = errors.New("nests too deeply, or holds itself")

// fieldError says where in a value something went wrong.
type fieldError struct {
	path string
	err  error
}

func (e *fieldError) Error() string { return "field " + e.path + " " + e.err.Error() }
func (e *fieldError) Unwrap() error { return e.err }

// under puts a step in front of an error's path.
func under(step string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := err.(*fieldError); ok { //nolint:errorlint // one that a user's method wrapped has a path of its own
		return &fieldError{fmt.Sprintf("%.200s", step+inner.path), inner.err}
	}
	return &fieldError{step, err}
}

func refuse(v reflect.Value) error {
	if v.IsZero() {
		return nil
	}
	return refusal{v.Type()}
}

// refusal is the error for a value of this type that is not nil.
type refusal struct{ t reflect.Type }

func (r refusal) Error() string {
	if r.t.Kind() == reflect.Pointer {
		return fmt.Sprintf(`holds a non-nil %s: keep an id instead, tag the field bt:"owned" if nothing else points there, or tag it bt:"-"`, r.t)
	}
	return fmt.Sprintf(`holds a non-nil %s: keep an id instead, give the type MarshalBinary and UnmarshalBinary, or tag the field bt:"-"`, r.t)
}

// Unnamed rewords an error of Append or Copy for a value that is not a node's struct, and so goes by what and not by its type.
func (p *Plan) Unnamed(what string, err error) error {
	inner, ok := errors.AsType[*fieldError](err)
	if !ok {
		return err
	}
	path := strings.TrimPrefix(inner.path, p.Name())
	if refused, ok := errors.AsType[refusal](inner.err); ok && !strings.Contains(path, ".") { // there is no field to tag
		return fmt.Errorf("%s%s holds a non-nil %s: keep an id instead", what, path, refused.t)
	}
	return fmt.Errorf("%s%s %w", what, path, inner.err)
}

func marshal(v reflect.Value) ([]byte, error) {
	data, err := v.Addr().Interface().(saver).MarshalBinary()
	if err != nil {
		return nil, fmt.Errorf("failed in MarshalBinary: %w", err)
	}
	return data, nil
}

// Append appends the value that pointer points to.
func (p *Plan) Append(b []byte, pointer any) ([]byte, error) {
	v := reflect.ValueOf(pointer).Elem()
	if p.awaitsWork(v) {
		b = append(b, lostWork...)
	}
	b, err := p.encode(b, v, 0)
	return b, under(p.Name(), err)
}

func (p *Plan) encode(b []byte, v reflect.Value, depth int) ([]byte, error) {
	switch p.written() {
	case opaque:
		return wire.AppendNull(b), refuse(v)
	case self:
		data, err := marshal(v)
		return wire.AppendBytes(b, data), err
	case boolean:
		return wire.AppendBool(b, v.Bool()), nil
	case signed:
		return wire.AppendInt(b, v.Int()), nil
	case unsigned:
		return wire.AppendUint(b, v.Uint()), nil
	case float:
		return wire.AppendFloat(b, v.Float(), p.t.Bits()), nil
	case complexNumber:
		bits := p.t.Bits() / 2
		return wire.AppendFloat(wire.AppendFloat(wire.AppendArray(b, 2), real(v.Complex()), bits), imag(v.Complex()), bits), nil
	case text:
		return wire.AppendText(b, v.String()), nil
	case moment:
		return wire.AppendTime(b, time.Duration(v.Int())), nil
	case array:
		return p.encodeElements(b, v, depth)
	case structure:
		return p.encodeFields(b, v, depth)
	}
	switch {
	case v.IsNil():
		return wire.AppendNull(b), nil
	case p.form == optional && !p.owned:
		return b, refuse(v)
	case depth == maxDepth:
		return b, errTooDeep
	case p.form == optional:
		if !p.elem.saves { // or a pointer to a nil slice would come back nil
			b = wire.AppendArray(b, 1)
		}
		return p.elem.encode(b, v.Elem(), depth+1)
	case p.form == slice:
		return p.encodeElements(b, v, depth+1)
	}
	return p.encodeMap(b, v, depth+1)
}

func (p *Plan) encodeFields(b []byte, v reflect.Value, depth int) (_ []byte, err error) {
	b = wire.AppendArray(b, p.kept)
	for k, f := range p.fields {
		if f.tag.badTag != nil {
			return b, under("."+f.name, f.tag.badTag)
		}
		if f.tag.omitted {
			continue
		}
		if b, err = f.encode(b, f.in(v, k), depth); err != nil {
			return b, under("."+f.name, err)
		}
	}
	return b, nil
}

func (p *Plan) encodeElements(b []byte, v reflect.Value, depth int) (_ []byte, err error) {
	b = wire.AppendArray(b, v.Len())
	for k := range v.Len() {
		if b, err = p.elem.encode(b, v.Index(k), depth); err != nil {
			return b, under(fmt.Sprintf("[%d]", k), err)
		}
	}
	return b, nil
}

func (p *Plan) encodeMap(b []byte, v reflect.Value, depth int) ([]byte, error) {
	entries := make([][]byte, 0, v.Len())
	key, elem := reflect.New(p.key.t).Elem(), reflect.New(p.elem.t).Elem()
	for it := v.MapRange(); it.Next(); {
		key.SetIterKey(it)
		elem.SetIterValue(it)
		entry, err := p.key.encode(nil, key, depth)
		if err == nil {
			entry, err = p.elem.encode(entry, elem, depth)
		}
		if err != nil {
			return b, under("[...]", err)
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, bytes.Compare) // so that equal states give equal bytes
	return append(wire.AppendMap(b, len(entries)), bytes.Join(entries, nil)...), nil
}
