package dsl

import (
	"go/ast"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// arguments fills in what stands in a node's parentheses.
func (f *frame) arguments(node *Node, call *syntax.Call) {
	row := node.Kind.row()
	switch {
	case !row.arg.wanted():
		if len(call.Args) > 0 {
			f.report(diag.Errorf(call.Args[0].Value.Pos(), "%s takes no arguments", node.Kind).
				WithFix("remove the parentheses; children go in a block: %s => { ... }", node.Kind))
		}
	case call.Name.Name != row.name: // is_kind or plugged
		node.Cond = f.question(node, call.Name, f.values(call.Args))
	case row.arg.role == ConditionRole:
		node.Cond = f.conjunction(node, call, row.usage, nil)
	case row.arg.key:
		if expr := f.only(call.Name, f.values(call.Args), row.usage); expr != nil {
			node.Key = f.key(expr)
		}
		f.incomplete = f.incomplete || node.Key == ""
	default:
		args := call.Args
		if node.Kind == Task {
			args = f.taskOptions(node, args)
		}
		if expr := f.only(call.Name, f.values(args), row.usage); expr != nil {
			node.Arg = f.bind(node, row.arg.role, expr)
		}
	}
}

// taskOptions takes halt and Graceful out of args.
func (f *frame) taskOptions(node *Node, args []*syntax.Arg) (rest []*syntax.Arg) {
	for _, arg := range args {
		name, _ := arg.Value.(*ast.Ident)
		switch {
		case arg.Label != nil:
			if f.label(arg.Label, labelHalt, node.Halt != nil) {
				node.Halt = f.bind(node, HookRole, arg.Value)
			}
		case name != nil && name.Name == wordGraceful:
			if node.Graceful {
				f.report(diag.Errorf(name.Pos(), "%s is given twice", name))
			}
			node.Graceful = true
		case name != nil && len(rest) > 0 && diag.Nearest(name.Name, []string{wordGraceful}) != "":
			f.report(diag.Errorf(name.Pos(), "unknown option %q: did you mean %q?", name.Name, wordGraceful))
		default:
			rest = append(rest, arg)
		}
	}
	return rest
}

// label reports whether label is the one wanted, and is there for the first time.
func (f *frame) label(label *ast.Ident, want string, seen bool) bool {
	switch {
	case label.Name != want:
		f.report(diag.Errorf(label.Pos(), "unknown label %q: did you mean %q?", label.Name, want))
	case seen:
		f.report(diag.Errorf(label.Pos(), "%s is given twice", label))
	}
	return label.Name == want && !seen
}

// values returns the arguments of something that takes no labels. One with a label counts only if it is the first.
func (f *frame) values(args []*syntax.Arg) (values []ast.Expr) {
	for i, arg := range args {
		if arg.Label != nil {
			d := diag.Errorf(arg.Label.Pos(), "the label %q has no meaning here", arg.Label.Name)
			f.report(d.WithFix("remove it: only task takes %q, and only cooldown takes %q", labelHalt, labelShared))
		}
		if arg.Label == nil || i == 0 {
			values = append(values, arg.Value)
		}
	}
	return values
}

// only returns the first of args, or nil, and reports unless there is exactly one.
func (f *frame) only(name *ast.Ident, args []ast.Expr, usage string) ast.Expr {
	if len(args) == 0 {
		f.report(missingArgument(name, usage))
		return nil
	}
	if len(args) > 1 {
		f.report(diag.Errorf(args[1].Pos(), "too many arguments for %s", name).WithFix("write it like %s", usage))
	}
	return args[0]
}

func missingArgument(name *ast.Ident, usage string) diag.Diagnostic {
	return diag.Errorf(name.Pos(), "%s needs an argument", name).WithFix("write it like %s", usage)
}

// key returns the name of a socket or of a shared cooldown, or "" if expr is none.
func (f *frame) key(expr ast.Expr) string {
	if name, ok := expr.(*ast.Ident); ok {
		return name.Name
	}
	d := diag.Errorf(expr.Pos(), "a key is a bare name, such as Weapon")
	if literal, ok := expr.(*ast.BasicLit); ok && strings.ContainsAny(literal.Value, "\"`") {
		d.Fix = "remove the quotes"
	}
	f.report(d)
	return ""
}
