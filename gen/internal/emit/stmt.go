package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/gen/internal/flow"
)

// block returns statements as code for one agent.
func (f *function) block(block []ir.Stmt) (code []jen.Code) {
	for _, s := range block {
		code = append(code, f.stmt(s)...)
	}
	return code
}

// outermost is block for the whole of a function or a loop. It declares the locals, other than those given.
func (f *function) outermost(block []ir.Stmt, given ...*ir.Var) (code []jen.Code) {
	outer, ends := len(given), map[*ir.Var]int{}
	for _, s := range block {
		set, _ := s.(ir.Set)
		dst, _ := set.Dst.(*ir.Var)
		if dst == nil || dst.Slot != ir.Local || slices.Contains(f.vars, dst) || slices.Contains(given, dst) || !hasType(set.X, dst) {
			code = append(code, f.stmt(s)...)
			continue
		}
		code, given = append(code, f.variable(dst).Op(":=").Add(f.expr(set.X))), append(given, dst)
		ends[dst] = len(code)
	}
	for _, v := range slices.Backward(given[outer:]) { // Go refuses a variable that is never read
		if !f.read[v] {
			code = slices.Insert(code, ends[v], jen.Code(jen.Id("_").Op("=").Id(f.varNames[v])))
		}
	}
	return append(f.declarations(given...), code...)
}

// hasType reports whether x, as it is written, can give a new variable v its type.
func hasType(x ir.Expr, v *ir.Var) bool {
	switch x := x.(type) {
	case *ir.Var:
		return x.Type == v.Type
	case ir.Eval:
		return x.As == ir.StatusType
	case ir.Apply:
		return x.Func == ir.StatusOf
	}
	return false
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
		code = f.use("r").Dot("Count").Call(f.expr(place(s.Node)), f.value(f.Status))
	case flow.GiveUp:
		code = f.giveUp(s)
	case flow.Tally:
		code = f.tally(s)
	case flow.Send:
		return []jen.Code{f.queueOf(s.To).Dot("Add").Call(f.use("i")), jen.Continue()}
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
		more, passable := f.step(step, s.While, k > 0)
		if code = append(code, more...); !passable {
			return breakable(code)
		}
	}
	return breakable(append(code, f.block(s.Steps[len(s.Steps)-1])...))
}

func breakable(code []jen.Code) jen.Code {
	return jen.Switch().Block(slices.Insert(code, 0, jen.Code(jen.Id("default: // each in turn, until one breaks")))...)
}

// step writes a block, and a break for when status is then not goOn. It puts that test only on
// the paths that can have changed status. intact says that status is goOn before the block.
// passable says that code after it can be reached.
func (f *function) step(block []ir.Stmt, goOn ir.Const, intact bool) (code []jen.Code, passable bool) {
	var before bool
	for _, s := range block {
		before = intact
		if c, ok := f.constantStatus(s); ok {
			intact = c == goOn
		} else if flow.MaySetStatus(s, f.Status) {
			intact = false
		}
	}
	if intact || flow.Leaves(block) {
		return f.block(block), !flow.Leaves(block)
	}
	goesOn := ir.Binary{X: f.Status, Op: ir.Equal, Y: goOn}
	leave := func() jen.Code { return jen.If(f.value(f.Status).Op("!=").Add(f.constant(goOn))).Block(jen.Break()) }
	if len(block) == 0 || asIf(block[len(block)-1]) == nil {
		return append(f.block(block), leave()), true
	}
	switch head, last := block[:len(block)-1], asIf(block[len(block)-1]); {
	case before:
		code = append(f.block(head), f.choice(*last, func(arm []ir.Stmt) []jen.Code {
			code, armPassable := f.step(arm, goOn, true)
			passable = passable || armPassable
			return code
		}))
		return code, passable
	case len(last.Default) == 0 && last.Cases[0].If == ir.Expr(goesOn):
		code = append(f.block(head), leave())
		rest, passable := f.step(last.Cases[0].Body, goOn, true)
		return append(code, rest...), passable
	}
	return append(f.block(block), leave()), true
}
