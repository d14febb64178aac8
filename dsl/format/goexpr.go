package format

import (
	"go/ast"
	"go/printer"
	"go/token"
	"slices"
	"strings"
)

// goList lays out parentheses that hold Go. x is the whole of them, as a call or a signature.
func (l *layout) goList(opener int, x ast.Expr) {
	closer := l.words[opener].closer
	var printed strings.Builder
	// go/printer fails only on a writer's error or on a node that is not Go.
	_ = (&printer.Config{Mode: printer.RawFormat}).Fprint(&printed, l.oneLine, x)
	copySpacing(l.words[opener:closer+1], strings.TrimPrefix(printed.String(), "func"))

	notLists := map[token.Pos]bool{} // closing brackets before which Go allows no comma
	var composites []*ast.CompositeLit
	for n := range ast.Preorder(x) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			operator := l.index(n.OpPos)
			breakAtOperator(&l.words[operator], &l.words[operator+1])
		case *ast.SelectorExpr:
			name := l.index(n.Sel.Pos())
			breakAtOperator(&l.words[name-1], &l.words[name])
		case *ast.CompositeLit:
			composites = append(composites, n)
		case *ast.ParenExpr, *ast.TypeAssertExpr, *ast.StructType, *ast.InterfaceType:
			notLists[n.End()-1] = true
		}
	}
	for k := opener; k < closer; k++ {
		w, next := &l.words[k], &l.words[k+1]
		if !next.closes() && (w.opens() || w.Text == ";" || next.comma) {
			l.item(k+1, false, next.comma)
		}
		if w.opens() {
			l.finish(w.closer, next.broken(), w.closer > k+1 && w.Text != "[" && !notLists[l.words[w.closer].Pos])
		}
	}
	for _, c := range composites {
		l.alignValues(c)
	}
}

// breakAtOperator moves a line break beside an operator to after it, where Go would need it.
func breakAtOperator(operator, operand *word) {
	if len(operator.comments) == 0 && len(operand.comments) == 0 {
		operand.breaks = max(operator.written, operand.written)
	}
}

// alignValues lines up the values of the entries that have a line each.
func (l *layout) alignValues(c *ast.CompositeLit) {
	to := l.index(c.Rbrace)
	for _, element := range slices.Backward(c.Elts) {
		from := l.index(element.Pos())
		if entry, ok := element.(*ast.KeyValueExpr); ok && l.words[from].broken() && l.words[to].broken() {
			l.words[l.index(entry.Colon)+1].column = !slices.ContainsFunc(l.words[from+1:to], func(w word) bool { return w.broken() })
		}
		to = from
	}
}

// copySpacing spaces words as they are in printed. That has the same tokens, but for
// commas, semicolons and parentheses, which go/printer both drops and adds.
func copySpacing(ws words, printed string) {
	for k := range ws {
		w := &ws[k]
		optional := w.Text == "(" || w.Text == ")" || w.Text == ";"
		between := " \t\n\v\f,"
		if !optional {
			between += "()"
		}
		rest, found := strings.CutPrefix(strings.TrimLeft(printed, between), w.Text)
		if !found {
			w.tight = true
			continue
		}
		w.tight = strings.Trim(printed[:len(printed)-len(rest)-len(w.Text)], "()") == ""
		printed = rest
	}
}
