package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/btgen/btgen/bench/internal/measure"
)

func TestWriteIntoReplacesOnlyItsTable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.md")
	if err := os.WriteFile(path, []byte("above\n<!-- bench:a -->\nold\n<!-- /bench:a -->\nbelow\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	speeds := newTable("Name", "× hand")
	speeds.add("batch", figure(0.456))
	if err := writeInto(path, "a", speeds.markdown()); err != nil {
		t.Fatal(err)
	}
	if err := writeInto(path, "b", speeds.markdown()); err == nil {
		t.Error("no error for a table without markers")
	}
	const want = `above
<!-- bench:a -->

| Name  | × hand |
|-------|-------:|
| batch |   0.46 |

<!-- /bench:a -->
below
`
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
}

func TestChartListsTheFastestFirst(t *testing.T) {
	c := chart{1000, []measure.Result{{Name: "<slow & steady>", Nanos: 50}, {Name: measure.Batch, Nanos: 2}}}
	svg, err := c.svg()
	if err != nil {
		t.Fatal(err)
	}
	var got struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(svg, &got); err != nil {
		t.Fatal(err)
	}
	if want := []string{"btgen, batch", "500", "<slow & steady>", "20.0"}; !slices.Equal(got.Texts, want) {
		t.Errorf("got %q, want %q", got.Texts, want)
	}
}
