package syntax

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Doc returns the text of the comments that stand just above a declaration, on lines of their own. It leaves out directives.
func (f *File) Doc(keyword token.Pos) string {
	byPos := func(t Token, pos token.Pos) int { return int(t.Pos - pos) }
	end, _ := slices.BinarySearchFunc(f.Comments, keyword, byPos)
	var group ast.CommentGroup
	next := keyword
	for _, c := range slices.Backward(f.Comments[:end]) {
		between, before := f.Text(c.End(), next), strings.TrimRight(f.Text(f.Pos(), c.Pos), " \t")
		if strings.TrimSpace(between) != "" || strings.Count(between, "\n") > 1 || before != "" && !strings.HasSuffix(before, "\n") {
			break
		}
		group.List, next = append(group.List, &ast.Comment{Text: c.Text}), c.Pos
	}
	slices.Reverse(group.List)
	return group.Text()
}
