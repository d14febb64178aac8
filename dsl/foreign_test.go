package dsl

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// The tests of runtime/nodes play those examples, and hold each hint to them.
func TestEveryHintHasAnExample(t *testing.T) {
	examples, err := txtar.ParseFile("../testdata/migrating/spellings.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, example := range examples.Files {
		hints, _, _ := strings.Cut(string(example.Data), "\n")
		names = append(names, strings.Fields(hints)...)
	}
	for name := range foreignNames {
		if !slices.Contains(names, name) {
			t.Errorf("no example is for %s", name)
		}
	}
}
