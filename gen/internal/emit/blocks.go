package emit

import (
	"cmp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
)

// layout writes the blocks of a function as nested ifs, and uses goto only for what they cannot say.
//
// A block is written after the nearest one that every way to it passes through, and inside an if if it has
// only one way to it. Go cannot jump into an if, so entries and what they lead to stay at the top level.
type layout struct {
	*function
	nodes map[*flow.Block]*placed
	top   placed
	names *names
	jumps map[jen.Code][]jen.Code // for each statement that only chooses a goto, its cases
}

// placed is a block in the tree of its dominators.
type placed struct {
	*flow.Block
	index   int
	parent  *placed
	sources []*placed
	joins   []*placed // its children with several sources
	size    int       // statements, with those of its children
	label   *jen.Statement
	name    string
}

func (p *placed) contains(other *placed) bool {
	for other.index > p.index {
		other = other.parent
	}
	return other == p
}

func (p *placed) hasTitle() (has bool) {
	if len(p.Stmts) > 0 {
		_, has = p.Stmts[0].(ir.Comment)
	}
	return has
}

// body returns the code of the function's blocks.
func (f *function) body() []jen.Code {
	l := newLayout(f)
	var cases []entryCase
	for k, e := range f.fn.Entries {
		if k == 0 || f.fn.Entries[k-1].Block != e.Block {
			cases = append(cases, entryCase{body: []jen.Code{l.jump(l.nodes[e.Block])}})
		}
		last := &cases[len(cases)-1]
		last.entries = append(last.entries, e)
	}
	code := l.inTurn(l.top.joins, &l.top)
	return slices.Concat(f.declarations(), f.byEntry(cases), code)
}

