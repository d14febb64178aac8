package load

import (
	"go/build/constraint"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/syntax"
)

// docOf returns the text of the comments that stand just above a tree, on lines of their own.
func docOf(file *syntax.File, tree *syntax.Tree) string {
	// Doc leaves out //go:build and other directives, but not +build, which gofmt would move to the top of the output.
	lines := slices.DeleteFunc(strings.Split(file.Doc(tree.Pos), "\n"), func(line string) bool { return constraint.IsPlusBuild("// " + line) })
	return strings.ReplaceAll(strings.TrimSpace(strings.Join(lines, "\n")), "\t", "    ")
}
