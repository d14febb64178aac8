package emit

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// Go's precedences.
const (
	orLevel = iota + 1
	andLevel
	compareLevel
	addLevel
	multiplyLevel
	unaryLevel
)

var levels = map[ir.Op]int{
	ir.Or: orLevel, ir.And: andLevel,
	ir.Equal: compareLevel, ir.NotEqual: compareLevel, ir.Less: compareLevel, ir.NotLess: compareLevel,
	ir.Greater: compareLevel, ir.NotMore: compareLevel,
	ir.Plus: addLevel, ir.Minus: addLevel, ir.BitOr: addLevel, ir.BitAnd: multiplyLevel, ir.BitAndNot: multiplyLevel,
}

func (f *function) expr(x ir.Expr) *jen.Statement { return f.operand(x, 0) }

// condition is expr for the header of an if, where a bare composite literal would not parse.
func (f *function) condition(x ir.Expr) *jen.Statement { return f.operand(x, orLevel) }

// operand returns x, in parentheses if it binds less tightly than level.
func (f *function) operand(x ir.Expr, level int) *jen.Statement {
	code, own := f.leveled(x)
	if own < level {
		return jen.Parens(code)
	}
	return code
}

func (f *function) leveled(x ir.Expr) (*jen.Statement, int) {
	switch x := x.(type) {
	case *ir.Var:
		if x.Type == ir.TimeType {
			return f.value(x).Dot("Get").Call(), unaryLevel
		}
		return f.value(x), unaryLevel
	case ir.Const:
		if x.Type == ir.DurationType {
			return f.constant(x), multiplyLevel
		}
		return f.constant(x), unaryLevel
	case ir.Index:
		return f.value(x.Array).Index(f.expr(x.At)), unaryLevel
	case ir.Not:
		if within, ok := x.X.(ir.Within); ok && f.isWholeTree(within) {
			return f.binary(ir.Binary{X: within.At, Op: ir.Equal, Y: place(0)})
		} else if ok {
			return f.leveled(outside(within))
		}
		if both, ok := x.X.(ir.Binary); ok && (both.Op == ir.And || both.Op == ir.Or) {
			return f.binary(ir.Binary{X: ir.Negate(both.X), Op: map[ir.Op]ir.Op{ir.And: ir.Or, ir.Or: ir.And}[both.Op], Y: ir.Negate(both.Y)})
		}
		return jen.Op("!").Add(f.operand(x.X, unaryLevel)), unaryLevel
	case ir.Binary:
		return f.binary(x)
	case ir.Within:
		if f.isWholeTree(x) {
			return f.binary(ir.Binary{X: x.At, Op: ir.NotEqual, Y: place(0)})
		}
		return f.leveled(inside(x))
	case ir.Test:
		return f.test(x.Predicate), unaryLevel
	case ir.Eval:
		return f.eval(x)
	case ir.Noted:
		return f.noted(x, f.expr(x.X)), unaryLevel
	case ir.Apply:
		if code, level := f.onValues(x); code != nil {
			return code, level
		}
		if x.Func == flow.Raised { // Go makes a plain jump of this, but not of the same test inside Raised
			return f.value(f.Err).Op("!=").Nil().Op("&&").Add(f.apply(x)), andLevel
		}
		return f.apply(x), unaryLevel
	case ir.Context:
		return f.context(x), unaryLevel
	case ir.Text:
		return jen.Lit(string(x)), unaryLevel
	case ir.Callback:
		return f.callback(x.Proc), unaryLevel
	case flow.Counted:
		return f.count(x.Count), unaryLevel
	case flow.Returned:
		return f.call(x.Call.Func), unaryLevel
	}
	panic(fmt.Sprintf("emit: unknown expression %T", x))
}

func place(id int) ir.Expr { return ir.Const{Type: ir.PlaceType, Value: int64(id)} }

// isWholeTree reports whether a range has every place but 0, and is more than one.
func (t *tree) isWholeTree(w ir.Within) bool { return w.Lo == 1 && w.Hi > 1 && w.Hi == len(t.Nodes)-1 }

