package dsl

import (
	"go/ast"
	"go/constant"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// guard fills in a branch's when, score or weight, and returns the frame of the branch.
func (f *frame) guard(node *Node, call *syntax.Call) *frame {
	if call == nil {
		return f
	}
	node.GuardSource = f.source(call.Name.Pos())
	if call.Name.Name == wordWhen {
		return f.when(node, call)
	}
	role, operand := ScoreRole, &node.Score
	if call.Name.Name == wordWeight {
		role, operand = WeightRole, &node.Weight
	}
	if expr := f.only(call.Name, f.values(call.Args), call.Name.Name+"(leaf)"); expr != nil {
		*operand, node.ScoreText = f.bind(node, role, expr), shorten(call.Text)
		f.mark(node, *operand, call.Name.Pos())
	}
	return f
}

func (f *frame) when(node *Node, call *syntax.Call) *frame {
	when, args := &When{Text: shorten(call.Text)}, call.Args
	node.When = when
	f.mark(node, when, call.Name.Pos())
	if len(args) == 0 {
		f.report(missingArgument(call.Name, "when(a), or when(a, cooldown(5s))"))
	} else if first := args[0]; first.Var != nil {
		when.Cond, args = &Condition{Op: Found, Operand: f.bind(node, FoundRole, first.Value)}, args[1:]
		when.Cond.Text = shorten(first.Var.Name + " := " + first.Text)
		when.Var, f = f.declare(node, first.Var, when.Cond.Operand.Type)
	}
	args = f.options(args, append(f.memoryOptions(node, call, &when.Memory),
		option{labelForce, func(value ast.Expr) { when.Force = f.force(value) }},
		option{labelTimes, func(value ast.Expr) { when.Times = f.times(node, value) }},
		option{labelSignal, func(value ast.Expr) { when.Signal = f.signal(value) }},
	)...)
	for _, arg := range f.values(args) {
		if name, args := callOf(arg); name != nil && name.Name == wordCooldown {
			cooled := &Condition{Op: Cooled, Text: shorten(argumentText(call, arg))}
			f.mark(node, cooled, name.Pos())
			when.Cond, when.Cooldown = both(when.Cond, cooled), f.cooldown(node, name, args)
		} else {
			when.Cond = both(when.Cond, f.condition(node, arg))
		}
	}
	return f
}

// argumentText returns the argument of a call that has this value, as written.
func argumentText(call *syntax.Call, value ast.Expr) string {
	for _, arg := range call.Args {
		if arg.Value == value {
			return arg.Text
		}
	}
	return ""
}

func (f *frame) force(expr ast.Expr) bool {
	value := f.scope.Constant(expr)
	if value != nil && value.Kind() == constant.Bool {
		return constant.BoolVal(value)
	}
	if value != nil || !f.blind() {
		f.report(diag.Errorf(expr.Pos(), "force takes a constant that is true or false").WithFix("write force: true").WithEdit(expr.Pos(), expr.End(), "true"))
	}
	return false
}

func (f *frame) times(node *Node, expr ast.Expr) *Operand {
	count := f.bind(node, CountRole, expr)
	if count.Result == Integer && !count.Const {
		f.report(diag.Errorf(expr.Pos(), "times takes a constant").WithFix("write a number, or count in Go and add a condition"))
	}
	return count
}

func (f *frame) cooldown(node *Node, name *ast.Ident, written []ast.Expr) *Cooldown {
	cooldown := &Cooldown{InLibrary: f.home.name != ""}
	var args []*syntax.Arg
	for _, arg := range written {
		if pair, ok := arg.(*ast.KeyValueExpr); !ok {
			args = append(args, &syntax.Arg{Value: arg})
		} else if label, _ := pair.Key.(*ast.Ident); label == nil {
			f.report(diag.Errorf(pair.Pos(), "a label is a name, as in %s: Key", labelShared))
		} else {
			args = append(args, &syntax.Arg{Label: label, Value: pair.Value})
		}
	}
	understood := 0
	args = f.options(args,
		option{labelShared, func(value ast.Expr) {
			if cooldown.Key = f.key(value); cooldown.Key != "" {
				understood++
			}
			f.mark(node, cooldown, value.Pos())
		}},
		option{labelAfter, func(value ast.Expr) {
			if word, ok := value.(*ast.Ident); !ok || word.Name != afterSuccess {
				f.report(diag.Errorf(value.Pos(), "after takes only the word %s", afterSuccess).
					WithFix("write after: success, or leave it out to cool down however the branch ends").WithEdit(value.Pos(), value.End(), afterSuccess))
			}
			cooldown.AfterSuccess, understood = true, understood+1
		}},
	)
	f.incomplete = f.incomplete || len(args)+understood < len(written)
	if length := f.only(name, f.values(args), "cooldown(5s), or cooldown(5s, shared: Key)"); length != nil {
		cooldown.Length = f.bind(node, LengthRole, length)
	}
	return cooldown
}
