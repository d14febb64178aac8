package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
)

// block returns statements as code for one agent.
func (f *function) block(block []ir.Stmt) (code []jen.Code) {
	for k, s := range block {
		if !f.overwritten(s, block[k+1:]) {
			code = append(code, f.stmt(s)...)
		}
	}
	return code
}

// overwritten reports whether s sets status to a constant that the next statement replaces unread.
func (f *function) overwritten(s ir.Stmt, rest []ir.Stmt) bool {
	if _, ok := f.constantStatus(s); !ok {
		return false
	}
	next := slices.IndexFunc(rest, func(s ir.Stmt) bool { _, ok := s.(ir.Comment); return !ok })
	if next < 0 {
		return false
	}
	e := f.effectOf(rest[next])
	return e.sets[f.Status] && !e.reads[f.Status]
}

// constantStatus returns the constant that s sets status to, if that is what it does.
func (f *function) constantStatus(s ir.Stmt) (ir.Const, bool) {
	if set, ok := s.(ir.Set); ok && set.Dst == ir.Expr(f.Status) {
		c, ok := set.X.(ir.Const)
		return c, ok
	}
	return ir.Const{}, false
}

func (f *function) stmt(s ir.Stmt) []jen.Code {
	var code jen.Code
	switch s := s.(type) {
	case ir.Comment:
		code = comment(string(s))
	case ir.Set:
		code = f.set(s)
	case ir.Run:
		code = f.expr(s.X)
	case ir.Switch:
		code = f.choice(s, f.block)
	case ir.Steps:
		code = f.steps(s)
	case ir.Loop:
		code = jen.For(f.condition(s.While)).Block(f.block(s.Body)...)
	case ir.Do:
		if code = f.call(s.Proc); s.Proc.Result {
			code = f.variable(f.Status).Op("=").Add(code)
		}
	case ir.Call:
		return f.checkedCall(s)
	case ir.Count:
		if !f.counts {
			return nil
		}
		code = f.use("r").Dot("Count").Call(f.expr(place(s.Node)), f.value(f.Status))
	default:
		panic(fmt.Sprintf("emit: unknown statement %T", s))
	}
	return []jen.Code{code}
}

func (f *function) set(s ir.Set) jen.Code {
	dst, isVar := s.Dst.(*ir.Var)
	switch binary, isBinary := s.X.(ir.Binary); {
	case !isVar:
		return f.expr(s.Dst).Op("=").Add(f.expr(s.X))
	case dst.Type == ir.TimeType:
		return f.variable(dst).Dot("Set").Call(f.expr(s.X))
	case isBinary && binary.X == s.Dst && levels[binary.Op] > compareLevel:
		if (binary.Op == ir.Plus || binary.Op == ir.Minus) && binary.Y == (ir.Const{Type: ir.IndexType, Value: 1}) {
			return f.variable(dst).Op(string(binary.Op + binary.Op))
		}
		return f.variable(dst).Op(string(binary.Op) + "=").Add(f.expr(binary.Y))
	}
	return f.variable(dst).Op("=").Add(f.expr(s.X))
}

// choice writes a Switch, with arm writing each of its bodies.
func (f *function) choice(s ir.Switch, arm func([]ir.Stmt) []jen.Code) jen.Code {
	if len(s.Cases) == 1 {
		code := jen.If(f.condition(s.Cases[0].If)).Block(arm(s.Cases[0].Body)...)
		switch otherwise := arm(s.Default); {
		case len(otherwise) == 1 && len(s.Default) == 1 && asIf(s.Default[0]) != nil:
			code.Else().Add(otherwise[0])
		case len(otherwise) > 0:
			code.Else().Block(otherwise...)
		}
		return code
	}
	var cases []jen.Code
	for _, c := range s.Cases {
		cases = append(cases, jen.Case(f.expr(c.If)).Block(arm(c.Body)...))
	}
	if len(s.Default) > 0 {
		cases = append(cases, jen.Default().Block(arm(s.Default)...))
	}
	return jen.Switch().Block(cases...)
}

// asIf returns s if it is a Switch with one case, which is written as an if.
func asIf(s ir.Stmt) *ir.Switch {
	if s, ok := s.(ir.Switch); ok && len(s.Cases) == 1 {
		return &s
	}
	return nil
}

