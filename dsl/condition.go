package dsl

import (
	"go/ast"
	"go/constant"
	"go/token"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// guard fills in a branch's when or score.
func (f *frame) guard(node *Node, call *syntax.Call) {
	if call == nil {
		return
	}
	node.GuardSource = f.source(call.Name.Pos())
	switch call.Name.Name {
	case wordScore:
		if expr := f.only(call.Name, f.values(call.Args), "score(leaf)"); expr != nil {
			node.Score, node.ScoreText = f.bind(node, ScoreRole, expr), shorten(call.Text)
			f.mark(node, node.Score, call.Name.Pos())
		}
	default:
		node.When = &When{Text: shorten(call.Text)}
		node.When.Cond = f.conjunction(node, call, "when(a), or when(a, cooldown(5s))", node.When)
		f.mark(node, node.When, call.Name.Pos())
	}
}

// conjunction joins the arguments of call with And. Unless when is nil, one may be its cooldown.
func (f *frame) conjunction(node *Node, call *syntax.Call, usage string, when *When) (all *Condition) {
	args := f.values(call.Args)
	if len(args) == 0 {
		f.report(missingArgument(call.Name, usage))
	}
	for _, arg := range args {
		var cond *Condition
		if name, args := callOf(arg); when != nil && name != nil && name.Name == wordCooldown {
			when.Cooldown = f.cooldown(node, name, args)
			cond = &Condition{Op: Cooled}
			f.mark(node, cond, name.Pos())
		} else {
			cond = f.condition(node, arg)
		}
		if all != nil {
			cond = &Condition{Op: And, X: all, Y: cond}
		}
		all = cond
	}
	return all
}

func (f *frame) cooldown(node *Node, name *ast.Ident, args []ast.Expr) *Cooldown {
	cooldown := &Cooldown{}
	var lengths []ast.Expr
	for _, arg := range args {
		if pair, ok := arg.(*ast.KeyValueExpr); !ok {
			lengths = append(lengths, arg)
		} else if label, _ := pair.Key.(*ast.Ident); label == nil {
			f.report(diag.Errorf(pair.Pos(), "a label is a name, as in %s: Key", labelShared))
		} else if f.label(label, labelShared, cooldown.Key != "") {
			cooldown.Key = f.key(pair.Value)
			f.mark(node, cooldown, pair.Value.Pos())
		}
	}
	if len(lengths) < len(args) && cooldown.Key == "" {
		f.incomplete = true
	}
	if length := f.only(name, lengths, "cooldown(5s), or cooldown(5s, shared: Key)"); length != nil {
		cooldown.Length = f.bind(node, LengthRole, length)
	}
	return cooldown
}

// condition takes expr apart at its !, && and ||.
func (f *frame) condition(node *Node, expr ast.Expr) *Condition {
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
		return f.question(node, name, args)
	}
	return &Condition{Op: Ask, Operand: f.bind(node, ConditionRole, expr)}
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
		if _, blind := f.scope.(unbound); blind && !literal { // it may be a constant
			return &Condition{Op: IsKind, Operand: &Operand{}, Kind: &Operand{}}
		}
		f.report(diag.Errorf(arg.Pos(), "is_kind takes a constant string").WithFix(`write the kind's name in quotes, as in is_kind("prey")`))
		return nil
	}
	name := constant.StringVal(text)
	kind, ok := f.kinds[name]
	if !ok {
		if f.failed = true; !f.brokenKinds {
			f.report(f.unknownKind(arg.Pos(), name))
		}
		return nil
	}
	leaf, value := f.scope.Kind(kind.file, kind.decl, kind.index, word, f.report)
	f.failed = f.failed || leaf == nil || value == nil
	return &Condition{Op: IsKind, Operand: leaf, Kind: value}
}

func (f *frame) unknownKind(pos token.Pos, name string) diag.Diagnostic {
	suggestion := f.kindNames.suggest(name)
	d := diag.Errorf(pos, "unknown kind %q%s", name, suggestion)
	if len(f.kinds) == 0 {
		d.Fix = "declare the kinds first, as in kinds Species(speciesOf) { prey, predator }"
	} else if suggestion == "" {
		d.Fix = "use one of " + strings.Join(abridge(f.kindNames.known, shorten, "..."), ", ")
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
