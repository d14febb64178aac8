package shape

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Header is what a file of test trees begins with. speciesOf must give what probe.World.Kind does.
const Header = `import "github.com/btgen/btgen/internal/conformance/probe"

kinds Species(speciesOf) { prey, predator }
`

// Text returns t as the .bt declaration of a tree called name, followed by its
// subtrees and by the trees for its sockets. The tree for a socket is called
// name plus the socket's key. The file must begin with Header.
func (t *Tree) Text(name string) string {
	p := printer{tree: name, file: new(file)}
	header := "tree " + name + parameters
	if t.Restarts {
		header += " restarts"
	}
	text := header + " " + p.block([]*Node{t.Root}, 0) + "\n"
	for k, subtree := range p.subtrees {
		text += fmt.Sprintf("\nsubtree %s(in string) %s\n", p.subtreeName(k), subtree)
	}
	return text + strings.Join(p.plugged, "")
}

const parameters = "(*probe.World, int)"

// file collects the declarations that a tree's text needs.
type file struct{ subtrees, plugged []string }

type printer struct {
	*file
	tree   string
	prefix string // inside a subtree, the value of its parameter
}

func (p printer) subtreeName(k int) string { return fmt.Sprintf("part%dOf%s", k, p.tree) }

func (p printer) block(children []*Node, depth int) string {
	if len(children) == 0 {
		return "{}"
	}
	const indent = "    "
	text := "{\n"
	for _, child := range Written(children) {
		text += strings.Repeat(indent, depth+1) + p.guard(child) + p.node(child, depth+1) + ",\n"
	}
	return text + strings.Repeat(indent, depth) + "}"
}

func (p printer) guard(n *Node) string {
	switch {
	case n.Score != nil:
		return "score(" + p.leaf(n.Score) + ") => "
	case n.When != nil:
		return "when(" + p.conditions(n.When, ", ") + ") => "
	}
	return ""
}

func (p printer) node(n *Node, depth int) string {
	switch n.Kind {
	case Use:
		return p.use(n)
	case Socket:
		apart := printer{file: p.file, tree: p.tree}
		block := apart.block(n.Children, 0)
		p.plugged = append(p.plugged, "\ntree "+p.tree+n.Name+parameters+" "+block+"\n")
		return "Socket(" + n.Name + ")"
	case IsKind:
		return p.condition(n.Condition)
	}
	text := string(n.Kind)
	if arguments := p.arguments(n); arguments != "" {
		text += "(" + arguments + ")"
	}
	if len(n.Children) > 0 || n.Kind.composite() {
		text += " => " + p.block(n.Children, depth)
	}
	return text
}

// use declares the subtree, unless an earlier use has the same body.
func (p printer) use(n *Node) string {
	inside := printer{file: p.file, tree: p.tree, prefix: n.Name}
	block := inside.block(n.Children, 0)
	if !slices.Contains(p.subtrees, block) {
		p.subtrees = append(p.subtrees, block)
	}
	return "@ " + p.subtreeName(slices.Index(p.subtrees, block)) + "(" + p.name(n.Name) + ")"
}

func (p printer) arguments(n *Node) string {
	switch n.Kind {
	case Task:
		text := p.leaf(n.Leaf)
		if n.Halt != nil {
			text += ", halt: " + p.leaf(n.Halt)
		}
		if n.Graceful {
			text += ", Graceful"
		}
		return text
	case Act, State, Random:
		return p.leaf(n.Leaf)
	case Cond, RepeatWhile:
		return p.condition(n.Condition)
	case Wait, Timeout:
		return p.length(n.Amount)
	case Repeat, Retry:
		if n.Amount.Leaf != nil {
			return p.leaf(n.Amount.Leaf)
		}
		return strconv.Itoa(n.Amount.Count)
	case Custom:
		return "probe.Relay{}"
	}
	return ""
}

func (p printer) length(a Amount) string {
	switch {
	case a.Leaf != nil:
		return p.leaf(a.Leaf)
	case a.Length < time.Second:
		return a.Length.String()
	}
	return strconv.FormatFloat(a.Length.Seconds(), 'f', -1, 64)
}

func (p printer) conditions(list []*Condition, separator string) string {
	texts := make([]string, len(list))
	for k, c := range list {
		texts[k] = p.condition(c)
	}
	return strings.Join(texts, separator)
}

func (p printer) condition(c *Condition) string {
	switch c.Op {
	case Always:
		return "true"
	case OfKind:
		return fmt.Sprintf("is_kind(%q)", c.Name)
	case Not:
		return "!" + p.condition(c.Operands[0])
	case And:
		return "(" + p.conditions(c.Operands, " && ") + ")"
	case Or:
		return "(" + p.conditions(c.Operands, " || ") + ")"
	case Cooldown:
		if c.Name != "" {
			return "cooldown(" + p.length(c.Amount) + ", shared: " + c.Name + ")"
		}
		return "cooldown(" + p.length(c.Amount) + ")"
	}
	return p.leaf(c.Leaf)
}

func (p printer) leaf(l *Leaf) string {
	arguments := p.name(l.Name)
	switch l.Func {
	case Stepper:
		return fmt.Sprintf("probe.Stepper{Name: %s, Left: %d}", arguments, l.Steps)
	case Errand, Counter, Mark, Gate:
		return fmt.Sprintf("probe.%s{Name: %s}", l.Func, arguments)
	case Test:
		arguments += fmt.Sprintf(", %q, %t", l.Input, l.Logged)
	case Try:
		arguments += fmt.Sprintf(", %t", l.Usual)
	}
	return l.Method() + "(" + arguments + ")"
}

func (p printer) name(name string) string {
	if p.prefix == "" {
		return strconv.Quote(name)
	}
	return "in+" + strconv.Quote(strings.TrimPrefix(name, p.prefix))
}

// Method returns the name of the probe.World method for a leaf that is no struct.
func (l *Leaf) Method() string {
	name := string(l.Func)
	if l.Batch {
		name += "All"
	}
	if l.Fallible {
		name += "Err"
	}
	return name
}
