// Package units turns constants into lengths and counts, and words the errors of
// units, so that generated trees and trees loaded at run time follow the same rules.
//
// Negative values pass: the checker reports them where it knows the node.
package units

import (
	"fmt"
	"go/constant"
	"go/token"
	"math"
	"time"
)

// Problem says why a value was refused, and what to write instead if that is known.
type Problem struct {
	Message, Fix string
}

var half = constant.MakeFloat64(0.5)

// Seconds returns a number of seconds as a length, rounded to the nearest nanosecond.
// A negative number stays negative, however small it is.
func Seconds(seconds constant.Value) (time.Duration, *Problem) {
	size := constant.ToFloat(seconds)
	if size.Kind() != constant.Float {
		return 0, &Problem{Message: "a length must be a finite number of seconds or a time.Duration" + butNot(seconds)}
	}
	negative := constant.Sign(size) < 0
	if negative {
		size = constant.UnaryOp(token.SUB, size, 0)
	}
	nanoseconds, fits := nearest(constant.BinaryOp(size, token.MUL, constant.MakeInt64(int64(time.Second))))
	switch {
	case !fits:
		return 0, tooLong(seconds.String() + " seconds")
	case negative:
		return -time.Duration(max(nanoseconds, 1)), nil
	}
	return time.Duration(nanoseconds), nil
}

// nearest rounds a number that is not negative.
func nearest(x constant.Value) (n int64, fits bool) {
	// Both ends are settled first, since go/constant has no fraction for extreme exponents.
	switch {
	case constant.Compare(x, token.LSS, half):
		return 0, true
	case !constant.Compare(x, token.LEQ, constant.MakeInt64(math.MaxInt64)):
		return 0, false
	}
	x = constant.BinaryOp(x, token.ADD, half)
	return constant.Int64Val(constant.BinaryOp(constant.Num(x), token.QUO_ASSIGN, constant.Denom(x)))
}

// Nanoseconds returns a constant of type time.Duration as a length.
func Nanoseconds(nanoseconds constant.Value) (time.Duration, *Problem) {
	whole := constant.ToInt(nanoseconds)
	if whole.Kind() != constant.Int {
		return 0, &Problem{Message: "a time.Duration must be a whole number of nanoseconds" + butNot(nanoseconds)}
	}
	n, fits := constant.Int64Val(whole)
	if !fits {
		return 0, tooLong(whole.String() + " nanoseconds")
	}
	return time.Duration(n), nil
}

func tooLong(length string) *Problem {
	return &Problem{Message: length + " is out of range for a length, which is at most about 292 years"}
}

// Count returns a constant as a count.
func Count(count constant.Value) (int64, *Problem) {
	number, whole := constant.ToFloat(count), constant.ToInt(count)
	if number.Kind() == constant.Float && (constant.Compare(number, token.GTR, constant.MakeInt64(math.MaxInt64)) ||
		constant.Compare(number, token.LSS, constant.MakeInt64(math.MinInt64))) {
		return 0, &Problem{Message: fmt.Sprintf("%s is out of range for a count, which is at most %d", number, int64(math.MaxInt64))}
	}
	if whole.Kind() != constant.Int {
		return 0, &Problem{Message: "a count must be a whole number" + butNot(count)}
	}
	n, _ := constant.Int64Val(whole)
	return n, nil
}

func butNot(v constant.Value) string {
	if v.Kind() == constant.Unknown { // NaN and the infinities
		return ""
	}
	return ", not " + v.String()
}

// DurationAsCount refuses a duration where a count belongs.
func DurationAsCount() *Problem {
	return &Problem{Message: "a count must be a whole number, not a duration", Fix: "to limit time, use Timeout"}
}

// BareNumber refuses a number without a type or a unit for a time.Duration parameter, unless it is 0.
func BareNumber(number constant.Value, parameter string) *Problem {
	return bare(number, "parameter "+parameter)
}

// BareField is BareNumber for a struct's field.
func BareField(number constant.Value, field string) *Problem { return bare(number, "field "+field) }

// BareBound is BareNumber for what a duration is compared with.
func BareBound(number constant.Value, duration string) *Problem { return bare(number, duration) }

func bare(number constant.Value, variable string) *Problem {
	p := &Problem{Message: variable + " is a time.Duration, so a number needs a unit"}
	length, bad := Seconds(number)
	switch {
	case bad != nil:
	case constant.Sign(number) == 0:
		return nil
	case length > 0:
		p.Fix = "write " + length.String()
	}
	return p
}

// DurationAsNumber refuses a duration for a parameter of another numeric type.
// nanoseconds is the duration's value, or nil if it is not constant.
func DurationAsNumber(nanoseconds constant.Value, parameter, parameterType string) *Problem {
	p := &Problem{
		Message: fmt.Sprintf("parameter %s has type %s, so it cannot take a duration", parameter, parameterType),
		Fix:     "make the parameter a time.Duration",
	}
	if nanoseconds != nil {
		if length, bad := Nanoseconds(nanoseconds); bad == nil {
			p.Fix = fmt.Sprintf("write %v if it is in seconds, or %s", length.Seconds(), p.Fix)
		}
	}
	return p
}
