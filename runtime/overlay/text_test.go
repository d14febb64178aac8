package overlay_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mattn/go-runewidth"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
	"github.com/btgen/btgen/runtime/overlay"
)

// awkwardNames returns the counts of a tree with markup, control characters and many scripts in its names.
func awkwardNames(t *testing.T) []bt.Count {
	t.Helper()
	var b castle.NamesBatch
	b.Observe(true)
	if err := b.Tick(&castle.World{{}, {Patrol: bt.Success}}, 2, 0); err != nil {
		t.Fatal(err)
	}
	return b.Counts()
}

func TestText(t *testing.T) {
	panel := overlay.Panel{Title: "Guards"}
	got := panel.Text([]bt.Count{
		{Name: "Select", Success: 500_000, Running: 1_000_000, Failure: 500_000},
		{Name: "見張り", When: "when(day)", Depth: 1, Success: 1, Running: 1_999_998, Failure: 1},
		{Name: "Socket(Weapon)", Depth: 1, Failure: 1_000_000},
		{Name: "Sequence", Plugged: "Sword", Depth: 2},
	})
	const want = `
Guards                                       + success  > running  x failure
Select                 +++++>>>>>>>>>>xxxxx    500,000  1,000,000    500,000
  when(day) => 見張り  +>>>>>>>>>>>>>>>>>>x          1  1,999,998          1
  Socket(Weapon)       xxxxxxxxxx                    .          .  1,000,000
    Sword: Sequence                                  .          .          .
`
	if diff := cmp.Diff(want[1:], got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestTextKeepsItsColumnsWhateverTheNames(t *testing.T) {
	counts := append(awkwardNames(t), bt.Count{Name: "deep", Depth: 200})
	panel := overlay.Panel{Title: "a\ntitle"}
	text := panel.Text(counts)
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) != 1+len(counts) {
		t.Fatalf("%d lines for %d nodes:\n%s", len(lines), len(counts), text)
	}
	for _, line := range lines {
		if got, want := runewidth.StringWidth(line), runewidth.StringWidth(lines[0]); got != want || got > 130 {
			t.Errorf("%d columns under a heading of %d: %s", got, want, line)
		}
	}
	for _, name := range []string{`<script>"&\ `, `two\nlines \x1b[31mred \u202ereversed `, "حراسة البوابة\u200e ", "... ", " deep "} {
		if !strings.Contains(text, name) {
			t.Errorf("no %q in:\n%s", name, text)
		}
	}
}

func TestTextWithoutCountsIsItsHeading(t *testing.T) {
	if got := strings.Fields(new(overlay.Panel).Text(nil)); strings.Join(got, " ") != "+ success > running x failure" {
		t.Errorf("got %q", got)
	}
}
