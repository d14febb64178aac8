package overlay

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/label"
)

func paint(r, g, b, a uint8) *image.Uniform { return image.NewUniform(color.NRGBA{r, g, b, a}) }

var (
	background = paint(0x10, 0x15, 0x1f, 0xf0)
	stripe     = paint(0xff, 0xff, 0xff, 0x07)
	track      = paint(0xff, 0xff, 0xff, 0x12)
	rule       = paint(0xff, 0xff, 0xff, 0x28)
	brightInk  = paint(0xe8, 0xed, 0xf5, 0xff)
	dimInk     = paint(0x85, 0x90, 0xa3, 0xff)
	statusInks = [len(statusNames)]*image.Uniform{
		paint(0x4c, 0xd1, 0x94, 0xff), paint(0x5a, 0xb0, 0xff, 0xff), paint(0xff, 0x8a, 0x70, 0xff),
	}
)

// layout is a panel's measures, in pixels from its top left corner.
type layout struct {
	table
	pen *pen

	unit, rowHeight, baseline int // unit is the margin, the gap between columns and one indent
	barLeft, barWidth         int
	numberWidth               int
	size                      image.Point
}

func (p *Panel) layout(counts []bt.Count) layout {
	if p.pen == nil {
		p.pen = newPen(p.Face)
	}
	metrics := p.pen.face.Metrics()
	height := max((metrics.Ascent + metrics.Descent).Ceil(), 4)
	l := layout{table: newTable(counts), pen: p.pen, unit: height * 3 / 4, rowHeight: height * 5 / 4, barWidth: 8 * height}
	l.baseline = (l.rowHeight-height)/2 + metrics.Ascent.Ceil()

	names := l.pen.width(label.Plain(p.Title))
	for _, r := range l.rows {
		names = max(names, r.depth*l.unit+l.pen.width(r.label))
	}
	l.barLeft = l.unit + min(names, 28*height) + l.unit
	l.numberWidth = l.pen.width(l.widestNumber())
	for _, name := range statusNames {
		l.numberWidth = max(l.numberWidth, l.unit+l.pen.width(name))
	}
	l.size = image.Pt(l.numberRight(len(statusNames)-1)+l.unit, l.rowTop(len(l.rows))+l.unit/2)
	return l
}

func (l layout) numberRight(status int) int {
	return l.barLeft + l.barWidth + (status+1)*(l.unit+l.numberWidth)
}

func (l layout) rowTop(k int) int { return l.unit + (k+1)*l.rowHeight }

// Size returns the width and height that Draw would cover, for placing the panel by another corner.
func (p *Panel) Size(counts []bt.Count) image.Point { return p.layout(counts).size }

// Draw draws the panel over dst with its top left corner at corner, and returns its
// rectangle. It touches no pixel outside that, and what falls outside dst is left out.
func (p *Panel) Draw(dst draw.Image, corner image.Point, counts []bt.Count) image.Rectangle {
	l := p.layout(counts)
	whole := image.Rectangle{Max: l.size}
	visible := whole.Intersect(dst.Bounds().Sub(corner))

	// A canvas of its own keeps glyphs inside, and reaches dst, which may be slow, in one call.
	bytes := 4 * visible.Dx() * visible.Dy()
	p.canvas = image.RGBA{Pix: slices.Grow(p.canvas.Pix[:0], bytes)[:bytes], Stride: 4 * visible.Dx(), Rect: visible}
	draw.Draw(&p.canvas, visible, background, image.Point{}, draw.Src)
	s := sheet{l, &p.canvas}
	s.drawHeading(label.Plain(p.Title), p.sleepers())
	for k := range l.rows {
		if top := l.rowTop(k); top < visible.Max.Y && top+l.rowHeight > visible.Min.Y {
			s.drawRow(k)
		}
	}
	draw.Draw(dst, visible.Add(corner), &p.canvas, visible.Min, draw.Over)
	return whole.Add(corner)
}

// sheet is a panel being drawn.
type sheet struct {
	layout
	canvas *image.RGBA
}

func (s sheet) fill(x, y, width, height int, ink *image.Uniform) {
	draw.Draw(s.canvas, image.Rect(x, y, x+width, y+height), ink, image.Point{}, draw.Over)
}

func (s sheet) writeName(left, top int, ink *image.Uniform, name string) {
	s.pen.write(s.canvas, image.Pt(left, top+s.baseline), ink, s.pen.fit(name, s.barLeft-s.unit-left))
}

// writeInColumn writes text against the right edge of a status's column, and returns where it starts.
func (s sheet) writeInColumn(status, top int, ink *image.Uniform, text string) (left int) {
	left = s.numberRight(status) - s.pen.width(text)
	s.pen.write(s.canvas, image.Pt(left, top+s.baseline), ink, text)
	return left
}

func (s sheet) drawHeading(title, sleepers string) {
	top := s.unit / 2
	s.writeName(s.unit, top, brightInk, title)
	s.pen.write(s.canvas, image.Pt(s.barLeft, top+s.baseline), brightInk, s.pen.fit(sleepers, s.barWidth))
	for status, name := range statusNames {
		left := s.writeInColumn(status, top, statusInks[status], name)
		s.drawSegment(status, left-s.unit, top, s.unit*2/3)
	}
	s.fill(s.unit, s.rowTop(0)-s.unit/4, s.size.X-2*s.unit, 1, rule)
}

func (s sheet) drawRow(k int) {
	r, top := s.rows[k], s.rowTop(k)
	if k%2 == 1 {
		s.fill(0, top, s.size.X, s.rowHeight, stripe)
	}
	for level := range r.depth {
		s.fill((level+1)*s.unit+s.unit/4, top, 1, s.rowHeight, rule)
	}
	ink := brightInk
	if r.total() == 0 {
		ink = dimInk
	}
	s.writeName((r.depth+1)*s.unit, top, ink, r.label)

	s.fill(s.barLeft, top+s.rowHeight/4, s.barWidth, s.rowHeight/2, track)
	left := s.barLeft
	for status, width := range s.bar(r, s.barWidth) {
		s.drawSegment(status, left, top, width)
		left += width
		if r.counts[status] > 0 {
			s.writeInColumn(status, top, statusInks[status], grouped(r.counts[status]))
		} else {
			dot := max(2, s.unit/6)
			s.fill(s.numberRight(status)-s.unit/4-dot, top+(s.rowHeight-dot)/2, dot, dot, dimInk)
		}
	}
}

// drawSegment draws part of a bar. Each status has a form as well as
// a colour: success is a thin line, running is solid and failure is hatched.
func (s sheet) drawSegment(status, left, rowTop, width int) {
	top, height, ink := rowTop+s.rowHeight/4, s.rowHeight/2, statusInks[status]
	switch statusNames[status] {
	case "success":
		s.fill(left, top+height/3, width, height-height/3*2, ink)
	case "running":
		s.fill(left, top, width, height, ink)
	default:
		solid, pitch := color.RGBAModel.Convert(ink.C).(color.RGBA), max(4, height/2)
		for y := range height {
			for x := range width {
				if (x+y)%pitch < pitch*3/5 {
					s.canvas.SetRGBA(left+x, top+y, solid)
				}
			}
		}
	}
}