func newLayout(f *function) *layout {
	l := &layout{function: f, nodes: map[*flow.Block]*placed{}, names: newNames(), jumps: map[jen.Code][]jen.Code{}}
	all := make([]*placed, len(f.fn.Blocks))
	for k, b := range f.fn.Blocks {
		all[k] = &placed{Block: b, index: k + 1, label: jen.Null()}
		l.nodes[b] = all[k]
	}
	all[0].sources = []*placed{&l.top}
	for _, e := range f.fn.Entries {
		l.nodes[e.Block].sources = append(l.nodes[e.Block].sources, &l.top)
	}
	for _, p := range all {
		for _, next := range p.Next() {
			l.nodes[next].sources = append(l.nodes[next].sources, p)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, p := range all {
			parent := l.dominator(p.sources)
			changed, p.parent = changed || parent != p.parent, parent
		}
	}
	for _, p := range slices.Backward(all) {
		p.size += len(p.Stmts) + 1
		if p.parent.size += p.size; len(p.sources) > 1 || p.parent == &l.top {
			p.parent.joins = slices.Insert(p.parent.joins, 0, p)
		}
	}
	return l
}

// dominator returns the nearest block above all of these that have been placed so far.
func (l *layout) dominator(sources []*placed) (common *placed) {
	for _, p := range sources {
		if p.parent == nil && p != &l.top {
			continue
		}
		for common = cmp.Or(common, p); common != p; {
			if common.index > p.index {
				common = common.parent
			} else {
				p = p.parent
			}
		}
	}
	return common
}

// inTurn writes blocks one after another. next is what comes after them: a block, l.top for the end of the function, or nil.
func (l *layout) inTurn(blocks []*placed, next *placed) (code []jen.Code) {
	for k, p := range blocks {
		after := next
		if k+1 < len(blocks) {
			after = blocks[k+1]
		}
		label, body := jen.Add(p.label), l.tree(p, after)
		if p.hasTitle() { // which then stands beside the label
			label, body = label.Add(body[0]), body[1:]
		}
		code = append(append(code, label), body...)
	}
	return code
}

// tree writes a block and those below it.
func (l *layout) tree(p, next *placed) []jen.Code {
	if len(p.joins) == 0 {
		return l.block(p, next)
	}
	return append(l.block(p, p.joins[0]), l.inTurn(p.joins, next)...)
}

func (l *layout) block(p, next *placed) (code []jen.Code) {
	first := l.testedCall(p)
	code = l.stmts(p.Stmts[:len(p.Stmts)-len(first)])
	switch {
	case p.If != nil:
		return append(code, l.branch(p, first, next)...)
	case p.Yes != nil:
		return append(code, l.goOn(p, l.nodes[p.Yes], next)...)
	case p.Result != nil:
		return append(code, jen.Return(l.expr(p.Result)))
	case l.fn.Waits:
		return append(code, jen.Return(jen.Lit(0)))
	case next != &l.top:
		return append(code, jen.Return())
	}
	return code
}

func (p *placed) owns(to *placed) bool { return to.parent == p && len(to.sources) == 1 }

// goOn writes what a block jumps to, if it is the only one that does, and otherwise the jump.
func (l *layout) goOn(p, to, next *placed) []jen.Code {
	switch {
	case p.owns(to):
		return l.tree(to, next)
	case to == next:
		return nil
	}
	return []jen.Code{l.jump(to)}
}

func (l *layout) jump(to *placed) jen.Code {
	if to.name == "" {
		to.name = l.names.fresh(lowerFirst("At" + l.blockName(to.Block)))
		to.label.Id(to.name).Op(":")
	}
	return jen.Goto().Id(to.name)
}

// testedCall returns a block's last statement, if that gets the status which the block then tests, and so can stand in its if.
func (l *layout) testedCall(p *placed) []ir.Stmt {
	test, _ := p.If.(ir.Binary)
	if n := len(p.Stmts) - 1; n >= 0 && test.X == ir.Expr(l.Status) {
		if set, ok := p.Stmts[n].(ir.Set); ok && set.Dst == test.X {
			return p.Stmts[n:]
		}
	}
	return nil
}

func (l *layout) branch(p *placed, first []ir.Stmt, next *placed) []jen.Code {
	condition, inner, outer := p.If, l.nodes[p.Yes], l.nodes[p.No]
	// fallsOut says that code reaches next by running off its end, and size is how long it is.
	fallsOut := func(to *placed) bool {
		return to == next || p.owns(to) && next != nil && slices.ContainsFunc(next.sources, to.contains)
	}
	size := func(to *placed) int {
		if p.owns(to) {
			return to.size
		}
		return 0
	}
	// Inside the if goes the way that jumps away or else the shorter one, unless the other can be an else if.
	swap := fallsOut(inner)
	if fallsOut(inner) == fallsOut(outer) {
		elseIf := fallsOut(inner) && p.owns(outer) && len(outer.Stmts) == 0
		swap = size(inner) > size(outer) && !elseIf
	}
	if inner == next || outer != next && swap {
		condition, inner, outer = ir.Negate(condition), outer, inner
	}
	var init []jen.Code
	for _, s := range first {
		init = append(init, l.variable(l.Status).Op("=").Add(l.condition(s.(ir.Set).X)))
	}
	var question jen.Code
	test := func(condition ir.Expr) *jen.Statement {
		question = l.question(p, condition)
		code := jen.If(append(init, question)...)
		l.ifs[code] = true
		return code
	}
	switch {
	case outer == next:
		return []jen.Code{test(condition).Block(l.goOn(p, inner, next)...)}
	case fallsOut(inner):
		return []jen.Code{l.orElse(test(condition).Block(l.goOn(p, inner, next)...), l.goOn(p, outer, next))}
	case !p.owns(inner) && p.owns(outer) && outer.size <= shortDetour && outer.If == nil && outer.Yes == inner.Block:
		return []jen.Code{test(ir.Negate(condition)).Block(l.tree(outer, inner)...), l.jump(inner)}
	}
	body := l.goOn(p, inner, nil)
	code := append([]jen.Code{test(condition).Block(body...)}, l.goOn(p, outer, next)...)
	if p.owns(inner) || len(first) > 0 {
		return code
	}
	return l.asSwitch(code, jen.Case(question).Block(body...))
}

// asSwitch takes code that begins with an if around a goto, and the same as a case. It makes one switch of several in a row.
func (l *layout) asSwitch(code []jen.Code, first jen.Code) []jen.Code {
	cases := []jen.Code{first}
	if len(code) > 1 && l.jumps[code[1]] != nil {
		cases, code = append(cases, l.jumps[code[1]]...), code[1:]
		code[0] = jen.Switch().Block(cases...)
	}
	l.jumps[code[0]] = cases
	return code
}

// shortDetour is the most statements that are put inside an if to save a goto.
const shortDetour = 4

// orElse adds an else to an if, or an else if where it can.
func (f *function) orElse(test *jen.Statement, code []jen.Code) *jen.Statement {
	switch {
	case len(code) == 1 && f.ifs[code[0]]:
		return test.Else().Add(code[0])
	case len(code) > 0:
		return test.Else().Block(code...)
	}
	return test
}

// question writes a condition. Just after a batch leaf that answers yes or no, it uses those words for the status.
func (l *layout) question(p *placed, condition ir.Expr) jen.Code {
	if not, ok := condition.(ir.Not); ok && p.Answered {
		return jen.Op("!").Add(l.question(p, not.X))
	}
	if x, ok := condition.(ir.Noted); ok && p.Answered {
		return l.noted(x, l.question(p, x.X))
	}
	if x, ok := condition.(ir.Binary); ok && x.X == ir.Expr(l.Status) && p.Answered {
		return l.value(l.Status).Op(string(x.Op)).Add(l.impl("Yes"))
	}
	return l.condition(condition)
}
