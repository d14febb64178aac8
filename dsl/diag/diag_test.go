package diag_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/btgen/btgen/dsl/diag"
)

func TestListSortsByPlaceAndDropsRepeats(t *testing.T) {
	sources := diag.NewSources()
	b, a := sources.Add("b.bt", "xy\nz"), sources.Add("a.bt", "x")
	var list diag.List
	for _, d := range []diag.Diagnostic{
		{Pos: b.Pos(3), Message: "5"}, {Pos: b.Pos(1), Message: "3"}, {Pos: b.Pos(1), Message: "4"},
		{Pos: b.Pos(1), Message: "3"}, {Pos: b.Pos(0), Message: "2", Warning: true}, {Pos: a.Pos(0), Message: "1"},
	} {
		list.Add(d)
	}
	var got []string
	for _, p := range list.Resolve(sources) {
		got = append(got, p.Message)
	}
	if want := []string{"1", "2", "3", "4", "5"}; !slices.Equal(got, want) || list.Errors() != 4 {
		t.Errorf("got %v with %d errors, want %v with 4", got, list.Errors(), want)
	}
}

func flood(tag string, n int, warning bool) (list diag.List) {
	for i := range n {
		list.Add(diag.Diagnostic{Message: fmt.Sprint(tag, i), Warning: warning})
	}
	return list
}

func TestFloodsAreCounted(t *testing.T) {
	for _, c := range []struct {
		name   string
		lists  []diag.List
		shown  int
		last   string
		failed bool
	}{
		{"exactly full", []diag.List{flood("e", 50, false)}, 50, "e49", true},
		{"merged", []diag.List{flood("a", 70, false), flood("b", 60, false)}, 51, "and 80 more", true},
		{"only warnings", []diag.List{flood("w", 60, true)}, 51, "and 10 more", false},
		{"warnings hide no error", []diag.List{flood("w", 60, true), flood("e", 1, false)}, 52, "and 10 more", true},
	} {
		var all diag.List
		for _, list := range c.lists {
			all.Merge(list)
		}
		problems := all.Resolve(nil)
		if last := problems[len(problems)-1].Message; len(problems) != c.shown || last != c.last || problems.Failed() != c.failed {
			t.Errorf("%s: %d problems, ending in %q, failed: %v", c.name, len(problems), last, problems.Failed())
		}
	}
}

func TestNearest(t *testing.T) {
	long := strings.Repeat("a", 1000)
	known := []string{"Sequence", "Select", "task", "prey", "pray", "x", "見張りをする", long}
	for name, want := range map[string]string{
		"Sequnce": "Sequence", "SELECT": "Select", "tsak": "task", "見張をする": "見張りをする",
		"pry":    "pray", // of two as near, the first in the alphabet
		"patrol": "", "y": "", "": "", long + "b": "",
	} {
		if got := diag.Nearest(name, known); got != want {
			t.Errorf("Nearest(%.20q) = %q, want %q", name, got, want)
		}
	}
}
