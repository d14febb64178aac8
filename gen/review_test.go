package gen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/btgen/btgen/gen"
)

// Output is committed and reviewed, so a small edit to a tree should make a small diff.

const villageLeaves = `package village

import "github.com/btgen/btgen/runtime/bt"

func sees(int, string) bool            { return true }
func near(agents []int, out []bool)    {}
func do(int, string) bt.Status         { return bt.Running }
func try(int, string) (bt.Status, error) { return bt.Running, nil }
func say(int, string)                  {}
func drop(int)                         {}
func need(int, string) float64         { return 0 }

func flee(int) bt.Status   { return bt.Running }
func hide(int) bt.Status   { return bt.Running }
func chase(int) bt.Status  { return bt.Running }
func aim(int) bt.Status    { return bt.Running }
func eat(int) bt.Status    { return bt.Running }
func cook(int) bt.Status   { return bt.Running }
func sleep(int) bt.Status  { return bt.Running }
func plough(int) bt.Status { return bt.Running }
func sow(int) bt.Status    { return bt.Running }
func stroll(int) bt.Status { return bt.Running }
func pray(int) bt.Status   { return bt.Running }
func bow(int)              {}
func hurt(int) bool        { return false }
func angry(int) bool       { return false }
func hungry(int) bool      { return false }
func tired(int) bool       { return false }
func sunny(int) bool       { return false }
func pious(int) bool       { return false }
`

const villager = `tree Villager(int) restarts {
    Select => {
        when(hurt) => Sequence => {
            act(say("help")),
            task(flee, halt: drop),
            Timeout(5s) => { task(hide) },
        },
        when(angry, cooldown(10s)) => Sequence => {
            task(chase),
            Commit => { task(aim), act(say("take that")) },
            Wait(500ms),
        },
        when(hungry) => Fallback => {
            Sequence => { cond(sees("bread")), task(eat) },
            Retry(3) => { task(cook) },
            task(try("beg")),
        },
        when(tired) => Sequence => {
            task(do("go home")),
            task(sleep, Graceful),
        },
        when(sunny) => Sequence => {
            task(plough),
            All => { task(sow), task(do("sing")) },
            Wait(2s),
        },
        task(stroll),
    }
}
`

const dogAndSubtree = `
tree Dog(int) {
    Scored => {
        score(need("food")) =>
            @ feed(),
        score(need("rest")) => Sequence => { cond(near), task(sleep) },
    }
}

subtree feed() {
    task(eat),
    Wait(1s),
}
`

// outputsOf generates each version of a .bt file, all in one run, and returns their outputs.
func outputsOf(t *testing.T, versions []string) (generated []string) {
	t.Helper()
	texts, dir := files{}, func(k int) string { return fmt.Sprintf("version%d/", k) }
	for k, version := range versions {
		texts[dir(k)+"village.go"], texts[dir(k)+"village.bt"] = villageLeaves, version
	}
	m := newModule(t, texts)
	m.gen(gen.Config{})
	outputs := m.outputs()
	for k := range versions {
		generated = append(generated, strings.ReplaceAll(outputs[dir(k)+"village_bt.go"], strings.TrimSuffix(dir(k), "/"), "village"))
	}
	return generated
}

// changedLines returns the lines that a diff removes and adds.
func changedLines(before, after string) (removed, added []string) {
	_, hunks, _ := strings.Cut(string(diff.Diff("old", []byte(before), "new", []byte(after))), "\n@@")
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '-':
			removed = append(removed, line[1:])
		case '+':
			added = append(added, line[1:])
		}
	}
	return removed, added
}

func TestACommentLineChangesOneLineForEachTree(t *testing.T) {
	t.Parallel()
	const trees = 2
	source := slices.Collect(strings.Lines(villager + dogAndSubtree))
	versions := []string{villager + dogAndSubtree}
	for k := range len(source) + 1 {
		versions = append(versions, strings.Join(slices.Insert(slices.Clone(source), k, "// A remark.\n"), ""))
	}
	outputs := outputsOf(t, versions)
	for k, output := range outputs[1:] {
		removed, added := changedLines(outputs[0], output)
		if k < len(source) && strings.HasPrefix(source[k], "tree ") { // it is also the doc of the tree's types
			added = slices.DeleteFunc(added, func(line string) bool { return line == "//\n" || line == "// A remark.\n" })
		}
		if len(removed) > trees || len(added) != len(removed) || k == 0 && len(removed) == 0 {
			t.Errorf("a comment above line %d turns\n%s\ninto\n%s", k+1, strings.Join(removed, ""), strings.Join(added, ""))
		}
	}
}

func TestANewNodeChangesFewLines(t *testing.T) {
	t.Parallel()
	edits := []struct {
		name, before, node string
		percent            int // how many of the old lines it may change or remove
	}{
		{"an act, first in a Sequence", `act(say("help"))`, "act(bow)", 3},
		{"an act, in the middle", "Wait(500ms)", "act(bow)", 2},
		{"a condition", "task(plough)", "cond(pious)", 3},
		{"a task", "Timeout(5s)", "task(pray)", 2},
		{"a task that is there already", "Timeout(5s)", "task(sleep)", 5},
		{"a task with a hook", `task(do("go home"))`, "task(pray, halt: drop)", 5},
		{"a Wait", "task(flee", "Wait(3s)", 3},
		{"a Timeout", "task(plough)", "Timeout(1s) => { task(pray) }", 4},
		{"a child of a Fallback", "Retry(3)", "task(pray)", 2},
		{"a child of an All", "task(sow)", "task(pray)", 9},
		{"a last branch of the Select", "task(stroll)", "when(pious) => task(pray)", 2},
		{"a first branch of the Select", "when(hurt)", "when(pious) => task(pray)", 5},
		{"the first batch leaf", "task(plough)", "cond(near)", 6},
	}
	versions := []string{villager}
	for _, edit := range edits {
		versions = append(versions, strings.Replace(villager, edit.before, edit.node+",\n"+edit.before, 1))
	}
	outputs := outputsOf(t, versions)
	total := strings.Count(outputs[0], "\n")
	for k, edit := range edits {
		removed, added := changedLines(outputs[0], outputs[k+1])
		t.Logf("%s: -%d +%d of %d lines", edit.name, len(removed), len(added), total)
		if len(added) == 0 || 100*len(removed) > edit.percent*total {
			t.Errorf("%s adds %d lines and rewrites %d of %d, want some added and at most %d%% rewritten", edit.name, len(added), len(removed), total, edit.percent)
		}
	}
}
