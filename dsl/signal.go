package dsl

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// signal returns the value of a constant that names a signal, or "" after reporting why not.
func (f *frame) signal(expr ast.Expr) Signal {
	if !f.plainGo(expr) {
		f.failed = true
		return ""
	}
	value := f.scope.Constant(expr)
	switch {
	case value == nil && f.blind():
		return Signal(types.ExprString(expr))
	case value == nil || value.Kind() != constant.String:
		f.report(f.noSignal(expr))
		return ""
	case constant.StringVal(value) == "":
		f.report(diag.Errorf(expr.Pos(), "a signal cannot be the empty string").WithFix("give it a name: snapshots save it by that"))
	}
	return Signal(constant.StringVal(value))
}

// noSignal says why an expression names no signal.
func (f *frame) noSignal(expr ast.Expr) diag.Diagnostic {
	d := diag.Errorf(expr.Pos(), "a signal is a constant of type bt.Signal, and %s is none", shorten(types.ExprString(expr)))
	name, ok := expr.(*ast.Ident)
	if !ok {
		return d.WithFix(`declare one in Go, as in const Alarm bt.Signal = "alarm"`)
	}
	if v := f.visible.find(name.Name); v != nil && v.argument != nil {
		return d.WithFix("give the subtree a constant for %s", name)
	}
	d = d.WithFix("declare it in Go, as in const %s bt.Signal = %[1]q", name.Name)
	f.scope.Bind(ValueRole, expr, func(unknown diag.Diagnostic) {
		_, suggestion, _ := strings.Cut(unknown.Message, ": did you mean ")
		meant, err := strconv.Unquote(strings.TrimSuffix(suggestion, "?"))
		if err != nil || !callsUnknown(unknown.Message, name.Name) {
			return
		}
		if value := f.scope.Constant(&ast.Ident{NamePos: name.Pos(), Name: meant}); value != nil && value.Kind() == constant.String {
			d = unknown
			d.Message = fmt.Sprintf("unknown signal %q: did you mean %q?", name.Name, meant)
		}
	})
	return d
}

// memoryOptions returns on and every, which fill in a Memory.
func (f *frame) memoryOptions(node *Node, call *syntax.Call, memory **Memory) []option {
	made := func(at ast.Expr) *Memory {
		if *memory == nil {
			*memory = &Memory{Text: call.Text}
			f.mark(node, *memory, at.Pos())
		}
		return *memory
	}
	return []option{
		{labelOn, func(value ast.Expr) {
			if m, signal := made(value), f.signal(value); !slices.Contains(m.On, signal) {
				m.On = append(m.On, signal)
			}
		}},
		{labelEvery, func(value ast.Expr) { made(value).Every = f.bind(node, LengthRole, value) }},
	}
}

// memory checks the options of something that asks cond, or calls a task.
func (r *rules) memory(node *Node, memory *Memory, answers bool) {
	if memory == nil {
		return
	}
	r.constant(node, memory.Every, LengthRole)
	switch {
	case memory != node.Memory || node.Arg == nil || node.Arg.Struct == nil:
	case node.Arg.Struct.Job:
		r.report(node, memory, diag.Diagnostic{
			Message: "on and every mean nothing to a job, which is never called and sleeps until its report",
			Fix:     "remove them", Warning: true,
		})
	case node.Arg.Struct.Work && memory.Every == nil:
		r.report(node, memory, diag.Diagnostic{
			Message: "blocking work sends no signal when it ends, so with on: alone this task may never see its result",
			Fix:     "add every: with the time between polls, or remove on:", Warning: true,
		})
	}
	if !answers {
		r.report(node, memory, diag.Diagnostic{
			Message: fmt.Sprintf("%s and %s remember the answer of a condition, and there is none here", labelOn, labelEvery),
			Fix:     "add a condition, or to wait for a signal write signal: in place of on:",
		})
	}
}

// Asks reports whether the condition has more in it than a cooldown.
func (c *Condition) Asks() bool {
	return c != nil && c.Op != Cooled && (c.Op != And || c.X.Asks() || c.Y.Asks())
}

func (m *Memory) every() *Operand {
	if m == nil {
		return nil
	}
	return m.Every
}

// mayBeSignal reports whether the name at pos is a whole argument of a when or a WaitUntil, where signal: may stand.
func (f *frame) mayBeSignal(pos token.Pos, name string) bool {
	tokens := f.file.Tokens
	first, last := f.file.TokenAt(pos), f.file.TokenAt(pos+token.Pos(len(name))-1)
	is := func(k int, texts ...string) bool {
		return k >= 0 && k < len(tokens) && slices.Contains(texts, tokens[k].Text)
	}
	if !is(first-1, "(", ",") || !is(last+1, ",", ")") {
		return false
	}
	for k, depth := first-1, 0; k > 0; k-- {
		switch {
		case is(k, ")"):
			depth++
		case is(k, "(") && depth == 0:
			return is(k-1, "when", WaitUntil.String())
		case is(k, "("):
			depth--
		}
	}
	return false
}
