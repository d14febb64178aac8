package durable

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
)

// decodeAgent returns the agent that data describes. With no data it is the zero value, or a pointer to one.
// An unknown field is a mistake in a workflow's input, but in saved data it is one that a deploy has removed.
func decodeAgent[A any](data json.RawMessage, isInput bool) (agent A, err error) {
	if len(data) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(data))
		if isInput {
			decoder.DisallowUnknownFields()
		}
		if err := decoder.Decode(&agent); err != nil {
			return agent, fmt.Errorf("the agent's data is no %T: %w", agent, err)
		}
	}
	if v := reflect.ValueOf(&agent).Elem(); v.Kind() == reflect.Pointer && v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return agent, nil
}

// checkData refuses a type of which JSON would silently drop or change a part.
func checkData(t reflect.Type) error { return checkPart(t, "agent", map[reflect.Type]bool{}) }

func checkPart(t reflect.Type, path string, seen map[reflect.Type]bool) error {
	if seen[t] || savesItself(t) {
		return nil
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer:
		return checkPart(t.Elem(), path, seen)
	case reflect.Slice, reflect.Array, reflect.Map:
		return checkPart(t.Elem(), path+"[...]", seen)
	case reflect.Struct:
		return checkFields(t, path, seen)
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return fmt.Errorf(`%s is of type %s, which JSON cannot restore: give it another type, or tag the field json:"-"`, path, t)
	default:
		return nil
	}
}

func checkFields(t reflect.Type, path string, seen map[reflect.Type]bool) error {
	for f := range t.Fields() {
		path := path + "." + f.Name
		if f.Name == "_" || f.Tag.Get("json") == "-" {
			continue
		}
		if promotes := f.Anonymous && f.Type.Kind() == reflect.Struct; !f.IsExported() && !promotes {
			return fmt.Errorf(`%s is not exported, so JSON would lose it after each tick: export it, or tag it json:"-"`, path)
		}
		if err := checkPart(f.Type, path, seen); err != nil {
			return err
		}
	}
	return nil
}

func savesItself(t reflect.Type) bool {
	switch reflect.New(t).Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
		return true
	}
	return false
}
