package graph

import "bytes"

func drawText(out *bytes.Buffer, trees []*box) {
	for i, tree := range trees {
		if i > 0 {
			out.WriteByte('\n')
		}
		outline(out, tree, "", "")
	}
}

// outline writes b's line after first, and the lines below it after rest.
func outline(out *bytes.Buffer, b *box, first, rest string) {
	out.WriteString(first)
	if b.guard != "" {
		out.WriteString(b.guard + " => ")
	}
	out.WriteString(b.label + "\n")
	for i, child := range b.children {
		if i < len(b.children)-1 {
			outline(out, child, rest+"├─ ", rest+"│  ")
		} else {
			outline(out, child, rest+"└─ ", rest+"   ")
		}
	}
}
