package diag_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/dsl/diag"
)

// at resolves d at the place that "§" marks in text.
func at(text string, d diag.Diagnostic) diag.Problems {
	before, after, _ := strings.Cut(text, "§")
	sources := diag.NewSources()
	d.Pos = sources.Add("t.bt", before+after).Pos(len(before))
	for k := range d.Notes {
		d.Notes[k].Pos = d.Pos
	}
	var list diag.List
	list.Add(d)
	return list.Resolve(sources)
}

func TestCaret(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for _, c := range []struct{ name, text, place, line, caret string }{
		{"later line", "a\nb §c\nd", "2:3", "b c", "  ^"},
		{"end of line", "ab§\nc", "1:3", "ab", "  ^"},
		{"end of file", "ab§", "1:3", "ab", "  ^"},
		{"after the last line", "ab\n§", "1:3", "ab", "  ^"},
		{"tabs", "\ta\t§b", "1:4", "\ta\tb", "\t \t^"},
		{"wide letters", "見る §b", "1:4", "見る b", "     ^"},
		{"combining mark", "e\u0301§b", "1:3", "e\u0301b", " ^"},
		{"joiner", "a\u200c§b", "1:3", "a\u200cb", " ^"},
		{"escape and override", "\x1b[2J\u202e§b", "1:6", "\ufffd[2J\ufffdb", "     ^"},
		{"long line, start", "§" + x(500), "1:1", x(70) + "…", "^"},
		{"long line, middle", x(500) + "§y" + x(500), "1:501", "…" + x(70) + "y" + x(69) + "…", strings.Repeat(" ", 71) + "^"},
		{"long line, end", x(500) + "§", "1:501", "…" + x(70), strings.Repeat(" ", 71) + "^"},
	} {
		want := fmt.Sprintf("t.bt:%s: m\n    %s\n    %s", c.place, c.line, c.caret)
		if diff := cmp.Diff(want, at(c.text, diag.Diagnostic{Message: "m"}).Error()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func TestEmptyFileHasNoLine(t *testing.T) {
	if got := at("§", diag.Diagnostic{Message: "m"}).Error(); got != "t.bt:1:1: m" {
		t.Errorf("got %q", got)
	}
}

func TestGoFilesHaveAPlaceButNoLine(t *testing.T) {
	sources := diag.NewSources()
	file := sources.FileSet.AddFile("t.go", -1, 10)
	file.AddLine(4)
	if place, line := sources.Locate(file.Pos(6)); place.String() != "t.go:2:3" || line != "" {
		t.Errorf("got %v and %q", place, line)
	}
}

func whole() diag.Problems {
	return at("a §b", diag.Diagnostic{Warning: true, Message: "one\ntwo", Fix: "this\nor that", Notes: []diag.Note{{Message: "note"}}})
}

func TestPaint(t *testing.T) {
	names := map[diag.Part]string{diag.PlacePart: "place", diag.WarningPart: "warning", diag.FixPart: "fix"}
	got := whole().Render(func(part diag.Part, text string) string { return names[part] + "<" + text + ">" })
	const want = `place<t.bt:1:3:> warning<warning: one
        two>
    a b
      warning<^>
    place<t.bt:1:3:> note
    fix<fix:> this
         or that
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJSON(t *testing.T) {
	const want = `[{"file":"t.bt","line":1,"column":3,"endLine":1,"endColumn":4,"warning":true,"message":"one\ntwo","source":"a b","fix":"this\nor that",` +
		`"notes":[{"file":"t.bt","line":1,"column":3,"message":"note"}]}]`
	if got, err := json.Marshal(whole()); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestQuotedInputIsShortAndHarmless(t *testing.T) {
	input := "\x1b]0;title\a" + strings.Repeat("語", 100_000)
	problems := at("§a", diag.Diagnostic{Message: input, Fix: input, Notes: []diag.Note{{Message: input}}})
	encoded, err := json.Marshal(problems)
	if text := problems.Error(); len(text) > 7000 || strings.ContainsAny(text, "\x1b\a") || len(encoded) > 7000 || err != nil {
		t.Errorf("%d bytes of JSON (%v), and %d of text: %.60q", len(encoded), err, len(text), text)
	}
}
