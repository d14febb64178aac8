package format

import (
	"go/ast"
	"go/printer"
	"go/token"
	"slices"
	"strings"
)

// goList lays out parentheses that hold Go. x is the whole of them, as a call.
func (l *layout) goList(opener int, x ast.Expr) {
	closer := l.words[opener].closer
	copySpacing(l.words[opener:closer+1], l.printed(x))
	l.lists(opener, closer, x)
}

// value lays out Go that stands in no parentheses.
func (l *layout) value(x ast.Expr, end token.Pos) {
	l.space(x, end)
	l.lists(l.index(x.Pos()), l.index(end)-1, x)
}

// space spaces the words of x, which follow a space.
func (l *layout) space(x ast.Expr, end token.Pos) {
	first := l.index(x.Pos())
	copySpacing(l.words[first:l.index(end)], l.printed(x))
	l.words[first].tight = false
}

// noColon ends a key that is printed without its colon. No file holds it.
const noColon = "\x00"

// after returns an argument that prints as a name, an operator and x, or as x alone if there is no name.
func after(name *ast.Ident, operator string, x ast.Expr) ast.Expr {
	if name == nil {
		return x
	}
	return &ast.KeyValueExpr{Key: &ast.Ident{NamePos: name.Pos(), Name: name.Name + operator + noColon}, Value: x}
}

func (l *layout) printed(x ast.Expr) string {
	var printed strings.Builder
	// go/printer fails only on a writer's error or on a node that is not Go.
	_ = (&printer.Config{Mode: printer.RawFormat}).Fprint(&printed, l.oneLine, x)
	return strings.ReplaceAll(printed.String(), noColon+":", "")
}

// lists places the line breaks and commas in the words from first to last, whose Go is in parts.
func (l *layout) lists(first, last int, parts ...ast.Node) {
	notLists := map[token.Pos]bool{} // closing brackets before which Go allows no comma
	var composites []*ast.CompositeLit
	visit := func(n ast.Node) bool {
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
		return true
	}
	for _, part := range parts {
		ast.Inspect(part, visit)
	}
	for k := first; k < last; k++ {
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
