package dsl

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// conditions fills in a node that asks its arguments, joined by And.
func (f *frame) conditions(node *Node, call *syntax.Call) {
	args, takesSignal := call.Args, false
	switch node.Kind {
	case RepeatWhile:
		args = f.options(args, f.memoryOptions(node, call, &node.Memory)...)
	case WaitUntil:
		signal := option{labelSignal, func(value ast.Expr) { node.Signal, takesSignal = f.signal(value), true }}
		args = f.options(args, append(f.memoryOptions(node, call, &node.Memory), signal)...)
	}
	values := f.values(args)
	if len(values) == 0 && !takesSignal && node.Memory == nil {
		f.report(missingArgument(call.Name, node.Kind.row().usage))
	}
	for _, arg := range values {
		node.Cond = both(node.Cond, f.condition(node, arg))
	}
}

// both takes nil for an x that is not there.
func both(x, y *Condition) *Condition {
	if x == nil {
		return y
	}
	return &Condition{Op: And, X: x, Y: y}
}

// condition takes expr apart at its !, && and ||.
func (f *frame) condition(node *Node, expr ast.Expr) *Condition {
	if arg := f.deferred(expr); arg != nil {
		// A parameter that is used twice at each level would double the formula each time.
		if f.copiedTerms++; f.copiedTerms > MaxNodes {
			if !f.failed {
				f.report(diag.Errorf(expr.Pos(), "the conditions that this tree gives to subtrees are put in place more than %d times", MaxNodes).
					WithFix("pass fewer, or join them in a leaf"))
			}
			return &Condition{Op: Ask, Operand: &Operand{}}
		}
		return f.caller.condition(node, arg)
	}
	expr = ast.Unparen(expr)
	switch x := expr.(type) {
	case *ast.UnaryExpr:
		if x.Op == token.NOT {
			return &Condition{Op: Not, X: f.condition(node, x.X)}
		}
	case *ast.BinaryExpr:
		switch x.Op {
		case token.LAND:
			return &Condition{Op: And, X: f.condition(node, x.X), Y: f.condition(node, x.Y)}
		case token.LOR:
			return &Condition{Op: Or, X: f.condition(node, x.X), Y: f.condition(node, x.Y)}
		}
	}
	if name, args := callOf(expr); name != nil && (name.Name == wordIsKind || name.Name == wordPlugged) {
		return f.question(node, name, args).worded(expr)
	}
	return (&Condition{Op: Ask, Operand: f.bind(node, ConditionRole, expr)}).worded(expr)
}

// worded gives a condition, which may be nil, the text of an expression.
func (c *Condition) worded(expr ast.Expr) *Condition {
	if c != nil {
		c.Text = shorten(types.ExprString(expr))
	}
	return c
}

// question builds an is_kind or a plugged. It returns nil if it has reported one.
func (f *frame) question(node *Node, name *ast.Ident, args []ast.Expr) *Condition {
	if name.Name == wordIsKind {
		if arg := f.only(name, args, `is_kind("name")`); arg != nil {
			return f.isKind(name, arg)
		}
	} else if arg := f.only(name, args, "plugged(Key)"); arg != nil {
		if key := f.key(arg); key != "" {
			cond := &Condition{Op: Plugged, Key: key}
			f.mark(node, cond, arg.Pos())
			return cond
		}
	}
	return nil
}

func (f *frame) isKind(word *ast.Ident, arg ast.Expr) *Condition {
	text := f.scope.Constant(arg)
	if text == nil || text.Kind() != constant.String {
		_, literal := arg.(*ast.BasicLit)
		if f.blind() && !literal { // it may be a constant
			return &Condition{Op: IsKind, Operand: &Operand{}, Kind: &Operand{}}
		}
		d := diag.Errorf(arg.Pos(), "is_kind takes a constant string").WithFix(`write the kind's name in quotes, as in is_kind("prey")`)
		if name, ok := arg.(*ast.Ident); ok {
			d = d.WithEdit(arg.Pos(), arg.End(), strconv.Quote(name.Name))
		}
		f.report(d)
		return nil
	}
	name := constant.StringVal(text)
	kind, ok := f.home.kinds[name]
	if !ok {
		if f.failed = true; !f.home.brokenKinds {
			f.report(f.unknownKind(arg.Pos(), name))
		}
		return nil
	}
	leaf, value := f.scope.Kind(kind.file, kind.decl, kind.index, word, f.report)
	f.failed = f.failed || leaf == nil || value == nil
	return &Condition{Op: IsKind, Operand: leaf, Kind: value}
}

func (f *frame) unknownKind(pos token.Pos, name string) diag.Diagnostic {
	suggestion := f.home.kindNames.suggest(name)
	d := diag.Errorf(pos, "unknown kind %q%s", name, suggestion)
	if len(f.home.kinds) == 0 {
		d.Fix = "declare the kinds first, as in kinds Species(speciesOf) { prey, predator }"
	} else if suggestion == "" {
		d.Fix = "use one of " + strings.Join(abridge(f.home.kindNames.known, shorten, "..."), ", ")
	}
	return d
}

// callOf takes apart a name, or a call of one. For anything else the name is nil.
func callOf(expr ast.Expr) (name *ast.Ident, args []ast.Expr) {
	expr = ast.Unparen(expr)
	if call, ok := expr.(*ast.CallExpr); ok {
		expr, args = call.Fun, call.Args
	}
	name, _ = expr.(*ast.Ident)
	return name, args
}
