package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/gen/internal/flow"
)

// checkedCall writes a Call for one agent.
func (f *function) checkedCall(s ir.Call) []jen.Code {
	if s.Method == "" && s.Operand.Batch {
		return f.batchCallForOne(s)
	}
	raised := func(err jen.Code) *jen.Statement {
		return f.bt("Raised").Call(f.use("r"), f.expr(place(s.Node)), f.agent(), err)
	}
	if s.Dst == nil {
		return []jen.Code{jen.If(raised(f.leaf(s.Eval))).Block(f.block(s.OnError)...)}
	}
	return []jen.Code{
		jen.If(jen.List(f.id("result"), f.id("err")).Op(":=").Add(f.leaf(s.Eval)), raised(f.id("err"))).
			Block(f.block(s.OnError)...).
			Else().Block(f.variable(s.Dst).Op("=").Add(f.convert(s.Eval, f.id("result")))),
	}
}

func (f *function) batchCallForOne(s ir.Call) []jen.Code {
	field := func(key, wish string, element jen.Code) *jen.Statement {
		return f.use("one").Dot(f.one.field(recordKey{name: key}, wish, f.bt("One").Types(element)))
	}
	how := batchArguments{
		name:   f.fresh,
		agents: field("agents", "agent", f.agentType()).Dot("Of").Call(f.agent()),
		index:  func() jen.Code { return jen.Lit(0) },
	}
	if s.Extra != nil {
		how.tasks = field("tasks", "task", f.bt("Task")).Dot("Of").Call(f.expr(s.Extra))
	}
	if element := goOperand(s.Operand).Type; element != nil {
		how.out = field("out "+element.String(), "out", f.user(element)).Dot("Cleared").Call()
	}
	stage := flow.Stage{Station: s}
	after := stage.TakeResult()
	return append(f.batchCall(&stage, how), f.block(after)...)
}

// batchArguments is how the arguments of a batch leaf are made. It has tasks and out only if the leaf takes them.
type batchArguments struct {
	name               func(wish string) string // of a new variable
	agents, tasks, out jen.Code
	index              func() jen.Code // of the current agent in out
}

// batchCall calls a stage's batch leaf, and makes its Result and Raised stand for what that gives.
func (f *function) batchCall(stage *flow.Stage, how batchArguments) (code []jen.Code) {
	s := stage.Station.(ir.Call)
	define := func(wish string, value jen.Code) string {
		name := how.name(wish)
		code = append(code, jen.Id(name).Op(":=").Add(value))
		return name
	}
	agents := how.agents
	if s.Operand.Fallible {
		agents = jen.Id(define("called", agents))
	}
	args := f.headerArguments(agents)
	if how.tasks != nil {
		args = append(args, how.tasks)
	}
	var result func() *jen.Statement
	if how.out != nil {
		out := define("answers", how.out)
		args, result = append(args, jen.Id(out)), func() *jen.Statement { return jen.Id(out).Index(how.index()) }
	}
	call := f.invoke(s.Operand, args)
	switch {
	case result == nil && s.Dst != nil: // one result for all
		shared := newBlankUntilRead(how.name("shared"))
		if result = shared.read; s.Operand.Fallible {
			err := how.name("sharedErr")
			code, call = append(code, jen.List(shared.target, jen.Id(err)).Op(":=").Add(call)), jen.Id(err)
		} else {
			code = append(code, shared.define(call))
		}
	case !s.Operand.Fallible:
		code = append(code, call)
	}
	if s.Dst != nil {
		f.aliases[stage.Result] = func() jen.Code { return f.convert(s.Eval, result()) }
	}
	if s.Operand.Fallible {
		raised := newBlankUntilRead(how.name("raised"))
		code = append(code, raised.define(f.bt("RaisedAll").Call(f.use("r"), f.expr(place(s.Node)), agents, call)))
		f.aliases[stage.Raised] = func() jen.Code { return raised.read() }
	}
	return code
}

// blankUntilRead is a variable that is written as _ unless later code reads it, since Go refuses an unused one.
type blankUntilRead struct {
	name           string
	target, assign *jen.Statement
}

func newBlankUntilRead(name string) blankUntilRead {
	return blankUntilRead{name, jen.Id("_"), jen.Op("=")}
}

func (v blankUntilRead) define(value jen.Code) jen.Code { return jen.Add(v.target, v.assign, value) }

func (v blankUntilRead) read() *jen.Statement {
	*v.target, *v.assign = *jen.Id(v.name), *jen.Op(":=")
	return jen.Id(v.name)
}
