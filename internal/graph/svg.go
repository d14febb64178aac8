package graph

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"image"
	"strings"
)

const (
	fonts      = `ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace`
	bendRadius = 8
)

// drawSVG uses attributes and no style sheet, so that the picture can be pasted
// into any page, and paints its own background, so that the page may be dark.
func drawSVG(out *bytes.Buffer, trees []*box) {
	var (
		roots  []*placed
		names  []string
		bounds image.Rectangle
	)
	top := margin
	for _, tree := range trees {
		root := place(tree, image.Pt(margin, top))
		roots, names = append(roots, root), append(names, tree.label)
		bounds = bounds.Union(root.band)
		top = bounds.Max.Y + treeGap
	}
	size := bounds.Inset(-margin).Max
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="%s" font-size="%d" text-anchor="middle">
<title>%s</title>
<rect width="%[1]d" height="%[2]d" rx="8" fill="#ffffff"/>
`, size.X, size.Y, fonts, fontSize, html.EscapeString(strings.Join(names, ", ")))
	for _, root := range roots {
		svg{out}.node(root)
	}
	out.WriteString("</svg>\n")
}

type svg struct{ out *bytes.Buffer }

func (s svg) printf(format string, args ...any) { fmt.Fprintf(s.out, format, args...) }

func (s svg) node(p *placed) {
	if p.guard != "" {
		s.edges(image.Pt(p.guardAt.Max.X, p.axis), image.Pt(p.at.Min.X, p.axis))
		s.box(p.guardAt, p.guard, p.source, conditionStyle)
	}
	from := image.Pt(p.at.Max.X, p.axis)
	if p.isFrame() {
		s.frame(p)
		from.X = p.at.Min.X
	}
	var ends []image.Point
	for _, child := range p.children {
		ends = append(ends, image.Pt(child.left, child.axis))
	}
	s.edges(from, ends...)
	if !p.isFrame() {
		s.box(p.at, p.label, p.source, p.style)
	}
	for _, child := range p.children {
		s.node(child)
	}
}

// edges go right, then up or down along a trunk halfway, then right again.
// They are one path, or the trunk would grow darker with each.
func (s svg) edges(from image.Point, ends ...image.Point) {
	if len(ends) == 0 {
		return
	}
	s.printf(`<path d="`)
	for _, to := range ends {
		s.printf(`M%d %d`, from.X, from.Y)
		if from.Y != to.Y {
			sign := cmp.Compare(to.Y, from.Y)
			radius := min(bendRadius, sign*(to.Y-from.Y))
			s.printf(`H%dV%dq0 %d %d %[3]d`, (from.X+to.X)/2, to.Y-sign*radius, sign*radius, radius)
		}
		s.printf(`H%d`, to.X)
	}
	s.printf(`" fill="none" stroke="%s" stroke-width="1.5" stroke-linejoin="round"/>`+"\n", edgeColor)
}

// box draws a labelled shape, whose tooltip says where the node was written.
func (s svg) box(r image.Rectangle, label, source string, style *style) {
	s.printf(`<g><title>%s</title>`, html.EscapeString(source))
	s.shape(r, style, "")
	s.text(r, label, style, style == titleStyle || style == compositeStyle)
	s.printf("</g>\n")
}

// frame is translucent, so that frames within frames grow darker.
func (s svg) frame(p *placed) {
	s.shape(p.at, p.style, ` fill-opacity="0.6"`)
	title := image.Rect(0, 0, boxWidth(p.label), frameTitle).Add(p.at.Min)
	s.text(title, p.label, p.style, true)
	s.printf("\n")
}

func (s svg) shape(r image.Rectangle, style *style, attributes string) {
	rect := func(radius int) {
		s.printf(`<rect x="%d" y="%d" width="%d" height="%d" rx="%d"`, r.Min.X, r.Min.Y, r.Dx(), r.Dy(), radius)
	}
	switch style.shape {
	case square:
		rect(1)
	case rounded:
		rect(7)
	case pill:
		rect(boxHeight / 2)
	case framed:
		rect(7)
		s.printf(` stroke-dasharray="5 3"`)
	case pointed:
		const tip, half = 9, boxHeight / 2
		s.printf(`<path d="M%d %dl%d -%dH%dl%[3]d %[4]d -%[3]d %[4]dH%[6]dz"`, r.Min.X, r.Min.Y+half, tip, half, r.Max.X-tip, r.Min.X+tip)
	}
	s.printf(` fill="%s" stroke="%s"%s/>`, style.fill, style.stroke, attributes)
}

func (s svg) text(r image.Rectangle, text string, style *style, bold bool) {
	weight := ""
	if bold {
		weight = ` font-weight="bold"`
	}
	center := r.Min.Add(r.Max).Div(2)
	s.printf(`<text x="%d" y="%d" fill="%s"%s>%s</text>`, center.X, center.Y+fontSize/3, style.ink, weight, html.EscapeString(text))
}
