package dsl

import (
	"fmt"
	"go/ast"
	"slices"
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
			d := diag.Errorf(call.Args[0].Value.Pos(), "%s takes no arguments", node.Kind).WithFix("%s", withoutArguments(node.Kind))
			if node.Kind != If && node.Kind != Switch { // whose condition is to be moved
				d = d.WithEdit(call.Name.End(), call.End, "")
			}
			f.report(d)
		}
	case call.Name.Name != row.name: // is_kind or plugged
		node.Cond = f.question(node, call.Name, f.values(call.Args))
	case row.arg.role == ConditionRole:
		f.conditions(node, call)
	case row.arg.signal:
		if expr := f.only(call.Name, f.values(call.Args), row.usage); expr != nil {
			node.Signal = f.signal(expr)
		}
	case row.arg.key:
		if expr := f.only(call.Name, f.values(call.Args), row.usage); expr != nil {
			node.Key = f.key(expr)
		}
		f.incomplete = f.incomplete || node.Key == ""
	default:
		args := call.Args
		switch node.Kind {
		case Task:
			args = f.taskOptions(node, call)
		case Retry:
			args = f.options(args, option{labelDelay, func(value ast.Expr) { node.Delay = f.bind(node, LengthRole, value) }})
		}
		if expr := f.only(call.Name, f.values(args), row.usage); expr != nil {
			node.Arg = f.bind(node, row.arg.role, expr)
		}
	}
}

// withoutArguments says what to write for a node that was given arguments and takes none.
func withoutArguments(kind Kind) string {
	switch kind {
	case If, Switch:
		return fmt.Sprintf("a condition goes on a branch: %s => { when(condition) => node, node }", kind)
	case Idle:
		return "remove the parentheses; to wait for a while, write Wait(length)"
	}
	return fmt.Sprintf("remove the parentheses; children go in a block: %s => { ... }", kind)
}

// each fills in a ForEach, and returns the frame of its body.
func (f *frame) each(node *Node, call *syntax.Call) *frame {
	usage := node.Kind.row().usage
	if len(call.Args) == 0 || call.Args[0].Var == nil {
		f.report(diag.Errorf(call.Name.Pos(), "ForEach needs a variable and a list").WithFix("write it like %s", usage))
		return f
	}
	first := call.Args[0]
	list := f.only(call.Name, append([]ast.Expr{first.Value}, f.values(call.Args[1:])...), usage)
	node.Arg = f.bind(node, ListRole, list)
	t := node.Arg.Type
	if node.Arg.Result == List {
		t = t.Elem
	}
	node.Each, f = f.declare(node, first.Var, t)
	return f
}

// option is an argument with a label.
type option struct {
	label string
	take  func(value ast.Expr)
}

// options hands each argument with a label to its option, and returns the others.
func (f *frame) options(args []*syntax.Arg, options ...option) (rest []*syntax.Arg) {
	var labels []string
	for _, o := range options {
		labels = append(labels, o.label)
	}
	seen := map[string]bool{}
	for _, arg := range args {
		if arg.Label == nil {
			rest = append(rest, arg)
			continue
		}
		switch k := slices.Index(labels, arg.Label.Name); {
		case k < 0:
			f.report(unknownLabel(arg.Label, labels))
		case seen[labels[k]]:
			f.report(diag.Errorf(arg.Label.Pos(), "%s is given twice", arg.Label))
		default:
			seen[labels[k]] = labels[k] != labelOn // which may be repeated
			options[k].take(arg.Value)
		}
	}
	return rest
}

func unknownLabel(label *ast.Ident, labels []string) diag.Diagnostic {
	d := diag.Errorf(label.Pos(), "unknown label %q", label.Name)
	switch suggestion := diag.Suggest(label.Name, labels); {
	case label.Name == wordCooldown:
		d.Fix = misplacedCooldown.Fix
	case labelOwners[label.Name] != "":
		return misplacedLabel(label)
	case len(labels) == 0:
		return misplacedLabel(label)
	case len(labels) == 1:
		d.Message += fmt.Sprintf(": did you mean %q?", labels[0])
	case suggestion == "":
		d.Fix = "use " + strings.Join(labels[:len(labels)-1], ", ") + " or " + labels[len(labels)-1]
	default:
		d.Message += suggestion
	}
	return d
}

const remembering = "a when, a WaitUntil, a RepeatWhile or a task"

// labelOwners says what takes each label.
var labelOwners = map[string]string{
	labelHalt: "a task", labelShared: "a cooldown", labelAfter: "a cooldown", labelForce: "a when", labelTimes: "a when", labelDelay: "a Retry",
	labelSignal: "a when or a WaitUntil", labelOn: remembering, labelEvery: remembering,
}

func misplacedLabel(label *ast.Ident) diag.Diagnostic {
	d := diag.Errorf(label.Pos(), "the label %q has no meaning here", label.Name).WithFix("remove it")
	if owner := labelOwners[label.Name]; owner != "" {
		d.Fix = "move it inside the parentheses of " + owner + ", or remove it"
	}
	return d
}

// taskOptions takes the options and Graceful out of args.
func (f *frame) taskOptions(node *Node, call *syntax.Call) (rest []*syntax.Arg) {
	halt := option{labelHalt, func(value ast.Expr) { node.Halt = f.bind(node, HookRole, value) }}
	for _, arg := range f.options(call.Args, append([]option{halt}, f.memoryOptions(node, call, &node.Memory)...)...) {
		name, _ := arg.Value.(*ast.Ident)
		switch {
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

// values returns the arguments of something that takes no labels. One with a label counts only if it is the first.
func (f *frame) values(args []*syntax.Arg) (values []ast.Expr) {
	for i, arg := range args {
		if !f.noVariable(arg) {
			values = append(values, &ast.BadExpr{From: arg.Var.Pos()})
			continue
		}
		if arg.Label != nil {
			f.report(misplacedLabel(arg.Label))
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
		d = d.WithFix("remove the quotes").WithEdit(expr.Pos(), expr.End(), strings.Trim(literal.Value, "\"`"))
	}
	f.report(d)
	return ""
}
