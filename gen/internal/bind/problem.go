package bind

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/internal/units"
)

// problem is a list of errors that have not been reported yet, since a better explanation may replace them. nil is none.
type problem struct {
	pos, end     token.Pos
	message, fix string // no message for what follows from an error that has been reported
	edits        []diag.Edit
	next         *problem
}

func failf(at ast.Node, format string, args ...any) *problem {
	return &problem{pos: at.Pos(), end: endOf(at), message: fmt.Sprintf(format, args...)}
}

func unitProblem(at ast.Node, p *units.Problem) *problem {
	found := failf(at, "%s", p.Message).fixf("%s", p.Fix)
	if words := strings.Fields(p.Fix); len(words) > 1 && words[0] == "write" && found.end.IsValid() {
		found.edit(found.pos, found.end, words[1])
	}
	return found
}

// endOf returns token.NoPos for a node that ends with a stand-in, whose name is not as long as its text.
func endOf(at ast.Node) token.Pos {
	for node := range ast.Preorder(at) {
		if name, ok := node.(*ast.Ident); ok && name.End() == at.End() && strings.Contains(name.Name, serialMark) {
			return token.NoPos
		}
	}
	return at.End()
}

func (p *problem) edit(pos, end token.Pos, text string) *problem {
	p.edits = append(p.edits, diag.Edit{Pos: pos, End: end, Text: text})
	return p
}

func (p *problem) fixf(format string, args ...any) *problem {
	p.fix = fmt.Sprintf(format, args...)
	return p
}

// and returns p followed by more. Its time is that of more's length, so the list is kept last first.
func (p *problem) and(more *problem) *problem {
	if more == nil {
		return p
	}
	more.next = p.and(more.next)
	return more
}

// report reports each problem, and returns whether there was any.
func (p *problem) report(to dsl.Report, notes ...diag.Note) bool {
	if p == nil {
		return false
	}
	if p.next.report(to, notes...); p.message != "" {
		to(diag.Diagnostic{Pos: p.pos, End: p.end, Message: withoutSerials(p.message), Fix: withoutSerials(p.fix), Notes: notes, Edits: p.edits})
	}
	return true
}

// warn reports a problem that does not stop generation.
func (h *header) warn(p *problem) {
	p.report(func(d diag.Diagnostic) {
		d.Warning = true
		h.report(d)
	})
}

// serialMark encloses the number that makes a stand-in's name unique. No file holds it.
const serialMark = "\x00"

var serial = regexp.MustCompile(serialMark + `\d+` + serialMark + `( \(variable of)?`)

func withoutSerials(text string) string {
	return serial.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasSuffix(found, serialMark) {
			return ""
		}
		return " (value of"
	})
}

// brief writes an expression for a message.
func brief(expr ast.Expr) string {
	const most = 60
	text := withoutSerials(types.ExprString(expr))
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}
