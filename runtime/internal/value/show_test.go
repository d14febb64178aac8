package value_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/internal/value"
)

func TestShow(t *testing.T) {
	type hidden struct {
		flight *int `bt:"-"`
	}
	type plan struct {
		hidden
		wait  time.Duration
		Route []string
		next  *plan
		cause any
	}
	endless := []any{nil}
	endless[0] = endless
	for want, v := range map[string]any{
		`{wait: 1.5s, Route: ["a\n"], next: nil, cause: lost}`: &plan{hidden{nil}, 1500 * time.Millisecond, []string{"a\n"}, nil, errors.New("lost")},
		"a map of 1":                        &map[int]int{1: 2},
		`"` + strings.Repeat("語", 39) + "…": new(strings.Repeat("語", 1000)),
		strings.Repeat("[", 120) + "…":      &endless,
	} {
		if got := value.Show(reflect.ValueOf(v).Elem()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSameTakesANaNForItself(t *testing.T) {
	type spot struct {
		at    [2]float32
		phase complex128
		name  string
	}
	nan := float32(math.NaN())
	spots := []spot{{}, {at: [2]float32{nan, 0}}, {at: [2]float32{nan, 1}}, {phase: complex(0, math.NaN())}, {name: "a"}}
	for i, a := range spots {
		for k, b := range spots {
			if got := value.Same(reflect.ValueOf(a), reflect.ValueOf(b)); got != (i == k) {
				t.Errorf("Same(%v, %v) is %t", a, b, got)
			}
		}
	}
}

func TestCopyKeptGoesByLifetime(t *testing.T) {
	type inner struct {
		turn int `bt:"keep=parent"`
		step int
	}
	type task struct {
		last  time.Duration `bt:"keep, time"`
		inner inner
	}
	from := task{1, inner{2, 3}}
	for forParent, want := range map[bool]task{false: {last: 1}, true: {inner: inner{turn: 2}}} {
		var to task
		if value.CopyKept(reflect.ValueOf(&to).Elem(), reflect.ValueOf(&from).Elem(), forParent); to != want {
			t.Errorf("forParent %t: got %v, want %v", forParent, to, want)
		}
	}
}
