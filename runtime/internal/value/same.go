package value

import (
	"math"
	"reflect"
)

// Same is == for two values of a comparable type, but with a NaN equal to a NaN.
func Same(a, b reflect.Value) bool {
	switch forms[a.Kind()] {
	case float:
		return sameFloat(a.Float(), b.Float())
	case complexNumber:
		return sameFloat(real(a.Complex()), real(b.Complex())) && sameFloat(imag(a.Complex()), imag(b.Complex()))
	case array:
		for k := range a.Len() {
			if !Same(a.Index(k), b.Index(k)) {
				return false
			}
		}
		return true
	case structure:
		for k := range a.NumField() {
			if a.Type().Field(k).Name != "_" && !Same(a.Field(k), b.Field(k)) {
				return false
			}
		}
		return true
	}
	return a.Equal(b)
}

func sameFloat(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