func inside(w ir.Within) ir.Expr {
	if w.Lo == w.Hi {
		return ir.Binary{X: w.At, Op: ir.Equal, Y: place(w.Lo)}
	}
	return ir.Binary{X: ir.Binary{X: place(w.Lo), Op: ir.NotMore, Y: w.At}, Op: ir.And, Y: ir.Binary{X: w.At, Op: ir.NotMore, Y: place(w.Hi)}}
}

func outside(w ir.Within) ir.Expr {
	if w.Lo == w.Hi {
		return ir.Binary{X: w.At, Op: ir.NotEqual, Y: place(w.Lo)}
	}
	return ir.Binary{X: ir.Binary{X: w.At, Op: ir.Less, Y: place(w.Lo)}, Op: ir.Or, Y: ir.Binary{X: w.At, Op: ir.Greater, Y: place(w.Hi)}}
}

func (f *function) binary(x ir.Binary) (*jen.Statement, int) {
	left, leftIsEval := x.X.(ir.Eval)
	right, rightIsEval := x.Y.(ir.Eval)
	if x.Op == ir.Equal && leftIsEval && rightIsEval { // of one type already
		left.As, right.As = 0, 0
		x.X, x.Y = left, right
	}
	level := levels[x.Op]
	if level > andLevel {
		return f.operand(x.X, level).Op(string(x.Op)).Add(f.operand(x.Y, level+1)), level
	}
	terms := addTerms(nil, x.Op, x)
	code := f.operand(terms[0], level)
	for _, term := range terms[1:] {
		code.Op(string(x.Op)).Add(f.operand(term, level))
	}
	return code, level
}

func (f *function) context(c ir.Context) *jen.Statement {
	switch c {
	case ir.TheRun:
		return f.use("r")
	case ir.TheWorld:
		return f.world()
	case ir.TheAgent:
		return f.agent()
	}
	return f.now()
}

var childOps = map[shape.ChildCall]string{
	shape.TickChild: "TickChild", shape.StopChild: "StopChild", shape.CancelChild: "CancelChild",
	shape.ChildRunning: "ChildRunning", shape.ChildHolds: "ChildHolds", shape.SleepUntil: "SleepUntil",
}

func (t *tree) constant(c ir.Const) *jen.Statement {
	switch c.Type {
	case ir.BoolType:
		return jen.Lit(c.Value != 0)
	case ir.StatusType:
		if c.Value == shape.Raised {
			return t.impl("Erred")
		}
		return t.bt(upperFirst(bt.Status(c.Value).String()))
	case ir.OutcomeType:
		return t.bt(upperFirst(bt.Outcome(c.Value).String()))
	case ir.ChildOpType:
		return t.impl(childOps[shape.ChildCall(c.Value)])
	case ir.PlaceType:
		if c.Value < 0 {
			return jen.Op("-").Id(t.places[-c.Value])
		}
		if c.Value != 0 {
			return jen.Id(t.places[c.Value])
		}
	case ir.DurationType:
		for _, unit := range durationUnits {
			if d := time.Duration(c.Value); d != 0 && d%unit.length == 0 {
				return jen.Id(strconv.FormatInt(int64(d/unit.length), 10)).Op("*").Add(t.time(unit.name))
			}
		}
	}
	return jen.Id(strconv.FormatInt(c.Value, 10))
}

var durationUnits = []struct {
	length time.Duration
	name   string
}{{time.Hour, "Hour"}, {time.Minute, "Minute"}, {time.Second, "Second"}, {time.Millisecond, "Millisecond"}, {time.Microsecond, "Microsecond"}}

func (f *function) apply(x ir.Apply) *jen.Statement {
	args := make([]jen.Code, len(x.Args))
	for k, arg := range x.Args {
		switch v, _ := arg.(*ir.Var); {
		case v != nil && v.Len > 0:
			args[k] = f.value(v).Index(jen.Empty(), jen.Empty())
		case v != nil && slices.Contains([]ir.Type{ir.ValueType, ir.SocketType, ir.PlugsType}, v.Type), v != nil && x.Func == ir.Missed:
			args[k] = jen.Op("&").Add(f.value(v))
		default:
			args[k] = f.expr(arg)
		}
	}
	if x.Func == ir.PollJob || x.Func == ir.JobWaits {
		args[0] = f.impl("JobOf").Call(args[0])
	}
	if x.Func == ir.StatusOf || x.Func == ir.OutcomeOf || x.Func == ir.NewTask {
		return f.bt(string(x.Func)).Call(args...)
	}
	return f.impl(string(x.Func)).Call(args...)
}

