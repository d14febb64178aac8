package load

import (
	"go/ast"
	"go/build/constraint"
	"go/token"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/syntax"
)

// docOf returns the text of the comments that stand just above a tree, on lines of their own.
func docOf(file *syntax.File, tree *syntax.Tree) string {
	byPos := func(t syntax.Token, pos token.Pos) int { return int(t.Pos - pos) }
	end, _ := slices.BinarySearchFunc(file.Comments, tree.Pos, byPos)
	var group ast.CommentGroup
	next := tree.Pos
	for _, c := range slices.Backward(file.Comments[:end]) {
		between, before := file.Text(c.Pos+token.Pos(len(c.Text)), next), strings.TrimRight(file.Text(file.Pos(), c.Pos), " \t")
		if strings.TrimSpace(between) != "" || strings.Count(between, "\n") > 1 || before != "" && !strings.HasSuffix(before, "\n") {
			break
		}
		group.List, next = append(group.List, &ast.Comment{Text: c.Text}), c.Pos
	}
	slices.Reverse(group.List)
	// Text leaves out //go:build and other directives, but not +build, which gofmt would move to the top of the output.
	lines := slices.DeleteFunc(strings.Split(group.Text(), "\n"), func(line string) bool { return constraint.IsPlusBuild("// " + line) })
	return strings.ReplaceAll(strings.TrimSpace(strings.Join(lines, "\n")), "\t", "    ")
}
