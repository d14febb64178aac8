package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
)

// sublist is a list of agents that a loop fills, without a branch to mispredict.
// It may be filled again, even from itself.
type sublist struct {
	wish        string
	name, count string // empty until its first use
}

// split ends the pending loop by putting each agent into yes or no. Either may be nil,
// and then the agents that would go there run its alternative in the loop.
func (c *crowd) split(condition ir.Expr, live locals, yes, no *sublist, inLoop ir.Switch) {
	test := condition
	if yes != nil && no != nil || len(inLoop.Cases) > 0 {
		passes := &ir.Var{Name: "passes", Type: ir.BoolType, Slot: ir.Local}
		c.varNames[passes] = c.local("passes")
		c.pending, test = append(c.pending, ir.Set{Dst: passes, X: condition}), passes
		for k := range inLoop.Cases {
			inLoop.Cases[k].If = passes
			if yes != nil {
				inLoop.Cases[k].If = ir.Not{X: passes}
			}
			c.pending = append(c.pending, inLoop)
		}
	}
	lists := slices.DeleteFunc([]*sublist{yes, no}, func(l *sublist) bool { return l == nil })
	for _, l := range lists {
		c.code = append(c.code, c.open(l))
	}
	c.flush(live, &tail{readsOf(test), func() (code []jen.Code) {
		for _, l := range lists {
			belongs := test
			if l == no {
				belongs = ir.Not{X: test}
			}
			code = append(code,
				jen.Id(l.name).Index(jen.Id(l.count)).Op("=").Add(c.use("i")),
				jen.Id(l.count).Op("+=").Add(c.bt("Bit")).Call(c.expr(belongs)))
		}
		return code
	}})
	for _, l := range lists {
		c.code = append(c.code, jen.Id(l.name).Op("=").Id(l.name).Index(jen.Empty(), jen.Id(l.count)))
	}
}

// open makes room in a list for all the current agents.
func (c *crowd) open(l *sublist) jen.Code {
	size := jen.Len(jen.Id(c.list))
	switch l.name {
	case "":
		l.name = c.fresh(l.wish)
		l.count = c.fresh("n" + upperFirst(l.name))
		return jen.List(jen.Id(l.name), jen.Id(l.count)).Op(":=").List(c.use("r").Dot("List").Call(size), jen.Lit(0))
	case c.list:
		return jen.Id(l.count).Op("=").Lit(0)
	}
	return jen.List(jen.Id(l.name), jen.Id(l.count)).Op("=").List(jen.Id(l.name).Index(jen.Empty(), size), jen.Lit(0))
}

func (c *crowd) free(lists ...*sublist) {
	opened := 0
	for _, l := range lists {
		if l.name != "" {
			opened++
		}
	}
	c.code = append(c.code, c.use("r").Dot("Free").Call(jen.Lit(opened)))
}

func notEmpty(list string) *jen.Statement { return jen.Len(jen.Id(list)).Op(">").Lit(0) }

// arm runs a block for the agents of a list, if there are any.
func (c *crowd) arm(list string, block []ir.Stmt, live locals) {
	c.code = append(c.code, jen.If(notEmpty(list)).Block(c.nested(list, func() {
		c.statements(block, live)
		c.flush(live, nil)
	})...))
}

func (c *crowd) splitChoice(s ir.Switch, live locals) {
	all, taken, others := c.list, &sublist{wish: "taken"}, &sublist{wish: "others"}
	for k, first := range s.Cases {
		rest := s.Default
		if k+1 < len(s.Cases) {
			rest = []ir.Stmt{ir.Switch{Cases: s.Cases[k+1:], Default: s.Default}}
		}
		yes, no, needed := taken, others, locals{}
		var inLoop ir.Switch
		for _, side := range []struct {
			list **sublist
			body []ir.Stmt
		}{{&yes, first.Body}, {&no, rest}} {
			if c.isWide(side.body...) {
				needed = union(needed, c.effectOf(side.body...).liveBefore(live))
				continue
			}
			if *side.list, needed = nil, union(needed, live); len(side.body) > 0 {
				inLoop.Cases = []ir.Case{{Body: side.body}}
			}
		}
		c.split(first.If, needed, yes, no, inLoop)
		if yes != nil {
			c.arm(yes.name, first.Body, live)
		}
		if no == nil {
			break
		}
		if c.list = no.name; k+1 == len(s.Cases) {
			c.arm(no.name, s.Default, live)
		}
	}
	c.list = all
	c.free(taken, others)
}

func (c *crowd) narrowSteps(s ir.Steps, live locals) {
	// after[k] is what is read once step k has been followed by the test of status.
	after := make([]locals, len(s.Steps))
	after[len(after)-1] = live
	tested := func(k int) locals { return union(after[k], locals{c.Status: true}) }
	for k := len(after) - 1; k > 0; k-- {
		after[k-1] = union(live, c.effectOf(s.Steps[k]...).liveBefore(tested(k)))
	}
	all, going := c.list, &sublist{wish: "going"}
	goesOn := ir.Binary{X: c.Status, Op: ir.Equal, Y: s.While}
	c.statements(s.Steps[0], tested(0))
	c.split(goesOn, after[0], going, nil, ir.Switch{})
	c.code = append(c.code, breakable(c.nested(going.name, func() {
		for k := 1; k < len(s.Steps); k++ {
			c.code = append(c.code, jen.If(jen.Len(jen.Id(going.name)).Op("==").Lit(0)).Block(jen.Break()))
			if k == len(s.Steps)-1 {
				c.statements(s.Steps[k], live)
				c.flush(live, nil)
			} else {
				c.statements(s.Steps[k], tested(k))
				c.split(goesOn, after[k], going, nil, ir.Switch{})
			}
		}
	})))
	c.list = all
	c.free(going)
}

func (c *crowd) narrowLoop(s ir.Loop, live locals) {
	looping := &sublist{wish: "looping"}
	needed := union(live, c.effectOf(s).reads)
	c.split(s.While, needed, looping, nil, ir.Switch{})
	c.code = append(c.code, jen.For(notEmpty(looping.name)).Block(c.nested(looping.name, func() {
		c.statements(s.Body, needed)
		c.split(s.While, needed, looping, nil, ir.Switch{})
	})...))
	c.free(looping)
}
