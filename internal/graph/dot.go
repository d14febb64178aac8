package graph

import (
	"bytes"
	"fmt"
	"strings"
)

var dotShapes = map[shape]string{
	square:  `shape=box`,
	rounded: `shape=box, style="filled,rounded"`,
	pill:    `shape=ellipse`,
	pointed: `shape=hexagon`,
	framed:  `shape=box, style="filled,dashed"`,
}

// Graphviz reads backslash escapes and HTML entities even in a quoted label.
var dotText = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`).Replace

func drawDOT(out *bytes.Buffer, trees []*box) {
	fmt.Fprintf(out, `digraph {
	graph [ordering=out, ranksep=0.3]
	node [fontname="Helvetica", fontsize=12, height=0.35, style=filled]
	edge [color=%q, arrowhead=none]
`, edgeColor)
	node := func(id, label string, s *style) {
		fmt.Fprintf(out, "\t%s [label=\"%s\", %s, fillcolor=%q, color=%q, fontcolor=%q]\n",
			id, dotText(label), dotShapes[s.shape], s.fill, s.stroke, s.ink)
	}
	for _, tree := range trees {
		out.WriteByte('\n')
		tree.walk(func(parent, b *box) {
			node(b.id, b.label, b.style)
			switch {
			case b.guard != "": // as an edge's label, it would float between two edges
				guard := b.id + "_guard"
				node(guard, b.guard, conditionStyle)
				fmt.Fprintf(out, "\t%s -> %s -> %s\n", parent.id, guard, b.id)
			case parent != nil:
				fmt.Fprintf(out, "\t%s -> %s\n", parent.id, b.id)
			}
		})
	}
	out.WriteString("}\n")
}
