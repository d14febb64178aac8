// Package graph draws checked trees as text, Mermaid, DOT or SVG.
//
// A tree is first reduced to boxes, which hold all that any picture shows and
// nothing that is not printable. Each format then has only its own layout and
// its own escaping to do.
package graph

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/btgen/btgen/dsl"
)

// Format is a way to draw trees.
type Format struct {
	Name, Summary string
	draw          func(out *bytes.Buffer, trees []*box)
	excess        func(document []byte) string // nil without limits
}

// Formats lists the formats, the default first.
var Formats = []Format{
	{"text", "an outline for the terminal", drawText, nil},
	{"mermaid", "a flowchart for Markdown pages", drawMermaid, mermaidExcess},
	{"dot", "input for Graphviz", drawDOT, nil},
	{"svg", "a finished picture", drawSVG, nil},
}

// Draw returns one document that shows all of trees. With fold, a subtree is one box.
func (f Format) Draw(trees []*dsl.Tree, fold bool) []byte {
	boxes := boxer{fold: fold}
	roots := make([]*box, len(trees))
	for i, tree := range trees {
		roots[i] = boxes.tree(tree)
	}
	var out bytes.Buffer
	f.draw(&out, roots)
	return out.Bytes()
}

// Excess says why the format's usual viewer would refuse a document that Draw made, or returns "".
func (f Format) Excess(document []byte) string {
	if f.excess == nil {
		return ""
	}
	return f.excess(document)
}

// box is a node as a picture shows it. The outermost box is the tree's title.
type box struct {
	id       string
	label    string
	guard    string // the branch's when or score
	source   string
	style    *style
	children []*box
}

// walk visits b and all below it, parents first. The parent of b itself is nil.
func (b *box) walk(visit func(parent, b *box)) {
	var descend func(parent, b *box)
	descend = func(parent, b *box) {
		visit(parent, b)
		for _, child := range b.children {
			descend(b, child)
		}
	}
	descend(nil, b)
}

// boxer makes boxes whose ids are unique in one document.
type boxer struct {
	fold bool
	made int
}

func (x *boxer) box(label string, source dsl.Source, style *style) *box {
	x.made++
	return &box{id: fmt.Sprint("n", x.made), label: printable(label), source: printable(source.String()), style: style}
}

func (x *boxer) tree(tree *dsl.Tree) *box {
	title := tree.Name
	if tree.Restarts {
		title += " (restarts)"
	}
	if tree.Strict {
		title += " (strict)"
	}
	b := x.box(title, tree.Source, titleStyle)
	b.children = []*box{x.node(tree.Root)}
	return b
}

func (x *boxer) node(node *dsl.Node) *box {
	label := node.Name
	if node.Named && len(node.Children) > 0 && node.Kind != dsl.Subtree {
		// The name alone would hide how the children are run.
		label = node.Kind.String() + ": " + label
	}
	b := x.box(label, node.Source, styleOf(node))
	switch {
	case node.When != nil:
		b.guard = printable(node.When.Text)
	case node.Score != nil, node.Weight != nil:
		b.guard = printable(node.ScoreText)
	}
	if node.Kind == dsl.Subtree && x.fold {
		return b
	}
	for _, child := range node.Children {
		b.children = append(b.children, x.node(child))
	}
	return b
}

// printable spells out the characters that would break a line, steer a terminal
// or be illegal in XML. Joiners stay, since Persian and emoji are written with them.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
