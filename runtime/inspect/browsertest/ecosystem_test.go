package browsertest

import (
	"bufio"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var screenshot = flag.String("screenshot", "", "write a picture of the ecosystem's inspector to this PNG `file`")

// startEcosystem runs the example, and returns the address of its inspector.
func startEcosystem(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ecosystem")
	if output, err := exec.Command("go", "build", "-C", "../../..", "-o", path, "./examples/ecosystem").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	example := exec.CommandContext(t.Context(), path, "-steps", "10", "-inspect", "-port", "0")
	example.Stderr = t.Output()
	printed, err := example.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := example.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = example.Wait() }) // it is killed as the test ends
	text, err := bufio.NewReader(printed).ReadString(')')
	if err != nil {
		t.Fatalf("%v after %q", err, text)
	}
	return regexp.MustCompile(`http://\S+`).FindString(text)
}

func TestTheEcosystem(t *testing.T) {
	p := open(t, startEcosystem(t))
	p.shows("#link, .tab, "+row(1)+" .label", "Animal", "live", "RepeatWhile(alive)")
	p.click(row(4))
	p.shows("#node-text", "when(wellFed, cooldown(2s)) => @ breed(),")
	p.has("#found", "e.querySelectorAll('.chip').length", "12")
	p.click(row(7))
	p.shows(".chosen .label", "act(giveBirth)")
	p.has("#found", "e.querySelectorAll('.chip').length", "12")
	if *screenshot != "" {
		p.photograph(*screenshot)
	}
}

// photograph waits for an animal that has stopped fleeing while it has a cooldown, and takes a picture of that change.
func (p *tab) photograph(path string) {
	p.do(chromedp.EmulateViewport(1400, 700, chromedp.EmulateScale(2)))
	p.setScheme("dark")
	count := func(selector string) int { return len(p.each(selector, "e")) }
	const stopped = "#changes li:first-child:has(.stopped):has(.part.no) button"
	for position := 0; ; time.Sleep(50 * time.Millisecond) {
		if count("#agent-state .running") == 0 {
			position += 4321
			p.follow(position % 50_000)
			p.shows("#agent-name", "Agent "+strconv.Itoa(position%50_000))
		}
		if count("#changes li") >= 8 && len(p.each(stopped, "e.click()")) > 0 {
			if count("#aside .cooling") > 0 && count(row(3)+":has(.stopped) .part.no") > 0 {
				break
			}
			p.click("#live")
		}
	}
	p.click(row(3))
	p.has("#found", "e.querySelectorAll('.chip').length", "12")
	p.each(":focus", "e.blur()")
	if err := os.WriteFile(path, run(p, chromedp.CaptureScreenshot()), 0o666); err != nil {
		p.Fatal(err)
	}
}