// steps writes Steps as a block that is left by break.
func (f *function) steps(s ir.Steps) jen.Code {
	var code []jen.Code
	for k, step := range s.Steps[:len(s.Steps)-1] {
		code = append(code, f.step(step, s.While, k > 0)...)
	}
	return breakable(append(code, f.block(s.Steps[len(s.Steps)-1])...))
}

func breakable(code []jen.Code) jen.Code { return jen.Switch().Block(jen.Default().Block(code...)) }

// step writes a block, and a break for when status is then not goOn. It puts that test only on
// the paths that can have changed status. intact says that status is goOn before the block.
func (f *function) step(block []ir.Stmt, goOn ir.Const, intact bool) []jen.Code {
	var before bool
	for _, s := range block {
		before = intact
		if c, ok := f.constantStatus(s); ok {
			intact = c == goOn
		} else if f.effectOf(s).maySet[f.Status] {
			intact = false
		}
	}
	if intact {
		return f.block(block)
	}
	goesOn := ir.Binary{X: f.Status, Op: ir.Equal, Y: goOn}
	leave := func() jen.Code { return jen.If(f.value(f.Status).Op("!=").Add(f.constant(goOn))).Block(jen.Break()) }
	if len(block) == 0 || asIf(block[len(block)-1]) == nil {
		return append(f.block(block), leave())
	}
	switch head, last := block[:len(block)-1], asIf(block[len(block)-1]); {
	case before:
		return append(f.block(head), f.choice(*last, func(arm []ir.Stmt) []jen.Code { return f.step(arm, goOn, true) }))
	case len(last.Default) == 0 && last.Cases[0].If == ir.Expr(goesOn):
		return slices.Concat(f.block(head), []jen.Code{leave()}, f.step(last.Cases[0].Body, goOn, true))
	}
	return append(f.block(block), leave())
}

// checkedCall writes a Call for one agent.
func (f *function) checkedCall(s ir.Call) []jen.Code {
	if s.Method == "" && s.Operand.Batch {
		var tasks jen.Code
		if s.Extra != nil {
			tasks = f.bt("OneTask").Call(f.use("r"), f.expr(s.Extra))
		}
		code, after := f.batchCall(s, batchArguments{
			agents: f.bt("One").Call(f.use("r"), f.agent()), tasks: tasks,
			out:   func(t jen.Code) jen.Code { return f.bt("OneOut").Types(t).Call(f.use("r")) },
			index: func() jen.Code { return jen.Lit(0) },
		})
		return append(code, f.block(after)...)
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

// batchArguments is how the arguments of a batch leaf are made.
type batchArguments struct {
	agents, tasks jen.Code
	out           func(element jen.Code) jen.Code
	index         func() jen.Code // of the current agent in out
}

// batchCall calls a batch leaf, and returns the statements that take one agent's result from it.
func (f *function) batchCall(s ir.Call, how batchArguments) (code []jen.Code, after []ir.Stmt) {
	define := func(wish string, value jen.Code) string {
		name := f.fresh(wish)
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
	if element := goOperand(s.Operand).Type; element != nil {
		out := define("out", how.out(f.user(element)))
		args, result = append(args, jen.Id(out)), func() *jen.Statement { return jen.Id(out).Index(how.index()) }
	}
	call := f.invoke(s.Operand, args)
	switch {
	case result == nil && s.Dst != nil: // one result for all
		name := f.fresh("shared")
		results := jen.Id(name)
		if result = func() *jen.Statement { return jen.Id(name) }; s.Operand.Fallible {
			err := f.fresh("sharedErr")
			code, call = append(code, jen.List(results, jen.Id(err)).Op(":=").Add(call)), jen.Id(err)
		} else {
			code = append(code, results.Op(":=").Add(call))
		}
	case !s.Operand.Fallible:
		code = append(code, call)
	}
	if s.Dst != nil {
		after = []ir.Stmt{ir.Set{Dst: s.Dst, X: f.alias(func() jen.Code { return f.convert(s.Eval, result()) })}}
	}
	if s.Operand.Fallible {
		raised := define("raised", f.bt("RaisedAll").Call(f.use("r"), f.expr(place(s.Node)), agents, call))
		failed := ir.Case{If: f.alias(func() jen.Code { return jen.Id(raised) }), Body: s.OnError}
		after = []ir.Stmt{ir.Switch{Cases: []ir.Case{failed}, Default: after}}
	}
	return code, after
}
