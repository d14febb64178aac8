package value

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// shownLength is about how many bytes of a value a trace shows.
const shownLength = 120

// Show writes a value for a trace. It follows no pointers, and gives up on a long value, so it takes little time.
func Show(v reflect.Value) string {
	var s shown
	if s.value(v); s.Len() > shownLength {
		return strings.ToValidUTF8(s.String()[:shownLength], "") + "…"
	}
	return s.String()
}

type shown struct{ strings.Builder }

func (s *shown) value(v reflect.Value) {
	if s.named(v) {
		return
	}
	switch v.Kind() {
	case reflect.String:
		s.WriteString(strconv.Quote(v.String()[:min(v.Len(), shownLength)]))
	case reflect.Array, reflect.Slice:
		s.list("[]", v.Len(), func(k int) { s.value(v.Index(k)) })
	case reflect.Struct:
		fields := slices.DeleteFunc(slices.Collect(v.Type().Fields()), isHidden)
		s.list("{}", len(fields), func(k int) {
			s.WriteString(fields[k].Name + ": ")
			s.value(v.FieldByIndex(fields[k].Index))
		})
	case reflect.Map:
		fmt.Fprintf(s, "a map of %d", v.Len())
	case reflect.Interface, reflect.Pointer, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		s.reference(v)
	default:
		fmt.Fprint(s, v)
	}
}

// named writes a value that has a String method, unless that gives whole lines, as an agent's does that embeds its tree.
func (s *shown) named(v reflect.Value) bool {
	if v.CanAddr() && !v.CanInterface() {
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	if !v.CanInterface() {
		return false
	}
	switch v.Interface().(type) {
	case fmt.Stringer, error:
		if text := fmt.Sprint(v.Interface()); !strings.HasSuffix(text, "\n") {
			s.WriteString(text)
			return true
		}
	}
	return false
}

func (s *shown) reference(v reflect.Value) {
	switch {
	case v.IsNil():
		s.WriteString("nil")
	case v.Kind() == reflect.Interface:
		s.value(v.Elem())
	default:
		fmt.Fprintf(s, "%v(%p)", v.Type(), v.UnsafePointer())
	}
}

func (s *shown) list(brackets string, n int, element func(k int)) {
	s.WriteByte(brackets[0])
	for k := 0; k < n && s.Len() <= shownLength; k++ {
		if k > 0 {
			s.WriteString(", ")
		}
		element(k)
	}
	s.WriteByte(brackets[1])
}

// isHidden is true of a field that is not saved, and of a struct of only such fields, as a job is.
func isHidden(f reflect.StructField) bool {
	if tagOf(f).omitted {
		return true
	}
	return f.Anonymous && f.Type.Kind() == reflect.Struct &&
		!slices.ContainsFunc(slices.Collect(f.Type.Fields()), func(inner reflect.StructField) bool { return !isHidden(inner) })
}
