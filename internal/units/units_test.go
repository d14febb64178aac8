package units

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"testing"
	"time"
)

func value(t *testing.T, expr string) constant.Value {
	t.Helper()
	if expr == "NaN" {
		return constant.MakeFloat64(math.NaN())
	}
	tv, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expr)
	if err != nil {
		t.Fatal(err)
	}
	return tv.Value
}

func text(p *Problem) string {
	switch {
	case p == nil:
		return ""
	case p.Fix == "":
		return p.Message
	}
	return p.Message + ": " + p.Fix
}

func TestSeconds(t *testing.T) {
	const tooLong = " seconds is out of range for a length, which is at most about 292 years"
	for _, c := range []struct {
		expr    string
		want    time.Duration
		problem string
	}{
		{"5", 5 * time.Second, ""},
		{"0.3", 300 * time.Millisecond, ""},
		{"2.0/3", 666666667, ""},
		{"0.4e-9", 0, ""},
		{"0.5e-9", 1, ""},
		{"1e-9000", 0, ""},
		{"-1e-12", -1, ""},
		{"-2.5", -2500 * time.Millisecond, ""},
		{"9223372036.854775807", math.MaxInt64, ""},
		{"9223372036.854775808", 0, "9.22337e+09" + tooLong},
		{"1e9000", 0, "1e+9000" + tooLong},
		{"NaN", 0, "a length must be a finite number of seconds or a time.Duration"},
		{`"5s"`, 0, `a length must be a finite number of seconds or a time.Duration, not "5s"`},
	} {
		if got, p := Seconds(value(t, c.expr)); got != c.want || text(p) != c.problem {
			t.Errorf("Seconds(%s) = %d, %q; want %d, %q", c.expr, got, text(p), c.want, c.problem)
		}
	}
}

func TestCount(t *testing.T) {
	for _, c := range []struct {
		expr    string
		want    int64
		problem string
	}{
		{"3", 3, ""},
		{"3.0", 3, ""},
		{"-1", -1, ""},
		{"1<<63 - 1", math.MaxInt64, ""},
		{"1 << 63", 0, "9.22337e+18 is out of range for a count, which is at most 9223372036854775807"},
		{"2.5", 0, "a count must be a whole number, not 2.5"},
		{"true", 0, "a count must be a whole number, not true"},
		{"NaN", 0, "a count must be a whole number"},
	} {
		if got, p := Count(value(t, c.expr)); got != c.want || text(p) != c.problem {
			t.Errorf("Count(%s) = %d, %q; want %d, %q", c.expr, got, text(p), c.want, c.problem)
		}
	}
}

func TestUnitsNeverChangeSilently(t *testing.T) {
	_, fraction := Nanoseconds(value(t, "1.5"))
	_, long := Nanoseconds(value(t, "1 << 63"))
	for _, c := range [][2]string{
		{text(BareNumber(value(t, "0.0"), "d")), ""},
		{text(BareNumber(value(t, "5"), "d")), "parameter d is a time.Duration, so a number needs a unit: write 5s"},
		{text(BareNumber(value(t, "1e-12"), "d")), "parameter d is a time.Duration, so a number needs a unit"},
		{text(DurationAsNumber(nil, "x", "int")), "parameter x has type int, so it cannot take a duration: make the parameter a time.Duration"},
		{
			text(DurationAsNumber(value(t, "8e8"), "x", "float64")),
			"parameter x has type float64, so it cannot take a duration: write 0.8 if it is in seconds, or make the parameter a time.Duration",
		},
		{text(fraction), "a time.Duration must be a whole number of nanoseconds, not 1.5"},
		{text(long), "9223372036854775808 nanoseconds is out of range for a length, which is at most about 292 years"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
