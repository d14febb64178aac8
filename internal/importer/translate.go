package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/syntax"
)

// element is a node of a .bt file.
type element struct {
	head        string // all that stands before its children
	description string
	notes       []string
	children    []*element

	subtree *tree // the one that it includes
	abilities
	size
}

// abilities say what an element or one below it can do. They decide where behavior3go would do something else.
type abilities struct {
	runs          bool // be running after a tick
	counts        bool // keep a count from run to run
	leavesRunning bool // turn from a running child to an earlier one
}

func (a *abilities) gain(b abilities) {
	*a = abilities{a.runs || b.runs, a.counts || b.counts, a.leavesRunning || b.leavesRunning}
}

// size is that of an element with its subtrees in place.
type size struct{ nodes, text, depth int }

// The language's limits on text.
const (
	maxTreeText    = 4 * syntax.MaxSize
	maxPackageText = 10 * maxTreeText
)

func (e *element) note(format string, args ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, args...))
}

// below returns the children, or the body of the subtree.
func (e *element) below() []*element {
	if e.subtree != nil {
		return []*element{e.subtree.body}
	}
	return e.children
}

func (e *element) measure() {
	e.size = size{1, len(e.head), 1}
	for _, child := range e.below() {
		e.size = size{e.nodes + child.nodes, min(e.text+child.text, maxTreeText+1), max(e.depth, child.depth+1)}
	}
}

// translate gives each tree its body. It refuses one that gen would, in the editor's terms.
func (p *project) translate() error {
	var nodes, text int
	for _, t := range p.trees {
		if err := t.translate(); err != nil {
			return err
		}
		if t.included {
			continue
		}
		if nodes, text = nodes+t.body.nodes, text+t.body.text; nodes > syntax.MaxPackageNodes || text > maxPackageText {
			return fmt.Errorf("%v takes the project over %d nodes or %d MiB of text, with subtrees in place",
				t, syntax.MaxPackageNodes, maxPackageText>>20)
		}
		noteSharing(t.body, map[*tree]bool{})
	}
	return nil
}

func (t *tree) translate() (err error) {
	switch {
	case t.body != nil:
	case t.root == nil:
		t.body = &element{}
		t.body.fail(t.name + " has no root")
		t.body.note("the tree has no root, so it is an error to tick it; behavior3go would panic")
		t.body.measure()
	default:
		t.body, err = t.root.translate()
	}
	return err
}

func (n *node) translate() (*element, error) {
	e := &element{subtree: n.subtree}
	if n.Description != n.Name {
		e.description = n.Description
	}
	for _, child := range n.children {
		translated, err := child.translate()
		if err != nil {
			return nil, err
		}
		e.children = append(e.children, translated)
	}
	if n.subtree != nil {
		if err := n.subtree.translate(); err != nil {
			return nil, err
		}
	}
	for _, child := range e.below() {
		e.gain(child.abilities)
	}
	if err := n.writeHead(e); err != nil {
		return nil, err
	}
	switch e.measure(); {
	case e.depth > dsl.MaxNesting:
		return nil, fmt.Errorf("%v has nodes nested more than %d deep, with subtrees in place", n, dsl.MaxNesting)
	case e.nodes > dsl.MaxNodes || e.text > maxTreeText:
		return nil, fmt.Errorf("%v has more than %d nodes or %d MiB of text, with subtrees in place", n, dsl.MaxNodes, maxTreeText>>20)
	}
	return e, nil
}

func (n *node) writeHead(e *element) (err error) {
	shown := n.Name // a title that says no more than this is left out
	switch {
	case n.subtree != nil:
		e.head, shown = "@ "+n.subtree.name+"()", n.subtree.name
		if len(n.Properties) > 0 {
			e.note("the properties of this subtree are not passed, since behavior3go gives them no meaning")
		}
	case n.stub != nil:
		e.head, e.notes, err = n.stub.call(n)
		e.runs, shown = n.stub.form != instantForm, n.stub.name
	default:
		err = builtIns[n.Name].apply(n, e)
	}
	if title := n.shownTitle(); title != "" && title != shown {
		e.head += " as " + strconv.QuoteToGraphic(title)
	}
	return err
}

const sharing = "the tree uses this subtree more than once: behavior3go shares the state of its nodes among the uses; here each has its own"

// noteSharing marks each further use, within one tree, of a subtree that has state.
func noteSharing(e *element, used map[*tree]bool) {
	if e.subtree != nil && used[e.subtree] {
		if (e.runs || e.counts) && !slices.Contains(e.notes, sharing) {
			e.note(sharing)
		}
		return
	}
	used[e.subtree] = true
	for _, child := range e.below() {
		noteSharing(child, used)
	}
}

// looseNote returns what to say of the nodes that the root does not reach, or "".
func (t *tree) looseNote() string {
	const most = 10
	var titles []string
	for _, n := range t.loose[:min(len(t.loose), most)] {
		titles = append(titles, mention(n.shownTitle(), n.Name))
	}
	if len(t.loose) > most {
		titles = append(titles, fmt.Sprintf("and %d more", len(t.loose)-most))
	} else if len(titles) == 0 {
		return ""
	}
	return "left out, since the root does not reach them: " + strings.Join(titles, ", ")
}
