package browsertest

import (
	"errors"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// inView is true of an element whose top left corner can be seen.
const inView = `e.contains(document.elementFromPoint(...(({x, y}) => [x + 9, y + 9])(e.getBoundingClientRect())))`

// wantTidy checks that columns line up, and that nothing is cut off or sticks out sideways.
func (p *tab) wantTidy() {
	p.Helper()
	p.script(`dispatchEvent(new Event("resize"))`) // which the browser sends only with its next frame
	if edges := slices.Compact(p.each("#rows td.count.running", "e.getBoundingClientRect().right")); len(edges) != 1 {
		p.Errorf("the numbers of one column end at %v", edges)
	}
	const boxes = "html, nav, .card, li, .tab, .node, .line, th, td:not(.source)"
	for _, cut := range p.each(boxes, `e.scrollWidth > e.clientWidth ? e.localName + " " + e.innerText : ""`) {
		if cut != "" {
			p.Errorf("at %s px there is no room for %.80q", p.script("innerWidth"), cut)
		}
	}
}

func (p *tab) setScheme(scheme string) {
	p.Helper()
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}); err != nil {
		p.Fatal(err)
	}
}

// openBusy opens a page with many tabs, and an agent with a long history that has every kind of mark.
func openBusy(t *testing.T) (*program, *tab) {
	t.Helper()
	g := start(t)
	guards := g.addCrowd("guards", 12_000)
	for _, name := range []string{"swordsmen of the north", "swordsmen of the south", "swordsmen of the east", "swordsmen of the west"} {
		g.add(name, new(castle.SwordBatch), nil)
	}
	p := open(t, g.url)
	p.follow(0)
	p.click(row(2))
	p.shows("#history-place", "1 change")
	me := &guards.world[0]
	g.later(
		func() { *me = castle.Soldier{Alarmed: true, Jam: errors.New("jammed")} },
		func() { *me = castle.Soldier{Hurt: true} },
		func() { *me = castle.Soldier{Hurt: true, Flee: bt.Success} },
		func() { *me = castle.Soldier{Alarmed: true, Aim: bt.Success} },
	)
	p.shows("#path .tip", "task(shoot)")
	return g, p
}

func TestNothingIsCutOrLostInANarrowWindow(t *testing.T) {
	g, p := openBusy(t)
	for _, width := range []int64{1280, 910, 730, 360, 600} {
		p.do(chromedp.EmulateViewport(width, 720))
		p.wantTidy()
		p.has(".tab", inView, "true", "true", "true", "true", "true")
		p.has("th.share, "+row(1)+" .bar", "e.offsetWidth > 40", "true", "true")
		p.has("#rows .when, #aside .when", "e.getBoundingClientRect().right <= e.closest('button').getBoundingClientRect().right", "true", "true", "true", "true")
	}
	g.stop()
	p.shows("#link", "offline")
	p.script("scrollTo(0, 1e4)")
	p.has("html", "scrollY > 200", "true")
	p.has("#notice, #link", inView, "true", "true")
}

func TestTheKeyboardReachesThePathAndTheHistory(t *testing.T) {
	g, p := openBusy(t)
	p.each("#unfollow", "e.focus()")
	p.keys("\t\t" + kb.ArrowDown)
	p.shows(":focus", "when(alarmed) => attack holding")
	p.keys("\r")
	p.shows(".chosen .label", "when(alarmed) => attack")

	// The focus stays on a line whose text changes.
	p.keys("\t\t\t")
	p.shows(":focus .tag", "cooling 4.0s")
	g.later(func() {})
	p.shows(":focus .tag", "cooling 3.0s")

	p.keys("\t\t\t\t\r")
	p.shows(":focus .time, #agent-when", "as it was at 3.00s", "3.00s")
	p.keys(kb.ArrowDown)
	p.shows(":focus .time, #agent-when", "as it was at 2.00s", "2.00s")

	p.press("#live", "\r")
	p.shows(":focus, #agent-when", "at 5.00s", "Live")
}

// contrast gives WCAG's ratio between the text of e and all that is painted behind it.
const contrast = `(() => {
	const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
	const paint = (color) => {
		canvas.fillStyle = color;
		canvas.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((c) => c / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const behind = (at) => (at ? (behind(at.parentElement), paint(getComputedStyle(at).backgroundColor)) : 0);
	const ratio = behind(e) / paint(getComputedStyle(e).color);
	return Math.max(ratio, 1 / ratio);
})()`

func TestAllTextHasEnoughContrast(t *testing.T) {
	g, p := openBusy(t)
	p.click("#explain")
	check := func() {
		t.Helper()
		for _, scheme := range []string{"light", "dark"} {
			p.setScheme(scheme)
			const hasText = `[...e.childNodes].some((n) => n.nodeType === Node.TEXT_NODE && n.data.trim())`
			texts := p.each("body *", hasText+" ? ("+contrast+` < 4.5 ? e.className + ": " + e.textContent : "enough") : ""`)
			if faint := slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return s == "" || s == "enough" }); len(faint) > 0 || !slices.Contains(texts, "enough") {
				t.Errorf("these are too faint in the %s scheme: %q", scheme, faint)
			}
		}
	}
	check()
	g.stop()
	p.shows("#link", "offline")
	check()
}
