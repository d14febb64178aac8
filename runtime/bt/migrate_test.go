package bt_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/saving/quest"
)

// isAgent passes for one agent, so that each branch of a tree can have its own.
func isAgent(which int) func(*quest.World, int) bool {
	return func(_ *quest.World, i int) bool { return i == which }
}

// Branches that say a word as they start, and another a second later.
const (
	eat   = `when(Given(0)) => Sequence => { act(Say("sit")), Wait(1s), act(Say("eat")) },`
	drink = `when(Given(1)) => Sequence => { act(Say("pour")), Wait(1s), act(Say("drink")) },`
	sleep = `when(Given(2)) => Sequence => { act(Say("yawn")), Wait(1s), act(Say("sleep")) },`
)

func selectOf(branches ...string) string { return "Select => {" + strings.Join(branches, "") + "}" }

func TestEditedTrees(t *testing.T) {
	original := selectOf(eat, drink, sleep)
	edit := func(old, with string) string { return strings.Replace(original, old, with, 1) }
	for name, c := range map[string]struct {
		edited    string
		change    string // part of what is reported, if anything is
		restarted []int
		words     string // what the agents say a second on
	}{
		"comments and layout": {"// Supper.\n\n" + strings.ReplaceAll(original, ",", ", // and\n"), "", nil, "eat drink sleep"},
		"a name":              {edit("Sequence", `Sequence as "dine"`), "", nil, "eat drink sleep"},
		"an argument":         {edit("1s", "1h"), "", nil, "eat drink sleep"},
		"a new branch":        {selectOf(`when(Given(9)) => task(Pray),`, eat, drink, sleep), `"task(Pray)" in "Select" is new`, nil, "eat drink sleep"},
		"a branch removed":    {selectOf(eat, sleep), `"Sequence" in "Select" is gone`, []int{1}, "eat sleep"},
		"branches reordered":  {selectOf(sleep, eat, drink), "another order", nil, "eat drink sleep"},
		"a new step":          {edit(`act(Say("sit")),`, `act(Say("wash")), act(Say("sit")),`), "is new", nil, "eat drink sleep"},
		"a running node gone": {edit(`Wait(1s),`, ``), `"Wait(1s)" in "Sequence" is gone`, []int{0}, "sit eat drink sleep"},
		"a wrapper":           {edit(`Wait(1s)`, `Succeed => { Wait(1s) }`), `"Succeed" in "Sequence" is new`, nil, "eat drink sleep"},
		"a cooldown":          {edit("Given(0)", "Given(0), cooldown(1s)"), "changed its cooldown", nil, "eat drink sleep"},
		"many new steps":      {edit(`act(Say("sit")),`, strings.Repeat(`Succeed,`, 12)), "is gone", nil, "eat drink sleep"},
		"a wrapper with state": {
			edit(`Wait(1s)`, `Timeout(5s) => { Wait(1s) }`), `"Timeout(5s)" in "Sequence" is new`, []int{0}, "sit drink sleep",
		},
	} {
		t.Run(name, func(t *testing.T) {
			source := dyn.NewBatch(mustLoad(t, "Supper", original, isAgent))
			if err := source.Tick(new(quest.World), 3, 0); err != nil {
				t.Fatal(err)
			}
			target := dyn.NewBatch(mustLoad(t, "Supper", c.edited, isAgent))
			if err := target.UnmarshalBinary(mustSave(t, source)); c.change != "" {
				wantRefusal(t, err, bt.ErrChanged, c.change)
			} else if err != nil {
				t.Fatal(err)
			}
			m := mustRestore(t, target, mustSave(t, source), bt.RestoreOptions{Migrate: true})
			if changes := strings.Join(m.Changes, "\n"); !strings.Contains(changes, c.change) || !slices.Equal(m.Restarted, c.restarted) {
				t.Errorf("got %q, and restarted %v; want %q and %v", changes, m.Restarted, c.change, c.restarted)
			}
			if got := wordsAt(t, target, time.Second); got != c.words {
				t.Errorf("the agents say %q, want %q", got, c.words)
			}
		})
	}
}

