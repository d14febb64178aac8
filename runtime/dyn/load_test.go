package dyn_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/runtime/dyn"
)

var update = flag.Bool("update", false, "record the errors of loading anew")

// Each file of the archive is followed by its errors.
func TestErrors(t *testing.T) {
	const golden = "testdata/errors.txtar"
	archive, err := txtar.ParseFile(golden)
	check(t, err)
	for k := 0; k < len(archive.Files); k += 2 {
		text, want := archive.Files[k], &archive.Files[k+1]
		p, err := valueNames().Load(text.Name, text.Data)
		got := problems(t, err).Error() + "\n"
		if *update {
			want.Data = []byte(got)
		}
		if p != nil || got != string(want.Data) {
			t.Errorf("%s: got\n%s\nwant\n%s", text.Name, got, want.Data)
		}
	}
	if *update {
		check(t, os.WriteFile(golden, txtar.Format(archive), 0o666))
	}
}

func TestWarningsDoNotStopALoad(t *testing.T) {
	p := load(t, "Forever => { task(work) }, act(ping)")
	if warnings := p.Warnings(); p.Name() != "T" || len(warnings) != 1 || warnings[0].Line != 3 {
		t.Errorf("tree %s has these warnings, want one in line 3:\n%v", p.Name(), warnings)
	}
}

func TestLoadFS(t *testing.T) {
	files := fstest.MapFS{
		"a.bt":       {Data: []byte(`tree A(*lab, int) { is_kind("b"), @ shared() }`)},
		"b.bt":       {Data: []byte(`kinds K(kind) { a, b } subtree shared() { act(ping) } tree B(*lab, int) { Fail }`)},
		"bad/c.bt":   {Data: []byte(`tree A(*lab, int) { Fail }`)},
		"dir.bt/any": {},
	}
	programs, err := labNames().LoadFS(files, "?.bt", "b.bt")
	check(t, err)
	l, tree := new(lab), dyn.NewTree(programs["A"])
	if _, err := tree.Tick(l, 1, 0); err != nil || len(programs) != 2 {
		t.Errorf("got %v and %d trees, want 2", err, len(programs))
	}
	l.expect(t, "1:ping")

	programs, err = labNames().LoadFS(files, "?.bt", "bad/*")
	if found := problems(t, err); programs != nil || found[0].File != "bad/c.bt" {
		t.Errorf("got %d trees and %v, want a mistake in bad/c.bt", len(programs), found)
	}
	for pattern, want := range map[string]error{"none/*": fs.ErrNotExist, "[": path.ErrBadPattern, "dir.bt": fs.ErrInvalid} {
		if _, err := labNames().LoadFS(files, pattern); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", pattern, err, want)
		}
	}
}

// chain returns n subtrees, each with this body, in which %d is the number of the next.
func chain(n int, params, body string) string {
	var text strings.Builder
	for k := range n {
		fmt.Fprintf(&text, "\nsubtree s%d(%s) { %s }", k, params, fmt.Sprintf(body, k+1))
	}
	return fmt.Sprintf("%s\nsubtree s%d(%s) { Fail }", &text, n, params)
}

func TestInputPastALimitIsRefusedBriefly(t *testing.T) {
	const many = 300_000
	for _, c := range []struct{ name, text, want string }{
		{"nested nodes", file(strings.Repeat("Fail=>{", many) + strings.Repeat("}", many)), "200"},
		{"parentheses", file("cond(" + strings.Repeat("(", many) + "odd" + strings.Repeat(")", many+1)), "200"},
		{"negations", file("cond(" + strings.Repeat("!", 1_000_000) + "odd)"), "200"},
		{"a long sum", file("Wait(" + strings.Repeat("1+", many) + "1)"), "200"},
		{"doubling subtrees", file("@ s0()") + chain(60, "", "@ s%d(), @ s%[1]d()"), "50000 nodes"},
		{"a doubling number", file("@ s0(1)") + chain(70, "n int", "@ s%d(n + n)"), "overflow"},
		{"a doubling string", file(`@ s0("ab")`) + chain(60, "s string", "@ s%d(s + s)"), "over the limit"},
		{"a doubling expression", file("@ s0(twice)") + chain(60, "n int", "@ s%d(n + n)"), "parts"},
		{"a chain of subtrees", file("@ s0()") + chain(50_000, "", "@ s%d()"), "200 deep"},
		{"a huge shift", file("Wait(1 << 1000000000)"), "shift"},
		{"a huge exponent", file("Wait(1e600000000 * 1e600000000)"), ""},
		{"a huge length", file("Wait(1e600000000)"), "out of range"},
		{"a huge count", file("Repeat(1e600000000) => { Fail }"), "count"},
		{"a huge argument", file("act(whole(1e600000000)), act(length(1e600000000))"), "cannot use"},
		{"a large file", strings.Repeat(" ", 50<<20), "4 MiB"},
		{"binary data", strings.Repeat("\x00\xff\x7fELF", 10_000), ""},
		{"a flood", file(strings.Repeat("All => {"+strings.Repeat("act(pong),", 100)+"}", 100)), "and 9950 more"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := fullNames().LoadFS(fstest.MapFS{"t.bt": {Data: []byte(c.text)}}, "t.bt")
			if got := problems(t, err).Error(); !strings.Contains(got, c.want) || len(got) > 20_000 {
				t.Errorf("got %d bytes, want a short message with %q:\n%.1000s", len(got), c.want, got)
			}
		})
	}
}
