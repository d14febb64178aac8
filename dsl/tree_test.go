package dsl_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/dsl"
)

func TestCheckedForm(t *testing.T) {
	trees, problems := checkFiles(txtar.File{Name: "/game/a.bt", Data: []byte(`tree T(int) restarts {
	Select => {
		when(!a || plugged(Gun), cooldown(2s)) => @ aim(3) as "shoot",
		task(b, Graceful, halt: c),
	}
}`)}, txtar.File{Name: "/game/b.bt", Data: []byte(`subtree aim(n int) { Repeat(n) => { Socket(Gun) }, Fail }`)})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	aim := dsl.Source{File: "b.bt", Line: 1, Text: "subtree aim(n int) { Repeat(n) => { Socket(Gun) }, Fail }"}
	guarded := dsl.Source{File: "a.bt", Line: 3, Text: `when(!a || plugged(Gun), cooldown(2s)) => @ aim(3) as "shoot",`}
	shoot := &dsl.Node{
		Kind: dsl.Subtree, Name: "shoot", Named: true,
		Source:      guarded,
		GuardSource: guarded,
		When: &dsl.When{
			Text: "when(!a || plugged(Gun), cooldown(2s))",
			Cond: &dsl.Condition{Op: dsl.And, Y: &dsl.Condition{Op: dsl.Cooled, Text: "cooldown(2s)"}, X: &dsl.Condition{
				Op: dsl.Or,
				X:  &dsl.Condition{Op: dsl.Not, X: &dsl.Condition{Op: dsl.Ask, Operand: &dsl.Operand{Name: "a"}, Text: "a"}},
				Y:  &dsl.Condition{Op: dsl.Plugged, Key: "Gun", Text: "plugged(Gun)"},
			}},
			Cooldown: &dsl.Cooldown{Length: &dsl.Operand{Const: true, Length: 2 * time.Second}},
		},
		Children: []*dsl.Node{{Kind: dsl.Sequence, Name: "Sequence", Implicit: true, Source: aim, Children: []*dsl.Node{
			{Kind: dsl.Repeat, Name: "Repeat(n)", Source: aim, Arg: &dsl.Operand{Const: true, Count: 3}, Children: []*dsl.Node{
				{Kind: dsl.Socket, Name: "Socket(Gun)", Source: aim, Key: "Gun"},
			}},
			{Kind: dsl.Fail, Name: "Fail", Source: aim},
		}}},
	}
	task := &dsl.Node{
		Kind: dsl.Task, Name: "task(b, Graceful, halt: c)", Source: dsl.Source{File: "a.bt", Line: 4, Text: "task(b, Graceful, halt: c),"},
		Arg: &dsl.Operand{Name: "b"}, Halt: &dsl.Operand{Name: "c"}, Graceful: true,
	}
	want := &dsl.Tree{
		Name: "T", Restarts: true, Source: dsl.Source{File: "a.bt", Line: 1, Text: "tree T(int) restarts {"},
		Root: &dsl.Node{Kind: dsl.Select, Name: "Select", Source: dsl.Source{File: "a.bt", Line: 2, Text: "Select => {"}, Children: []*dsl.Node{shoot, task}},
	}
	if diff := cmp.Diff(want, trees["T"]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyErrorsWithholdATree(t *testing.T) {
	trees, _ := check(`
		tree Warned(int) { Forever => { Fail }, Fail }
		tree First(int) { @ wrong() }
		tree Second(int) { @ wrong() } // its error is not reported again
		tree Unparsed(int) { @ broken() }
		subtree wrong() { Race }
		subtree broken() { ; }`)
	if len(trees) != 1 || trees["Warned"] == nil {
		t.Errorf("got %v, want only Warned", trees)
	}
}

func TestLongNamesAreCutAtSixtyCharacters(t *testing.T) {
	fits, given := strings.Repeat("語", 55), strings.Repeat("x", 100)
	trees, _ := check("tree T(int) { act(" + fits + "), act(" + fits + `語), Fail as "` + given + `" }`)
	for i, want := range []string{"act(" + fits + ")", "act(" + fits + "…", given} {
		if got := trees["T"].Root.Children[i].Name; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestValidate(t *testing.T) {
	loop := &dsl.Node{Kind: dsl.Invert}
	loop.Children = []*dsl.Node{loop}
	doubled := &dsl.Node{Kind: dsl.Fail}
	for range 60 {
		doubled = &dsl.Node{Kind: dsl.All, Children: []*dsl.Node{doubled, doubled}}
	}
	cooled := &dsl.Condition{Op: dsl.Cooled}
	for want, root := range map[string]*dsl.Node{
		"":                                    {Kind: dsl.Succeed},
		"tree T needs a node in its body":     nil,
		"tree T is nested more than 200 deep": loop,
		"tree T has more than 50000 nodes":    doubled,
		"this tree has no Socket(Gun)":        {Kind: dsl.Cond, Cond: &dsl.Condition{Op: dsl.Plugged, Key: "Gun"}},
		"a cooldown must be an argument of its own": {Kind: dsl.Select, Children: []*dsl.Node{
			{Kind: dsl.Fail, When: &dsl.When{Cond: &dsl.Condition{Op: dsl.Not, X: cooled}}},
		}},
	} {
		problems := dsl.Validate(&dsl.Tree{Name: "T", Root: root})
		if got := problems.Resolve(nil).Error(); !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// outline writes a node on one line, with an implicit Sequence as bare brackets.
func outline(node *dsl.Node) string {
	var children []string
	for _, child := range node.Children {
		children = append(children, outline(child))
	}
	text := node.Name
	if node.Implicit {
		text = ""
	}
	if node.When != nil {
		text = node.When.Text + " " + text
	}
	if node.Arg != nil && node.Kind != dsl.Let {
		text = node.Arg.Name
	}
	if children != nil {
		text += "[" + strings.Join(children, ", ") + "]"
	}
	return text
}

func TestChildrenMeanWhatTheyDoWhereWritten(t *testing.T) {
	const subtrees = `
		subtree once(who T = inner, @body) { Invert => { @ body }, act(who) }
		subtree among(@child) { Select => { when(a) => @ child as "named", @ child } }
		subtree pair(@first, @rest...) { Select => { @ rest..., @ first } }
		subtree relay(@once...) { x := own, act(x), @ pair => { @ once..., when(b) => Idle } }`
	for body, want := range map[string]string{
		"@ once => { act(who) }":                         "@ once[[Invert[who], inner]]",
		"@ once(who: me) => { y := a, act(y) }":          "@ once(who: me)[[Invert[[y := a, y]], me]]",
		"@ among => { Fail, Fail }":                      "@ among[Select[when(a) named[Fail, Fail], Sequence[Fail, Fail]]]",
		"@ pair => { Fail }":                             "@ pair[Select[Fail]]",
		"x := a, @ relay => { act(x), when(a) => Fail }": "[x := a, @ relay[[x := own, x, @ pair[Select[when(a) Fail, when(b) Idle, x]]]]]",
	} {
		trees, problems := check("tree T(int) { " + body + " }" + subtrees)
		if len(problems) > 0 {
			t.Errorf("%s:\n%v", body, problems)
		} else if got := outline(trees["T"].Root); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", body, got, want)
		}
	}
}