func TestEditsToTheChildrenOfARunningNode(t *testing.T) {
	const (
		a, b  = `Sequence => { act(Say("a")), Wait(1s), act(Say("A")), Fail },`, `Succeed => { act(Say("b")), Wait(1s), act(Say("B")) },`
		c     = `Invert => { act(Say("c")) },`
		score = `score(Given) => `
	)
	for _, e := range []struct{ node, before, after, words string }{
		{"Any", a + b, b + a, "B"},
		{"Any", c + a, a, "A"},
		{"Any", a + b, a, "a"},           // the child that is gone was running
		{"Any", a + b, a + b + c, "A B"}, // a new child restarts nobody
		{"Custom(Alternate{})", a + b, b + a, "a"},
		{"Scored", score + a + score + b, score + b + score + a, "A b"},
		{"Scored", score + a + score + b, score + c + score + a, "A c"},
		{"Scored", score + c + score + a + score + b, score + a + score + b, "A b"},
	} {
		even := func(*quest.World, int) float64 { return 1 }
		source := dyn.NewBatch(mustLoad(t, "Edited", e.node+" => {"+e.before+"}", even))
		source.Spawn(1)
		wordsAt(t, source, 0)
		target := dyn.NewBatch(mustLoad(t, "Edited", e.node+" => {"+e.after+"}", even))
		wantRefusal(t, target.UnmarshalBinary(mustSave(t, source)), bt.ErrChanged)
		mustRestore(t, target, mustSave(t, source), bt.RestoreOptions{Migrate: true})
		if got := wordsAt(t, target, time.Second); got != e.words {
			t.Errorf("%s from {%s} to {%s}: the agent says %q, want %q", e.node, e.before, e.after, got, e.words)
		}
	}
}

// wordsAt ticks a batch, and returns what its agents log.
func wordsAt(t *testing.T, b questers, now time.Duration) string {
	t.Helper()
	var w quest.World
	if err := b.Tick(&w, b.Len(), now); err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, call := range byQuester(w.Log) {
		words = append(words, strings.TrimSpace(call.What))
	}
	return strings.Join(words, " ")
}

func TestATaskWhoseFieldsChangedIsRefusedOrRestarted(t *testing.T) {
	data, err := startGiven(t, dyn.Struct(carrier[int32]{7})).MarshalAgent(0)
	if err != nil {
		t.Fatal(err)
	}
	target := startGiven(t, dyn.Struct(carrier[uint32]{7}))
	before := mustSave(t, target)
	_, err = target.RestoreAgent(0, data, bt.RestoreOptions{})
	wantRefusal(t, err, bt.ErrChanged, `"busy" in "Single" had the fields "{load int32}" and has "{load uint32}"`)
	if !bytes.Equal(mustSave(t, target), before) {
		t.Error("the refusal changed the target")
	}
	target.Spawn(1)
	if m, err := target.RestoreAgent(1, data, bt.RestoreOptions{Migrate: true}); err != nil || !slices.Equal(m.Restarted, []int{1}) {
		t.Errorf("got %v and restarted %v, want [1]", err, m.Restarted)
	}
}

func TestATreeThatNoLongerRestartsRunsOnceMore(t *testing.T) {
	const body = `act(Say("again"))`
	endless, err := questNames.Load("tree.bt", []byte(`tree Echo(*World, int) restarts {`+body+`}`))
	if err != nil {
		t.Fatal(err)
	}
	source, target := dyn.NewBatch(endless), dyn.NewBatch(mustLoad(t, "Echo", body, nil))
	source.Spawn(2)
	wordsAt(t, source, 0)
	source.Cancel(nil, 1)
	wantRefusal(t, target.UnmarshalBinary(mustSave(t, source)), bt.ErrChanged, `"restarts"`)
	mustRestore(t, target, mustSave(t, source), bt.RestoreOptions{Migrate: true})
	if got := wordsAt(t, target, 0) + wordsAt(t, target, 0); got != "again" {
		t.Errorf("the agents say %q, want one word from the one that was not canceled", got)
	}
}

