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
	graph [ordering=out]
	node [fontname="Helvetica", fontsize=12, style=filled]
	edge [fontname="Helvetica", fontsize=11, color=%q, fontcolor=%q, arrowhead=none]
`, edgeColor, conditionStyle.ink)
	for _, tree := range trees {
		out.WriteByte('\n')
		tree.walk(func(parent, b *box) {
			fmt.Fprintf(out, "\t%s [label=\"%s\", %s, fillcolor=%q, color=%q, fontcolor=%q]\n",
				b.id, dotText(b.label), dotShapes[b.style.shape], b.style.fill, b.style.stroke, b.style.ink)
			switch {
			case b.guard != "":
				fmt.Fprintf(out, "\t%s -> %s [label=\"%s\"]\n", parent.id, b.id, dotText(b.guard))
			case parent != nil:
				fmt.Fprintf(out, "\t%s -> %s\n", parent.id, b.id)
			}
		})
	}
	out.WriteString("}\n")
}
