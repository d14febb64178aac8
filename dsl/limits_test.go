package dsl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/btgen/btgen/dsl/diag"
)

func lines(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// nodes is a body of exactly n nodes.
func nodes(n int) string {
	ten := "All => {" + strings.Repeat("Fail,", 9) + "},"
	thousand := "All => {" + strings.Repeat(ten, 99) + strings.Repeat("Fail,", 9) + "},"
	return strings.Repeat(thousand, n/1000) + strings.Repeat(ten, n%1000/10) + strings.Repeat("Fail,", n%10)
}

// Each text is sound at its limit, and has one error just past it.
func TestLimitsAreExact(t *testing.T) {
	for _, c := range []struct {
		limit int
		text  func(n int) string
		want  string
	}{
		{127, func(n int) string { return "tree T(int) { Race => {" + strings.Repeat("Fail,", n) + "} }" },
			"t.bt:1:15: Race has 128 children, and the limit is 127"},
		{127, func(n int) string { return "tree T(int) {" + strings.Repeat("Fail,", n) + "}" },
			"t.bt:1:13: this body has 128 children, and the limit is 127"},
		{200, func(n int) string {
			return "tree T(int) { @ s1() }\n" + lines(n-2, func(i int) string { return fmt.Sprintf("subtree s%d() { Fail, @ s%d() }", i+1, i+2) }) +
				fmt.Sprintf("subtree s%d() { Fail }", n-1)
		}, "t.bt:1:6: tree T is nested more than 200 deep with its subtrees in place"},
		{50_000, func(n int) string {
			return "tree T(int) { @ s(), @ s(), " + nodes(n-49_002) + "}\nsubtree s() {" + nodes(24_500) + "}"
		}, "t.bt:1:6: tree T has more than 50000 nodes with its subtrees in place"},
		{50_000, func(n int) string { // counted from tokens, of which only some are nodes
			return `tree T(pkg.W, int) restarts { Select as "s" => { when(a, B{c}) => act(d) }, Scored => { score(e) => Fail }, All => {` +
				nodes(900) + "}," + nodes(n-905) + "}"
		}, "t.bt:1:6: tree T has more than 50000 nodes"},
		{50_000, func(n int) string { // children count once for each place where they land
			return "tree T(int) { @ s => { " + nodes(24_500) + "}, " + nodes(n-49_003) + "}\nsubtree s(@body) { @ body, @ body }"
		}, "t.bt:1:6: tree T has more than 50000 nodes with its subtrees in place"},
		{200, func(n int) string {
			return "tree T(int) { @ s => { Fail, " + strings.Repeat("Invert => {", n-101) + "Fail" + strings.Repeat("}", n-101) + "} }\n" +
				"subtree s(@first, @rest...) { @ first, " + strings.Repeat("Invert => {", 98) + "@ rest..." + strings.Repeat("}", 98) + "}"
		}, "t.bt:1:6: tree T is nested more than 200 deep with its subtrees in place"},
		{200, func(n int) string { return "tree T(int) { cond(" + strings.Repeat("a,", n) + ") }" },
			"t.bt:1:15: cond has more than 200 arguments"},
		{256, func(n int) string {
			return "kinds K(k) {\n" + lines(n, func(i int) string { return fmt.Sprintf("k%d,", i) }) + "}"
		}, "t.bt:258:1: K has 257 kinds, and the limit is 256"},
	} {
		t.Run(c.want, func(t *testing.T) {
			if _, problems := check(c.text(c.limit)); len(problems) > 0 {
				t.Errorf("at the limit:\n%v", problems)
			}
			if trees, problems := check(c.text(c.limit + 1)); len(trees) > 0 || len(problems) != 1 || headline(problems[0]) != c.want {
				t.Errorf("past the limit, %d trees and:\n%v", len(trees), problems)
			}
		})
	}
}

func TestChildrenThatDoubleAreRefusedUnbuilt(t *testing.T) {
	for _, form := range []string{"subtree s%d(@c) { @ s%d => { @ c, @ c } }", "subtree s%d(@c...) { @ s%d => { @ c..., @ c... } }"} {
		last := strings.NewReplacer("s%d(", "s80(", "@ s%d", "All").Replace(form)
		_, problems := check("tree T(int) { @ s0 => { Fail } }\n" + lines(80, func(i int) string { return fmt.Sprintf(form, i, i+1) }) + last)
		if len(problems) != 1 || !strings.Contains(problems[0].Message, "with its subtrees in place") {
			t.Errorf("%s: got:\n%v", form, problems)
		}
	}
}

func headline(p diag.Problem) string { return fmt.Sprintf("%v: %s", p.Place, p.Message) }

func TestFloodIsCutShortWithACount(t *testing.T) {
	_, problems := check(lines(1000, func(i int) string { return fmt.Sprintf("tree T%d(int) { Sequnce }", i) }))
	if len(problems) != diag.Max+1 {
		t.Fatalf("got %d problems, want %d and a count", len(problems), diag.Max)
	}
	if last, count := problems[diag.Max-1], problems[diag.Max]; last.Line != diag.Max || count.Message != "and 950 more" {
		t.Errorf("the list ends with line %d and %q", last.Line, count.Message)
	}
}

func TestLongPathsShowTheirEnds(t *testing.T) {
	chain := "tree T(int) { @ s0() }\n" + lines(30, func(i int) string { return fmt.Sprintf("subtree s%d() { @ s%d() }", i, i+1) })
	for body, want := range map[string]string{
		"@ s0()": "subtree s0 reaches itself: s0 -> s1 -> s2 -> s3 -> ... -> s27 -> s28 -> s29 -> s30 -> s0\n",
		"Race":   "t.bt:28:17: reached through @ s27()\n    ...\n    t.bt:4:16: reached through @ s3()\n",
	} {
		if _, problems := check(chain + "subtree s30() { " + body + " }"); !strings.Contains(problems.Error(), want) {
			t.Errorf("got:\n%v\nwant it to have:\n%s", problems, want)
		}
	}
}