func TestAnEditToAPluggedTreeCounts(t *testing.T) {
	host := mustLoad(t, "Host", `act(Say("begin")), Socket(Tool)`, nil)
	source := dyn.NewBatch(host)
	source.Spawn(2)
	source.Plug(0, "Tool", mustLoad(t, "Kept", `Wait(1s), act(Say("kept"))`, nil).Behavior())
	source.Plug(1, "Tool", mustLoad(t, "Edited", `Wait(1s)`, nil).Behavior())
	wordsAt(t, source, 0)

	target, options := dyn.NewBatch(host), bt.RestoreOptions{Behaviors: []bt.AnyBehavior{
		mustLoad(t, "Kept", `Wait(1s), act(Say("kept"))`, nil).Behavior(), mustLoad(t, "Edited", `act(Say("edited"))`, nil).Behavior(),
	}}
	_, err := target.Restore(mustSave(t, source), options)
	wantRefusal(t, err, bt.ErrChanged, `Edited: "Wait(1s)" in "Edited" is gone`)
	options.Migrate = true
	m := mustRestore(t, target, mustSave(t, source), options)
	if got := wordsAt(t, target, time.Second); got != "kept begin edited" || !slices.Equal(m.Restarted, []int{1}) {
		t.Errorf("restarted %v, and the agents say %q", m.Restarted, got)
	}
}

func TestARestartedAgentKeepsItsCooldownsAndItsPause(t *testing.T) {
	const body = `Sequence => { Select => { when(true, cooldown(5s)) => act(Say("shout")), act(Say("whisper")) }, %s }`
	source := dyn.NewBatch(mustLoad(t, "Crier", fmt.Sprintf(body, "Wait(1h)"), nil))
	source.Spawn(2)
	wordsAt(t, source, 0)
	source.Pause(1)
	target := dyn.NewBatch(mustLoad(t, "Crier", fmt.Sprintf(body, "Succeed"), nil))
	m := mustRestore(t, target, mustSave(t, source), bt.RestoreOptions{Migrate: true})
	if got := wordsAt(t, target, time.Second); got != "whisper" || !slices.Equal(m.Restarted, []int{0, 1}) {
		t.Errorf("restarted %v, and the agents say %q", m.Restarted, got)
	}
}

// Each line of the quest that is a node in itself is taken out, and put back, with agents in all kinds of state.
func TestMigratedAgentsCanGoOn(t *testing.T) {
	whole, lines := interpretedQuest(t), strings.SplitAfter(questText(t), "\n")
	options := questTools
	options.Migrate = true
	source := newParty(t, 40, 20)
	for k, line := range lines {
		if !strings.HasSuffix(line, ",\n") || strings.TrimSpace(line) == "}," || strings.Contains(line, "Calm") || strings.Contains(line, "Socket") {
			continue
		}
		edited, err := questNames.Load("quest.bt", []byte(strings.Join(slices.Delete(slices.Clone(lines), k, k+1), "")))
		if err != nil {
			t.Fatal(err)
		}
		p := source
		for _, program := range []*dyn.Program[*quest.World, int]{edited, whole} {
			target := dyn.NewBatch(program)
			m := mustRestore(t, target, mustSave(t, p), options)
			if len(m.Changes) != 1 || len(m.Restarted) > p.size/3 {
				t.Errorf("without %q: restarted %v, for %q", line, m.Restarted, m.Changes)
			}
			p = p.restoredInto(t, target, options).restoredInto(t, dyn.NewBatch(program), questTools)
			p.play(t, 8)
		}
	}
}
