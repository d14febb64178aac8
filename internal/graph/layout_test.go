package graph

import (
	"image"
	"math/rand/v2"
	"testing"
)

func TestWidthFollowsTheScript(t *testing.T) {
	for text, want := range map[string]int{
		"guard":      5 * cellWidth,
		"страж":      5 * cellWidth,
		"cafe\u0301": 4 * cellWidth,
		"見張り":        6 * cellWidth,
		"🐕":          2 * cellWidth,
		"காவல்":      6 * cellWidth, // four spacing characters and a dot above
	} {
		if got := boxWidth(text) - 2*boxPadding; got != want {
			t.Errorf("%s is %d wide, want %d", text, got, want)
		}
	}
}

func randomBox(random *rand.Rand, depth int) *box {
	texts := []string{"a", "walk the long wall", "城壁の上を歩く城壁の上を歩く", "காவலாளி"}
	b := &box{label: texts[random.IntN(len(texts))], style: styles[random.IntN(len(styles))]}
	if random.IntN(3) == 0 {
		b.guard = texts[random.IntN(len(texts))]
	}
	children := random.IntN(depth + 1)
	if b.style == subtreeStyle {
		children = min(children, 1)
	}
	for range children {
		b.children = append(b.children, randomBox(random, depth-1))
	}
	return b
}

// covered returns the rectangles that p takes up, in which a frame stands for all inside it.
func covered(t *testing.T, p *placed) []image.Rectangle {
	all := []image.Rectangle{p.at, p.guardAt}
	for k, child := range p.children {
		if k > 0 && child.axis <= p.children[k-1].axis {
			t.Errorf("child %d is not below the one before it", k)
		}
		if inner := covered(t, child); !p.isFrame() {
			all = append(all, inner...)
		} else if body := p.at.Inset(1).Intersect(p.at.Add(image.Pt(0, frameTitle))); !child.band.In(body) {
			t.Errorf("%v leaves the body of its frame, %v", child.band, body)
		}
	}
	if p.at.Dx() < boxWidth(p.label) {
		t.Errorf("%s does not fit in %v", p.label, p.at)
	}
	for k, r := range all {
		if !r.In(p.band) {
			t.Errorf("%v leaves its band, %v", r, p.band)
		}
		for _, other := range all[:k] {
			if r.Overlaps(other) {
				t.Errorf("%v overlaps %v", r, other)
			}
		}
	}
	return all
}

func TestNothingOverlaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		p := place(randomBox(random, 5), image.Pt(margin, margin))
		if covered(t, p); p.band.Min != image.Pt(margin, margin) {
			t.Fatalf("the tree begins at %v", p.band.Min)
		}
	}
}
