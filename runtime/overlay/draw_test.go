package overlay_test

import (
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/overlay"
)

// alone returns a panel on an image of its own size.
func alone(counts ...bt.Count) *image.RGBA {
	var panel overlay.Panel
	img := image.NewRGBA(image.Rectangle{Max: panel.Size(counts)})
	panel.Draw(img, image.Point{}, counts)
	return img
}

// difference returns the smallest rectangle that has all pixels in which two images differ.
func difference(a, b *image.RGBA) (r image.Rectangle) {
	for y := a.Rect.Min.Y; y < a.Rect.Max.Y; y++ {
		for x := a.Rect.Min.X; x < a.Rect.Max.X; x++ {
			if a.RGBAAt(x, y) != b.RGBAAt(x, y) {
				r = r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return r
}

// touchy is an image that notes which pixels are set.
type touchy struct {
	draw.Image
	touched image.Rectangle
}

func (t *touchy) Set(x, y int, c color.Color) {
	t.touched = t.touched.Union(image.Rect(x, y, x+1, y+1))
	t.Image.Set(x, y, c)
}

func TestDrawTouchesItsRectangleAndNothingElse(t *testing.T) {
	counts, bounds := awkwardNames(t), image.Rect(-50, -20, 950, 300)
	for _, img := range []draw.Image{image.NewRGBA(bounds), image.NewGray(bounds), image.NewPaletted(bounds, palette.Plan9[:4])} {
		var panel overlay.Panel
		for _, corner := range []image.Point{{0, 0}, {37, 11}, {-300, -90}, {900, 280}, {5000, 0}, {0, -5000}} {
			dst := &touchy{Image: img}
			got := panel.Draw(dst, corner, counts)
			if want := (image.Rectangle{corner, corner.Add(panel.Size(counts))}); got != want {
				t.Errorf("%T at %v: Draw returned %v, want %v", img, corner, got, want)
			}
			if want := got.Intersect(bounds); dst.touched != want {
				t.Errorf("%T at %v: touched %v, want %v", img, corner, dst.touched, want)
			}
		}
	}
}

func TestAPanelThatIsCutOffIsOtherwiseTheSame(t *testing.T) {
	counts := awkwardNames(t)
	whole := alone(counts...)
	var panel overlay.Panel
	for top := 0; top < whole.Rect.Max.Y; top += 7 {
		part := image.NewRGBA(image.Rect(30, top, 700, top+23).Intersect(whole.Rect))
		panel.Draw(part, image.Point{}, counts)
		if r := difference(part, whole); !r.Empty() {
			t.Errorf("cut to %v, it differs in %v", part.Rect, r)
		}
	}
}

func TestEachRowAndStatusHasItsPlace(t *testing.T) {
	root, idle := bt.Count{Name: "a long name for the root", Running: 100}, bt.Count{Name: "leaf", Depth: 1}
	changed := func(from, to bt.Count) image.Rectangle { return difference(alone(root, from), alone(root, to)) }
	with := func(success, running, failure int) bt.Count {
		return bt.Count{Name: "leaf", Depth: 1, Success: success, Running: running, Failure: failure}
	}
	success, running, failure := changed(idle, with(9, 0, 0)), changed(idle, with(0, 9, 0)), changed(idle, with(0, 0, 9))
	if success.Max.X >= running.Max.X || running.Max.X >= failure.Max.X {
		t.Errorf("the numbers end at %d, %d and %d", success.Max.X, running.Max.X, failure.Max.X)
	}
	if rootEnds := alone(root).Rect.Max.Y; success.Min.Y < rootEnds-8 {
		t.Errorf("the second row changed %v, and the first ends near %d", success, rootEnds)
	}

	nameAt := func(depth int) int {
		return changed(bt.Count{Name: "H", Depth: depth}, bt.Count{Depth: depth}).Min.X
	}
	if step := nameAt(1) - nameAt(0); step < 8 || nameAt(3)-nameAt(1) != 2*step {
		t.Errorf("names at depths 0, 1 and 3 begin at %d, %d and %d", nameAt(0), nameAt(1), nameAt(3))
	}
}

// barOf returns the brightest pixels of the bar of a row that is under a root of 100 agents.
func barOf(c bt.Count) (pixels int, extent image.Rectangle) {
	img := alone(bt.Count{Running: 100}, c)
	size := img.Rect.Size()
	for y := size.Y - 24; y < size.Y; y++ {
		for x := range size.X * 2 / 5 {
			if p := img.RGBAAt(x, y); max(p.R, p.G, p.B) > 0xc0 {
				pixels, extent = pixels+1, extent.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return pixels, extent
}

func TestBarsAreInProportion(t *testing.T) {
	_, full := barOf(bt.Count{Running: 100})
	_, quarter := barOf(bt.Count{Running: 25})
	_, one := barOf(bt.Count{Running: 1})
	if full.Dx() != 4*quarter.Dx() || one.Dx() != 1 {
		t.Errorf("the bars of 100, 25 and 1 are %d, %d and %d wide", full.Dx(), quarter.Dx(), one.Dx())
	}
}

func TestStatusesDifferWithoutColour(t *testing.T) {
	success, _ := barOf(bt.Count{Success: 100})
	failure, _ := barOf(bt.Count{Failure: 100})
	running, _ := barOf(bt.Count{Running: 100})
	if success == 0 || success*5 > failure*4 || failure*5 > running*4 {
		t.Errorf("full bars of success, failure and running cover %d, %d and %d pixels", success, failure, running)
	}
}

func TestNoneIsADot(t *testing.T) {
	img, marks := alone(bt.Count{}), image.Rectangle{}
	for y := img.Rect.Max.Y - 24; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Max.X - 60; x < img.Rect.Max.X; x++ {
			if img.RGBAAt(x, y).B > 0x80 {
				marks = marks.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if size := marks.Size(); size != image.Pt(2, 2) {
		t.Errorf("the last column has a mark of size %v", size)
	}
}

func TestNoNameReachesTheBars(t *testing.T) {
	wide := bt.Count{Name: strings.Repeat("W", 500)}
	blank := alone(wide, bt.Count{})
	barsBegin := difference(alone(wide, bt.Count{Running: 1}), blank).Min.X
	for _, c := range append(awkwardNames(t), wide, bt.Count{Name: wide.Name, Depth: 200}) {
		img := alone(wide, bt.Count{Name: c.Name, Depth: c.Depth})
		if r := difference(img, blank); img.Rect != blank.Rect || r.Empty() || r.Max.X >= barsBegin {
			t.Errorf("%.20q covers %v, and the bars begin at %d", c.Name, r, barsBegin)
		}
	}
}

func TestThePanelKeepsItsSizeAsCountsChange(t *testing.T) {
	var panel overlay.Panel
	if few, many := panel.Size([]bt.Count{{Running: 1}}), panel.Size([]bt.Count{{Running: 999_999}}); few != many {
		t.Errorf("it grew from %v to %v", few, many)
	}
}

// faceList cannot be compared, as a face that falls back on others may not be.
type faceList struct {
	font.Face
	_ []font.Face
}

func TestTheFaceSetsTheScale(t *testing.T) {
	counts := make([]bt.Count, 10)
	small := overlay.Panel{Face: faceList{Face: basicfont.Face7x13}}
	size := small.Size(counts)
	if usual := new(overlay.Panel).Size(counts); size.Y >= usual.Y {
		t.Errorf("size %v with a small face, and %v with the default", size, usual)
	}
	if got := small.Draw(image.NewRGBA(image.Rect(0, 0, 600, 300)), image.Point{}, awkwardNames(t)); got.Empty() {
		t.Error("nothing was drawn with a face that lacks most glyphs")
	}
}

func TestSleepersAreShownAboveTheBars(t *testing.T) {
	counts := []bt.Count{{Name: "Idle", Running: 1}}
	var panel overlay.Panel
	picture := func(asleep int) *image.RGBA {
		panel.Asleep = asleep
		dst := image.NewRGBA(image.Rectangle{Max: panel.Size(counts)})
		panel.Draw(dst, image.Point{}, counts)
		return dst
	}
	awake, bar := picture(0), difference(picture(0), alone(bt.Count{Name: "Idle", Failure: 1}))
	for _, asleep := range []int{1, 10_000_000} {
		changed := difference(awake, picture(asleep))
		if changed.Empty() || changed.Min.X < bar.Min.X || changed.Max.Y > bar.Min.Y || picture(asleep).Rect != awake.Rect {
			t.Errorf("%d sleepers changed %v, and the first row is at %v", asleep, changed, bar)
		}
	}
}
