package overlay

import (
	"image"
	"image/draw"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var goRegular = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(goregular.TTF)) })

func defaultFace() font.Face {
	return must(opentype.NewFace(goRegular(), &opentype.FaceOptions{Size: 13, DPI: 72, Hinting: font.HintingFull}))
}

// must is for the built-in font, which no input can spoil.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pen writes text in one face. It keeps each glyph, since a face
// rasterizes outlines anew every time, which is too slow for every frame.
type pen struct {
	face   font.Face
	glyphs map[rune]glyph
}

type glyph struct {
	mask    *image.Alpha // placed around a dot at the origin
	advance int
}

func newPen(face font.Face) *pen {
	if face == nil {
		face = defaultFace()
	}
	return &pen{face, map[rune]glyph{}}
}

func (p *pen) glyph(r rune) glyph {
	g, ok := p.glyphs[r]
	if !ok {
		// For a rune that it lacks, a face gives its box or nothing.
		bounds, mask, corner, advance, _ := p.face.Glyph(fixed.Point26_6{}, r)
		g = glyph{image.NewAlpha(bounds), advance.Round()}
		if mask != nil {
			draw.Draw(g.mask, bounds, mask, corner, draw.Src)
		}
		p.glyphs[r] = g
	}
	return g
}

func (p *pen) width(text string) (width int) {
	for _, r := range text {
		width += p.glyph(r).advance
	}
	return width
}

// fit cuts text short, with dots, if it is wider than room.
func (p *pen) fit(text string, room int) string {
	if p.width(text) <= room {
		return text
	}
	const dots = "..."
	room -= p.width(dots)
	for at, r := range text {
		if room -= p.glyph(r).advance; room < 0 {
			return text[:at] + dots
		}
	}
	return text
}

// write draws text that starts at dot, on its baseline.
func (p *pen) write(dst *image.RGBA, dot image.Point, ink *image.Uniform, text string) {
	for _, r := range text {
		g := p.glyph(r)
		draw.DrawMask(dst, g.mask.Rect.Add(dot), ink, image.Point{}, g.mask, g.mask.Rect.Min, draw.Over)
		dot.X += g.advance
	}
}
