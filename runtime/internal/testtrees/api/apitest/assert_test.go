package apitest_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/btgen/btgen/runtime/bt"
)

var errLeaf = errors.New("the leaf broke")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("the error is %v, want %v", err, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %q, want %q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func same[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func recovered(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

// leafPanic returns the value with which f panics after a leaf has.
func leafPanic(t *testing.T, f func()) *bt.Panic {
	t.Helper()
	value := recovered(f)
	p, ok := value.(*bt.Panic)
	if !ok {
		t.Fatalf("the panic is %v, want a *bt.Panic", value)
	}
	return p
}

func panics(t *testing.T, with string, f func()) {
	t.Helper()
	if value := recovered(f); !strings.Contains(fmt.Sprint(value), with) {
		t.Fatalf("the panic is %v, want one that says %q", value, with)
	}
}
