package shape

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// LibraryPath is the import path of the package that holds the subtrees of a Use with Library set.
const LibraryPath = "github.com/btgen/btgen/internal/conformance/compiled/lib"

// Source is the declarations of one or more trees.
type Source struct{ Trees, Library string }

const importProbe = `import "github.com/btgen/btgen/internal/conformance/probe"` + "\n"

// Files returns the file of the trees, and that of their library or "". speciesOf must give what probe.World.Kind does.
func (s Source) Files() (trees, library string) {
	imports := importProbe
	if s.Library != "" {
		imports += "import " + strconv.Quote(LibraryPath) + "\n"
	}
	if library = s.Library; strings.Contains(library, "probe.") {
		library = importProbe + library
	}
	return imports + "\nkinds Species(speciesOf) { prey, predator }\n\n" + s.Trees, library
}

// Source returns t as the .bt declaration of a tree called name, followed by its subtrees and
// by the trees for its sockets. The tree for a socket is called name plus the socket's key.
func (t *Tree) Source(name string) Source {
	p := printer{declarations: &declarations{tree: name}}
	header := "tree " + name + parameters
	if t.Restarts {
		header += " restarts"
	}
	if t.Strict {
		header += " strict"
	}
	s := Source{Trees: header + " " + p.block([]*Node{t.Root}, 0) + "\n"}
	for k, sub := range p.subtrees {
		if text := "\nsubtree " + p.subtreeName(k) + sub.text + "\n"; sub.inLibrary {
			s.Library += text
		} else {
			s.Trees += text
		}
	}
	s.Trees += strings.Join(p.plugged, "")
	return s
}

const parameters = "(w *probe.World, i int)"

// declarations collects what a tree's text needs.
type declarations struct {
	tree     string
	subtrees []subtree
	plugged  []string
}

type subtree struct {
	text                string // from its parameters on
	inLibrary, exported bool
}

// printer is passed by value, so what a node declares is visible only where it should be.
type printer struct {
	*declarations
	inSubtree, inLibrary bool
	prefix               string      // inside a subtree, the value of its parameter "in"
	visible              []*Variable // the k-th is called vk, so a subtree's names are also its caller's
}

func (p printer) subtreeName(k int) string {
	if p.subtrees[k].exported {
		return fmt.Sprintf("Part%dOf%s", k, p.tree)
	}
	return fmt.Sprintf("part%dOf%s", k, p.tree)
}

func (p printer) declaring(v *Variable) printer {
	p.visible = append(slices.Clip(p.visible), v)
	return p
}

func (p printer) variable(v *Variable) string { return "v" + strconv.Itoa(slices.Index(p.visible, v)) }

func (p printer) block(children []*Node, depth int) string {
	if len(children) == 0 {
		return "{}"
	}
	const indent = "    "
	text := "{\n"
	for _, child := range Written(children) {
		branch := p
		if c := child.Binding(); c != nil {
			branch = p.declaring(c.Variable)
		}
		text += strings.Repeat(indent, depth+1) + branch.guard(child.Guard)
		if declaresAny([]*Node{child}) {
			p = p.declaring(child.Declares)
			text += p.variable(child.Declares) + " := "
		}
		text += branch.node(child, depth+1) + ",\n"
	}
	return text + strings.Repeat(indent, depth) + "}"
}

func (p printer) guard(g Guard) string {
	switch {
	case g.Score != nil:
		return "score(" + p.leaf(g.Score) + ") => "
	case g.Weight != nil:
		return "weight(" + p.count(*g.Weight) + ") => "
	case !g.HasWhen():
		return ""
	}
	text := "when(" + p.withOptions(p.conditions(g.When, ", "), g.WhenSignal, g.WhenMemory)
	if g.Force {
		text += ", force: true"
	}
	if g.Times > 0 {
		text += ", times: " + strconv.Itoa(g.Times)
	}
	return text + ") => "
}

func (p printer) node(n *Node, depth int) string {
	switch n.Kind {
	case Use:
		return p.use(n, depth)
	case Socket:
		block := printer{declarations: p.declarations}.block(n.Children, 0)
		p.plugged = append(p.plugged, "\ntree "+p.tree+n.Name+parameters+" "+block+"\n")
		return "Socket(" + n.Name + ")"
	case IsKind:
		return p.condition(n.Condition)
	case Let:
		return p.leaf(n.Leaf)
	case ForEach:
		p = p.declaring(n.Declares)
	}
	if len(n.Children) == 0 && !n.Kind.composite() {
		return p.head(n)
	}
	return p.head(n) + " => " + p.block(n.Children, depth)
}

func (p printer) head(n *Node) string {
	if arguments := p.arguments(n); arguments != "" {
		return string(n.Kind) + "(" + arguments + ")"
	}
	return string(n.Kind)
}

var typeNames = map[Type]string{Text: "string", Index: "int", Report: "probe.Scout"}

// use declares the subtree, unless an earlier use has the same text. The variables that it reads become parameters.
func (p printer) use(n *Node, depth int) string {
	contents := *n.Children[0]
	if n.Passes {
		contents.Children = nil
	}
	inside := printer{declarations: p.declarations, inSubtree: true, inLibrary: p.inLibrary || n.Library, prefix: n.Name, visible: contents.free()}
	var parameters, arguments []string
	for _, v := range inside.visible {
		parameters = append(parameters, inside.variable(v)+" "+typeNames[v.Type])
		arguments = append(arguments, inside.variable(v)+": "+p.variable(v))
	}
	parameters = append(parameters, `in string = ""`)
	slices.Reverse(arguments)
	if n.Name != "" && arguments == nil {
		arguments = append(arguments, p.name(n.Name))
	} else if n.Name != "" {
		arguments = append(arguments, "in: "+p.name(n.Name))
	}

	var body, children string
	if n.Passes {
		child := "child"
		if contents.Kind.composite() {
			child += "..."
		}
		parameters = append(parameters, "@"+child)
		body, children = "{ "+inside.head(&contents)+" => { @ "+child+" } }", " => "+p.block(n.Children[0].Children, depth)
	} else {
		body = inside.block(n.Children, 0)
	}
	sub := subtree{"(" + strings.Join(parameters, ", ") + ") " + body, inside.inLibrary, inside.inLibrary && !p.inLibrary}
	if !slices.Contains(p.subtrees, sub) {
		p.subtrees = append(p.subtrees, sub)
	}
	name := p.subtreeName(slices.Index(p.subtrees, sub))
	if sub.exported {
		name = "lib." + name
	}
	return "@ " + name + "(" + strings.Join(arguments, ", ") + ")" + children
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
		return p.withOptions(text, "", n.Memory)
	case Raise:
		return "probe." + string(n.Signal)
	case Act, State, Random:
		return p.leaf(n.Leaf)
	case Cond, RepeatWhile, WaitUntil:
		var text string
		if n.Condition != nil {
			text = p.condition(n.Condition)
		}
		return p.withOptions(text, n.Signal, n.Memory)
	case Wait, Timeout, Every:
		return p.length(n.Amount)
	case Repeat, Retry:
		if n.Delay != nil {
			return p.count(n.Amount) + ", delay: " + p.length(*n.Delay)
		}
		return p.count(n.Amount)
	case ForEach:
		return p.variable(n.Declares) + " := " + p.count(Amount{Leaf: cmp.Or(n.Leaf, n.Amount.Leaf), Count: n.Amount.Count})
	case Custom:
		if n.Generic {
			return "probe.Conduit{}"
		}
		return "probe.Relay{}"
	}
	return ""
}
