package format_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/btgen/btgen/dsl/format"
)

// Indentation can make a small file huge, and the compiler must still be able to read the result.
func TestAResultOverTheLimitIsRefused(t *testing.T) {
	deep := func(body string) string {
		return "tree T(int) {" + strings.Repeat("Fail => {", 190) + body + strings.Repeat("}", 191)
	}
	for name, text := range map[string]string{
		"nodes":   deep(strings.Repeat("Fail,\n", 6000)),
		"comment": deep("\n/*" + strings.Repeat("a\n", 6000) + "*/ Fail"),
	} {
		if out, err := format.Source("t.bt", []byte(text)); out != nil || err == nil || !strings.Contains(err.Error(), "would be over 4 MiB") {
			t.Errorf("%s: got %d bytes and %v", name, len(out), err)
		}
	}
}

// The bytes per second should be alike at both sizes.
func BenchmarkSource(b *testing.B) {
	for _, shape := range []struct{ name, before, part, after string }{
		{"declarations", "", "subtree s(n int) { when(a && b) => task(f(n)) }\n", ""},
		{"children", "tree T(int) {", "when(a) => task(f(1)), // why\n", "}"},
		{"one line", "tree T(int) {", "when(a) => task(f(1)), /* why */", "}"},
		{"arguments", "tree T(int) { act(f(", "(a + 1), 5s, ", ")) }"},
		{"entries", "tree T(int) { act(T{\n", "key: 1, // why\n", "}) }"},
		{"fields", "tree T(struct {", "a int; ", "}) {}"},
		{"comments", "", "// a\n/* b\n c */", ""},
		{"imports", "import (", "\"a\"; ", ")"},
	} {
		for _, size := range []int{100_000, 1_000_000} {
			text := shape.before + strings.Repeat(shape.part, size/len(shape.part)) + shape.after
			b.Run(fmt.Sprintf("%s/%d", shape.name, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					formatted(b, text)
				}
			})
		}
	}
}
