package graph

import (
	"image"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Sizes, in pixels.
const (
	fontSize   = 13
	cellWidth  = 8 // a little over one character of a monospaced font at fontSize
	boxHeight  = 28
	boxPadding = 12
	rowGap     = 10
	branchGap  = 40 // from a parent to its children, when it has several
	linkGap    = 18 // from a parent to its only child, and from a guard to its node
	framePad   = 12
	frameTitle = 30
	treeGap    = 36
	margin     = 24
)

// placed is a box with its place in the picture.
//
// Trees grow to the right, because names are wide and rows are cheap, and so
// that children stand in the order they were written in. Each node has a band
// of rows to itself, so nothing can overlap.
type placed struct {
	*box
	guardAt  image.Rectangle // empty without a guard
	at       image.Rectangle // for a subtree in place, the frame around its body
	band     image.Rectangle // all of the above, and the children's bands
	left     int             // where the edge from the parent arrives
	axis     int             // the height at which edges arrive and leave
	children []*placed
}

func (b *box) isFrame() bool { return b.style == subtreeStyle && len(b.children) > 0 }

// place lays out b in a band whose top left corner is at corner.
func place(b *box, corner image.Point) *placed {
	p := &placed{box: b, left: corner.X}
	x := corner.X
	if b.guard != "" {
		x += boxWidth(b.guard) + linkGap
	}
	if b.isFrame() {
		p.placeFrame(image.Pt(x, corner.Y))
	} else {
		p.placeNode(image.Pt(x, corner.Y))
	}
	if b.guard != "" {
		p.guardAt = p.onAxis(corner.X, boxWidth(b.guard))
	}
	p.band = p.band.Union(p.at).Union(p.guardAt)
	return p
}

func (p *placed) placeFrame(corner image.Point) {
	body := place(p.box.children[0], corner.Add(image.Pt(framePad, frameTitle)))
	p.children, p.axis = []*placed{body}, body.axis
	right := max(body.band.Max.X+framePad, corner.X+boxWidth(p.label))
	p.at = image.Rect(corner.X, corner.Y, right, body.band.Max.Y+framePad)
}

func (p *placed) placeNode(corner image.Point) {
	width := boxWidth(p.label)
	if p.style.shape == pointed {
		width += boxPadding
	}
	next := corner.Add(image.Pt(width+linkGap, 0))
	if len(p.box.children) > 1 {
		next.X += branchGap - linkGap
	}
	p.axis = corner.Y + boxHeight/2
	for _, b := range p.box.children {
		child := place(b, next)
		p.children = append(p.children, child)
		p.band = p.band.Union(child.band)
		next.Y = child.band.Max.Y + rowGap
	}
	if n := len(p.children); n > 0 {
		// With an odd number, the edge to the middle child runs straight.
		p.axis = (p.children[(n-1)/2].axis + p.children[n/2].axis) / 2
	}
	p.at = p.onAxis(corner.X, width)
}

func (p *placed) onAxis(x, width int) image.Rectangle {
	return image.Rect(x, p.axis-boxHeight/2, x+width, p.axis+boxHeight/2)
}

// cells measures text the same way in every locale.
var cells = &runewidth.Condition{}

// boxWidth counts rune by rune: a font draws the parts of an Indic cluster side by side.
func boxWidth(text string) int {
	width := 2 * boxPadding
	for _, r := range text {
		width += runeWidth(r)
	}
	return width
}

// runeWidth errs on the wide side for the scripts that monospaced fonts lack, such as Tamil.
func runeWidth(r rune) int {
	width := cells.RuneWidth(r) * cellWidth
	if unicode.In(r, unicode.Common, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Mn) {
		return width
	}
	return max(width, cellWidth*3/2)
}
