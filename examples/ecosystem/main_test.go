package main

import (
	"bytes"
	"io"
	"testing"
)

func TestTheSeedDecidesTheRun(t *testing.T) {
	output := func(seed uint64) string {
		var out bytes.Buffer
		if err := run(&out, options{animals: 1000, steps: 60, seed: seed}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	if first := output(1); first != output(1) || first == output(2) {
		t.Error("want the same output for the same seed, and only for it")
	}
}

func TestAnEmptyWorldIsRefused(t *testing.T) {
	if err := run(io.Discard, options{steps: 1}); err == nil {
		t.Error("no error for 0 animals")
	}
}
