package dsl

import (
	"go/ast"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// The limits on a tree with its subtrees in place. Each "@" is a node and a
// level; a Sequence that nobody wrote is neither.
const (
	MaxChildren = 127
	MaxNesting  = syntax.MaxNesting
	MaxNodes    = syntax.MaxNodes

	// maxText keeps few nodes with huge arguments from doing what MaxNodes prevents.
	maxText = 4 * syntax.MaxSize

	// largestTrees is how many trees at these limits a package has room for. Without it,
	// a small file of trees that all use one large subtree would stand for billions of nodes.
	largestTrees = syntax.MaxPackageNodes / MaxNodes
)

// size is how large a body is with its subtrees in place. Counts stop just past their limits.
type size struct {
	nodes, depth, text int
	endless            bool // it reaches a loop of subtrees

	// places says where the children that a subtree is given are put, by parameter. They are not in the counts above.
	places map[*syntax.ChildParam]places
}

// places is how often a parameter's children are put in place, and how deep at most.
type places struct{ count, depth int }

// nested returns the size of several copies of s, some levels down.
func (s size) nested(at places) size {
	times := func(n, limit int) int { return int(min(int64(n)*int64(at.count), int64(limit)+1)) }
	copies := size{nodes: times(s.nodes, MaxNodes), text: times(s.text, maxText), depth: min(s.depth+at.depth, MaxNesting+1), endless: s.endless}
	for param, p := range s.places {
		copies.place(param, places{times(p.count, MaxNodes), min(p.depth+at.depth, MaxNesting+1)})
	}
	return copies
}

func (s *size) place(param *syntax.ChildParam, more places) {
	if s.places == nil {
		s.places = map[*syntax.ChildParam]places{}
	}
	p := s.places[param]
	s.places[param] = places{min(p.count+more.count, MaxNodes+1), max(p.depth, more.depth)}
}

// include adds other, as a sibling of what s has.
func (s *size) include(other size) {
	s.nodes = min(s.nodes+other.nodes, MaxNodes+1)
	s.text = min(s.text+other.text, maxText+1)
	s.depth = max(s.depth, other.depth)
	s.endless = s.endless || other.endless
	for param, p := range other.places {
		s.place(param, p)
	}
}

// addNodes measures finished nodes. It stops at the limits, since a node built in Go may be shared.
func (s *size) addNodes(node *Node, depth int) {
	if !node.Implicit {
		s.include(size{nodes: 1, depth: depth})
		depth++
	}
	for _, child := range node.Children {
		if s.nodes > MaxNodes || s.depth > MaxNesting {
			return
		}
		s.addNodes(child, depth)
	}
}

const (
	inPlace = "with its subtrees in place"
	copied  = "each @ is a whole copy of its subtree: use fewer, or run one several times with Repeat"
)

func (s size) excess(title string) (d diag.Diagnostic, over bool) {
	switch {
	case s.depth > MaxNesting:
		return diag.Errorf(0, "%s is nested more than %d deep %s", title, MaxNesting, inPlace), true
	case s.nodes > MaxNodes:
		return diag.Errorf(0, "%s has more than %d nodes %s", title, MaxNodes, inPlace).WithFix(copied), true
	case s.text > maxText:
		return diag.Errorf(0, "%s is more than %d MiB of text %s", title, maxText>>20, inPlace).WithFix(copied), true
	}
	return d, false
}

// fits reports whether a body of this size may be built.
func (c *checker) fits(title string, name *ast.Ident, s size) bool {
	if s.endless {
		return false
	}
	d, over := s.excess(title)
	if over {
		d.Pos = name.Pos()
		c.problems.Add(d)
	}
	return !over
}

// measureAll reports whether each of tops may be built. If together they are too large, none may.
func (c *checker) measureAll(tops []top) []bool {
	fit := make([]bool, len(tops))
	nodes, text := 0, 0
	for i, t := range tops {
		s := c.measure(t.origin, t.block)
		if fit[i] = c.fits(t.title(), t.name, s); !fit[i] {
			continue
		}
		if nodes, text = nodes+s.nodes, text+s.text; nodes > largestTrees*MaxNodes || text > largestTrees*maxText {
			c.problems.Add(diag.Errorf(t.name.Pos(), "%s takes the package's trees together over %d nodes or %d MiB of text",
				t.title(), largestTrees*MaxNodes, largestTrees*maxText>>20).WithFix("move some trees to another package"))
			clear(fit)
			break
		}
	}
	return fit
}

// measure reads each subtree once, however often it is used, and reports those that reach themselves.
func (c *checker) measure(from origin, block *syntax.Block) (total size) {
	if block == nil {
		return total
	}
	for _, node := range block.Children {
		total.include(c.measureNode(from, node))
	}
	return total
}

func (c *checker) measureNode(from origin, node *syntax.Node) (s size) {
	switch sub := c.included(from, node); {
	case sub == nil:
		s = c.measure(from, node.Block)
	case sub.pathIndex > 0:
		c.reportLoop(node, c.measuring[sub.pathIndex-1:])
		sub.mentioned, s.endless = true, true
	default:
		sub.mentioned = true
		s = c.measureUse(from, node, sub)
	}
	if param := from.parameterOf(node); param != nil {
		s.place(param, places{count: 1})
	}
	s = s.nested(places{count: 1, depth: 1})
	s.include(size{nodes: 1, text: len(node.Text)})
	if node.Guard != nil {
		s.include(size{text: len(node.Guard.Text)})
	}
	return s
}

// measureUse measures a subtree with the children that it is given. Those that it has no place for are still built once.
func (c *checker) measureUse(from origin, use *syntax.Node, sub *subtree) size {
	total := c.measureSubtree(sub)
	uses := total.places
	if total.places = nil; use.Block == nil {
		return total
	}
	params, spread := sub.Children, false
	for _, child := range use.Block.Children {
		candidates := params // after a list of unknown length, any that is left may get the child
		if spread = spread || child.Spread.IsValid(); !spread && len(params) > 1 {
			candidates, params = params[:1], params[1:]
		}
		at := places{count: 1}
		for _, param := range candidates {
			at = places{max(at.count, uses[param].count), max(at.depth, uses[param].depth)}
		}
		total.include(c.measureNode(from, child).nested(at))
	}
	return total
}

func (c *checker) measureSubtree(sub *subtree) size {
	if !sub.measured {
		c.measuring = append(c.measuring, sub)
		sub.pathIndex = len(c.measuring)
		sub.size = c.measure(sub.origin, sub.Body)
		c.measuring = c.measuring[:sub.pathIndex-1]
		sub.pathIndex, sub.measured = 0, true
	}
	return sub.size
}

func (c *checker) reportLoop(use *syntax.Node, loop []*subtree) {
	steps := abridge(loop, func(sub *subtree) string { return sub.title() }, "...")
	steps = append(steps, loop[0].title())
	c.problems.Add(diag.Errorf(use.At, "subtree %s reaches itself: %s", use.Name, strings.Join(steps, " -> ")).
		WithFix("a subtree is put in place, not called; to run something again, use Forever or Repeat"))
}

// abridge shows each step of a short path, and the two ends of a long one.
func abridge[Step, Shown any](path []Step, show func(Step) Shown, gap Shown) []Shown {
	const end = 4
	var shown []Shown
	for i := 0; i < len(path); i++ {
		if i == end && len(path) > 2*end+1 {
			shown, i = append(shown, gap), len(path)-end
		}
		shown = append(shown, show(path[i]))
	}
	return shown
}
