package flow

import (
	"maps"
	"slices"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

const (
	// Each route repeats the tests above its place. To keep the code in proportion to the tree, all routes together
	// have at most so many statements, shortest first. Agents at the other places are still ticked in groups.
	baseBudget, budgetPerNode = 6000, 2
	maxRoute                  = 160  // statements
	maxSearch                 = 4000 // blocks visited in the search for one
)

// Route is the tick of an agent that stays at Place. It ends by counting
// Running and the nodes above it as running, unless that is -1.
type Route struct {
	Place, Running int
	Legs           []Leg
}

// Changes reports whether a route may put an agent to sleep that it has found awake, by assigning to its state.
func (g *Graph) Changes(r *Route) bool {
	return g.Shape.Nodes[r.Place].Is(shape.Sleeps) && slices.ContainsFunc(r.Legs, func(leg Leg) bool {
		return slices.ContainsFunc(leg.Stmts, func(s ir.Stmt) bool {
			set, ok := s.(ir.Set)
			return ok && set.Dst.(*ir.Var).Slot != ir.Local
		})
	})
}

// Leg is the part of a route up to a batch leaf, or to its end.
type Leg struct {
	// Stmts are those of blocks, but for Batch and Invoke, and Exits. Their locals are the leg's own.
	Stmts []ir.Stmt
	// Wait, if not nil, is the way off the route for an agent whose answer from the batch leaf is not Want.
	Wait *Exit
	Want uint8
}

// Counts returns the leg's statements, if all that they do is count statuses that are known.
func (l Leg) Counts() (counts []Count, only bool) {
	for _, s := range l.Stmts {
		c, ok := s.(Count)
		if !ok || !isConst(c.Status) {
			return nil, false
		}
		counts = append(counts, c)
	}
	return counts, true
}

// Parts cuts the leg's statements into parts that share no locals, with as few tests in each as that allows.
func (l Leg) Parts() (parts []Leg) {
	var stmts []ir.Stmt
	for _, s := range l.Stmts {
		exit, exits := s.(*Exit)
		if !exits {
			stmts = append(stmts, s)
			continue
		}
		for _, condition := range alternatives(exit.If) {
			one := *exit
			one.If, stmts = condition, append(stmts, &one)
		}
	}
	live, end := variables{}, len(stmts)
	for k, s := range slices.Backward(stmts) {
		switch s := s.(type) {
		case ir.Set:
			delete(live, s.Dst.(*ir.Var))
		case Try:
			maps.DeleteFunc(live, func(v *ir.Var, _ bool) bool { return v == s.Dst || v == s.Found || v.Type == ir.ErrorType })
		}
		if live.addReads(Reads(s)...); len(live) == 0 || k == 0 {
			parts, end = append(parts, Leg{Stmts: stmts[k:end]}), k
		}
	}
	slices.Reverse(parts)
	return parts
}

// alternatives returns conditions that, asked in turn until one passes, do what x does.
func alternatives(x ir.Expr) []ir.Expr {
	if either, ok := x.(ir.Binary); ok && either.Op == ir.Or {
		return append(alternatives(either.X), alternatives(either.Y)...)
	}
	not, _ := x.(ir.Not)
	if both, ok := not.X.(ir.Binary); ok && both.Op == ir.And {
		return append(alternatives(ir.Negate(both.X)), alternatives(ir.Negate(both.Y))...)
	}
	return []ir.Expr{x}
}

// Exit takes an agent off its route if a condition passes.
type Exit struct {
	ir.Stmt
	If     ir.Expr
	To     *Entry
	Status ir.Expr  // nil if the entry does not need it
	Locals []ir.Set // the kept locals that it needs: constants, or a variable's value from the leg's own local

	fn    *Func
	block *Block
	batch *Batch
}

func (g *Graph) findRoutes() {
	goals := g.goals()
	type found struct {
		place int
		stmts []ir.Stmt
	}
	var all []found
	for _, place := range g.Shape.Places() {
		if stmts, stays := newSearch(g, place, goals[place]).run(); stays {
			all = append(all, found{place, stmts})
		}
	}
	slices.SortStableFunc(all, func(a, b found) int { return len(a.stmts) - len(b.stmts) })
	budget := baseBudget + budgetPerNode*len(g.Nodes)
	for _, one := range all {
		if budget -= len(one.stmts); budget >= 0 {
			g.Routes = append(g.Routes, g.route(one.place, one.stmts))
		}
	}
	slices.SortFunc(g.Routes, func(a, b *Route) int { return a.Place - b.Place })
}

// wait is a Batch on a route.
type wait struct {
	ir.Stmt
	exit *Exit
	want uint8
}

// route cuts statements into legs, and makes the entries that they need.
func (g *Graph) route(place int, stmts []ir.Stmt) *Route {
	r := &Route{Place: place, Running: -1}
	for next := 0; len(stmts) > 0; stmts = stmts[:len(stmts)-1] {
		c, ok := stmts[len(stmts)-1].(Count)
		if !ok || c.Status != ir.Expr(ir.StatusConst(bt.Running)) || g.Shape.WrittenParent(c.To) != next {
			break
		}
		r.Running, next = c.From, c.From
	}
	var leg Leg
	for _, s := range stmts {
		switch s := s.(type) {
		case wait:
			leg.Wait, leg.Want, s.exit.To = s.exit, s.want, s.exit.batch.Entry
			r.Legs, leg = append(r.Legs, leg), Leg{}
			continue
		case *Exit:
			s.To = g.entry(s.fn, s.block, nil)
		}
		leg.Stmts = append(leg.Stmts, s)
	}
	if len(leg.Stmts) > 0 {
		r.Legs = append(r.Legs, leg)
	}
	return r
}

// goal is a block that makes an agent rest at a place.
type goal struct {
	fn    *Func
	block *Block
}

func (g *Graph) goals() map[int][]goal {
	goals := map[int][]goal{}
	for _, f := range g.Funcs {
		for _, b := range f.Blocks {
			for _, s := range b.Stmts {
				if set, ok := s.(ir.Set); ok && set.Dst == ir.Expr(g.At) && isConst(set.X) {
					place := int(set.X.(ir.Const).Value)
					goals[place] = append(goals[place], goal{f, b})
				}
			}
		}
	}
	return goals
}