func (f *function) callback(proc *ir.Proc) *jen.Statement {
	var params, args []jen.Code
	for _, p := range proc.Params {
		name := f.fresh(p.Name)
		params, args = append(params, jen.Id(name).Add(f.goType(p))), append(args, jen.Id(name))
	}
	call := f.call(f.FuncOf(proc), args...)
	if f.Gathers {
		return jen.Func().Params(params...).Params(f.id("status").Add(f.bt("Status"))).Block(append(f.alone(f.id("status").Op("=").Add(call)), jen.Return(f.id("status")))...)
	}
	return jen.Func().Params(params...).Add(f.bt("Status")).Block(jen.Return(call))
}

// eval returns the value of an operand that returns no error.
func (f *function) eval(x ir.Eval) (*jen.Statement, int) {
	bound := goOperand(x.Operand)
	code, level := f.leaf(x), unaryLevel
	if x.Method == "" && bound.Form == gocode.Expression {
		level = userLevel(bound.Code)
	}
	if converted := f.convert(x, code); converted != code {
		return converted, unaryLevel
	}
	return code, level
}

// userLevel returns how tightly the user's expression binds, counting one with braces as loosest.
func userLevel(code gocode.Code) int {
	text := code.String()
	x, err := parser.ParseExpr(text)
	if binary, ok := x.(*ast.BinaryExpr); ok && !strings.Contains(text, "{") {
		return binary.Op.Precedence()
	}
	if err != nil || strings.Contains(text, "{") {
		return token.LowestPrec
	}
	return unaryLevel
}

// leaf calls a leaf or a method for one agent, or evaluates an expression.
func (f *function) leaf(x ir.Eval) *jen.Statement {
	bound := goOperand(x.Operand)
	if x.Shows {
		return f.comparison(x)
	}
	if x.Method == "" && bound.Form == gocode.Expression {
		return mark(x).Add(f.scoped(bound.Code, x.Scope))
	}
	var args []jen.Code
	switch {
	case bound.Form == gocode.AgentMethod:
		args = append(args, f.agent())
	case x.Method != ir.Holds && !slices.Contains(bound.Bare, x.Method):
		args = f.headerArguments(f.agent())
	}
	if x.Extra != nil {
		args = append(args, f.expr(x.Extra))
	}
	if x.Method != "" {
		return mark(x).Add(f.value(x.Value)).Dot(string(x.Method)).Call(args...)
	}
	return f.invoke(x, args, nil)
}

// invoke calls a leaf with args, followed by those written in the tree.
// each returns the slice for an argument that a batch leaf takes for each agent.
func (f *function) invoke(x ir.Eval, args []jen.Code, each func(position int) jen.Code) *jen.Statement {
	bound := goOperand(x.Operand)
	for k, arg := range bound.Args {
		if slices.Contains(bound.Each, k) {
			args = append(args, each(k))
		} else {
			args = append(args, f.scoped(arg, x.Scope))
		}
	}
	if last := len(args) - 1; bound.Spread {
		args[last] = jen.Add(args[last]).Op("...")
	}
	if bound.Form != gocode.Function {
		return mark(x).Add(args[0]).Dot(bound.Code.String()).Call(args[1:]...)
	}
	return mark(x).Add(f.user(bound.Code)).Call(args...)
}

// convert converts an operand's result to the type wanted, or returns it as it is.
func (f *function) convert(x ir.Eval, result *jen.Statement) *jen.Statement {
	bound := goOperand(x.Operand)
	switch {
	case x.As == 0 || x.Method != "" || x.As == ir.ValueType || x.As == ir.BehaviorType:
		return result
	case x.As == ir.CountType && bound.Unsigned:
		return f.impl("Saturate").Call(jen.Uint64().Call(result))
	case bound.Convert || x.As == ir.ByteType || x.As == ir.FloatType && x.Operand.Result != dsl.Float:
		return f.goType(&ir.Var{Type: x.As}).Call(result)
	}
	return result
}
