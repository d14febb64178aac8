package bt_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/saving/quest"
)

func TestABatchRestoredBeforeEveryTickMakesTheSameCalls(t *testing.T) {
	t.Run("Quest", func(t *testing.T) { restoreEveryTick(t, func() questers { return new(quest.QuestBatch) }) })
	t.Run("Vigil", func(t *testing.T) { restoreEveryTick(t, func() questers { return new(quest.VigilBatch) }) })
}

func restoreEveryTick(t *testing.T, fresh func() questers) {
	unbroken, restored := partyOf(t, fresh(), 20, 0), partyOf(t, fresh(), 20, 0)
	for range 60 {
		restored = restored.restoredInto(t, fresh(), questTools)
		if !bytes.Equal(mustSave(t, restored), mustSave(t, unbroken)) || !slices.Equal(restored.Finished(), unbroken.Finished()) {
			t.Fatalf("the batches differ before tick %d", unbroken.world.Tick)
		}
		for i := range restored.Len() {
			if got, want := restored.Trace(i), unbroken.Trace(i); got != want {
				t.Fatalf("got the trace\n%s\nwant\n%s", got, want)
			}
		}
		wantCalls(t, restored.play(t, 1), unbroken.play(t, 1))
	}
}

func TestRestoringOverRunningAgentsCallsNoHooks(t *testing.T) {
	source, target := newParty(t, 20, 30), newParty(t, 50, 17)
	calls := len(target.world.Log)
	restored := source.restoredInto(t, target.questers, questTools)
	if len(target.world.Log) != calls {
		t.Errorf("the restore called %v", target.world.Log[calls:])
	}
	wantCalls(t, restored.play(t, 30), source.play(t, 30))
}

var questNames = dyn.Registry[*quest.World, int]{
	"Chance": func(name string, percent int) func(*quest.World, int) bool {
		return func(w *quest.World, i int) bool { return w.Chance(i, name, percent) }
	},
	"StepAll": func(name string) func(*quest.World, []int, []bt.Status) {
		return func(w *quest.World, agents []int, out []bt.Status) { w.StepAll(agents, out, name) }
	},
	"Mood": dyn.WithArg((*quest.World).Mood), "Roll": dyn.WithArg((*quest.World).Roll), "Step": dyn.WithArg((*quest.World).Step),
	"Say":    func(word string) func(*quest.World, int) { return func(w *quest.World, i int) { w.Say(i, word) } },
	"Length": (*quest.World).Length, "Halt": (*quest.World).Halt, "Pray": (*quest.World).Pray,
	"Travel": dyn.Struct(quest.Travel{}), "Dig": dyn.Struct(quest.Dig{}),
	"Alternate": dyn.Struct(quest.Alternate{}), "Camp": dyn.Struct(quest.Camp{}),
	"ErrandBehavior": quest.ErrandBehavior,
}

// questText returns the text that quest.QuestBatch was generated from.
func questText(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("../internal/testtrees/saving/quest/quest.bt")
	if err != nil {
		t.Fatal(err)
	}
	first, _, _ := strings.Cut(string(text), "tree Errand")
	return first
}

func interpretedQuest(t testing.TB) *dyn.Program[*quest.World, int] {
	t.Helper()
	program, err := questNames.Load("quest.bt", []byte(questText(t)))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestTheInterpreterAndGeneratedCodeReadEachOther(t *testing.T) {
	program := interpretedQuest(t)
	unbroken, moved := newParty(t, 30, 0), newParty(t, 30, 0)
	for range 15 {
		for _, target := range []questers{dyn.NewBatch(program), new(quest.QuestBatch)} {
			moved = moved.restoredInto(t, target, questTools)
			wantCalls(t, byQuester(moved.play(t, 3)), byQuester(unbroken.play(t, 3)))
		}
	}
}

func TestAgentsMoveBetweenBatchesByWayOfTrees(t *testing.T) {
	source, target := newParty(t, 40, 25), newParty(t, 40, 9)
	for i := range source.Len() {
		data, err := source.MarshalAgent(i)
		if err != nil {
			t.Fatal(err)
		}
		var tree quest.QuestTree
		mustRestore(t, &tree, data, questTools)
		if tree.String() != source.Trace(i) || tree.Outcome() != source.Outcome(i) {
			t.Fatalf("the tree is\n%v\nwant\n%s", &tree, source.Trace(i))
		}
		if _, err := target.RestoreAgent(i, mustSave(t, &tree), questTools); err != nil {
			t.Fatal(err)
		}
	}
	wantCalls(t, source.with(target.questers).play(t, 30), source.play(t, 30))
}

func TestShiftMovesEveryTimeToAnotherClock(t *testing.T) {
	for _, shift := range []time.Duration{1000 * time.Hour, -1000 * time.Hour} {
		source, options := newParty(t, 60, 25), questTools
		options.Shift = shift
		moved := source.restoredInto(t, new(quest.QuestBatch), options)
		moved.epoch = shift
		wantCalls(t, moved.play(t, 30), source.play(t, 30))
	}
}

func TestAppendBinaryKeepsWhatIsThere(t *testing.T) {
	b := newParty(t, 10, 20).questers.(*quest.QuestBatch)
	got, err := b.AppendBinary([]byte("header"))
	if want := append([]byte("header"), mustSave(t, b)...); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestPluggedTreesAreFoundByName(t *testing.T) {
	rare := mustLoad(t, "Rare", `Wait(1s)`, nil).Behavior()
	var tree, restored quest.QuestTree
	tree.Plug("Tool", rare)
	data := mustSave(t, &tree)
	_, err := restored.Restore(data, questTools)
	wantRefusal(t, err, bt.ErrNoBehavior, `"Rare"`, "bt.Register")

	tree.Plug("Tool", quest.MarchBehavior())
	bt.Register(quest.MarchBehavior())
	if err := restored.UnmarshalBinary(mustSave(t, &tree)); err != nil || !bytes.Equal(mustSave(t, &restored), mustSave(t, &tree)) {
		t.Errorf("a registered behavior was not restored: %v", err)
	}

	namesake := mustLoad(t, "March", `Wait(1s)`, nil).Behavior()
	tree.Plug("Wick", namesake)
	data = mustSave(t, &tree)
	mustRestore(t, &restored, data, bt.RestoreOptions{Behaviors: []bt.AnyBehavior{namesake, quest.MarchBehavior()}})
	if !bytes.Equal(mustSave(t, &restored), data) {
		t.Error("two trees of one name were mixed up")
	}
}

func TestTreesPluggedAsDeeplyAsTheyCanBeAreRestored(t *testing.T) {
	program := mustLoad(t, "Mirror", `Socket(Self)`, nil)
	tree, restored := dyn.NewTree(program), dyn.NewTree(program)
	tree.Plug("Self", program.Behavior())
	_, err := tree.Tick(nil, 0, 0)
	wantRefusal(t, err, bt.ErrTooDeep)
	mustRestore(t, &restored, mustSave(t, &tree), bt.RestoreOptions{Behaviors: []bt.AnyBehavior{program.Behavior()}})
	if restored.Outcome() != bt.Failed || !restored.Finished() {
		t.Errorf("the outcome is %v, want it to have just failed", restored.Outcome())
	}
}

// mustLoad loads a tree with the leaves of package quest, and with task as "Given".
func mustLoad(t testing.TB, name, body string, task any) *dyn.Program[*quest.World, int] {
	t.Helper()
	names := maps.Clone(questNames)
	if task != nil {
		names["Given"] = task
	}
	program, err := names.Load("tree.bt", fmt.Appendf(nil, "tree %s(*World, int) {\n%s\n}", name, body))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// startGiven returns a batch of one agent that has been ticked once in a task.
func startGiven(t *testing.T, task any) *dyn.Batch[*quest.World] {
	t.Helper()
	b := dyn.NewBatch(mustLoad(t, "Single", `task(Given) as "busy"`, task))
	if err := b.Tick(nil, 1, 0); err != nil {
		t.Fatal(err)
	}
	return b
}

// carrier is a task that runs for ever with a load.
type carrier[T any] struct{ load T }

func (*carrier[T]) Tick(*quest.World, int) bt.Status { return bt.Running }

func TestWhatCannotBeSavedIsNamed(t *testing.T) {
	type parcel struct{ replies []chan int }
	b := startGiven(t, dyn.Struct(carrier[parcel]{parcel{[]chan int{nil, make(chan int)}}}))
	where := `position 0: tree.bt:2: busy: field carrier.load.replies[1] holds a non-nil chan int`
	_, err := b.MarshalBinary()
	wantRefusal(t, err, bt.ErrUnsavable, where)
	_, err = b.MarshalAgent(0)
	wantRefusal(t, err, bt.ErrUnsavable, where[len("position 0: "):])

	b.Cancel(nil, 0)
	mustSave(t, b) // a task that has ended is in nobody's way
}

// lookup is a task whose work lasts until it is canceled.
type lookup struct {
	bt.Work[int]
	started bool
	undone  chan struct{} `bt:"-"`
}

func (l *lookup) Tick(*quest.World, int) bt.Status {
	if undone := l.undone; !l.started {
		l.started = true
		l.Go(func(ctx context.Context) (int, error) {
			<-ctx.Done()
			close(undone)
			return 0, nil
		}, nil)
	}
	_, _, _ = l.Poll()
	return bt.Running
}

func TestReplacingAnAgentCancelsItsWork(t *testing.T) {
	type batch = *dyn.Batch[*quest.World]
	for name, replace := range map[string]func(b, idle batch) error{
		"Restore":  func(b, idle batch) error { return b.UnmarshalBinary(mustSave(t, idle)) },
		"CopyFrom": func(b, idle batch) error { return b.CopyFrom(idle) },
		"RestoreAgent": func(b, idle batch) error {
			data, _ := idle.MarshalAgent(0)
			_, err := b.RestoreAgent(0, data, bt.RestoreOptions{})
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				undone := make(chan struct{})
				program := mustLoad(t, "Single", `task(Given)`, dyn.Struct(lookup{undone: undone}))
				b, idle := dyn.NewBatch(program), dyn.NewBatch(program)
				idle.Spawn(1)
				if err := errors.Join(b.Tick(nil, 1, 0), replace(b, idle)); err != nil {
					t.Fatal(err)
				}
				<-undone
				runtime.KeepAlive(b)
			})
		})
	}
}

func TestLeavesCannotSaveOrRestoreTheirOwnBatch(t *testing.T) {
	var b *dyn.Batch[*quest.World]
	var errs []error
	program := mustLoad(t, "Single", `act(Given)`, func(*quest.World, int) {
		_, saving := b.MarshalBinary()
		_, moving := b.RestoreAgent(0, nil, bt.RestoreOptions{})
		errs = append(errs, saving, moving, b.UnmarshalBinary(nil), b.CopyFrom(b))
	})
	b = dyn.NewBatch(program)
	if err := b.Tick(nil, 1, 0); err != nil || len(errs) == 0 {
		t.Fatalf("the leaf did not run: %v", err)
	}
	for _, err := range errs {
		wantRefusal(t, err, bt.ErrTicking)
	}
}

func TestABrokenBatchCanBeSavedAndRestoredOver(t *testing.T) {
	var b quest.MarchBatch
	b.Spawn(3)
	before := mustSave(t, &b)
	func() {
		defer func() { _ = recover() }()
		_ = b.Tick(nil, 3, 0) // the leaves need a world
	}()
	var restored quest.MarchBatch
	if mustRestore(t, &restored, mustSave(t, &b), bt.RestoreOptions{}); !restored.Broken(0) || !restored.Broken(2) {
		t.Error("the snapshot forgot who is broken")
	}
	mustRestore(t, &b, before, bt.RestoreOptions{})
	var w quest.World
	if err := b.Tick(&w, 3, 0); err != nil || len(w.Log) != 3 {
		t.Errorf("got %v and the calls %v, want one for each agent", err, w.Log)
	}
}

func TestASnapshotFitsOnlyItsOwnKindOfTarget(t *testing.T) {
	var tree quest.MarchTree
	var batch quest.MarchBatch
	wantRefusal(t, tree.UnmarshalBinary(mustSave(t, &batch)), bt.ErrPopulation, "whole batch")
	wantRefusal(t, batch.UnmarshalBinary(mustSave(t, &tree)), bt.ErrPopulation, "RestoreAgent")

	program, err := dyn.Build("Idle", dyn.Wait[*quest.World, int](time.Second))
	forHeroes, err2 := dyn.Build("Idle", dyn.Wait[*quest.World, *quest.Hero](time.Second))
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	ints, heroes := dyn.NewBatch(program), dyn.NewAgentBatch(forHeroes)
	if err := errors.Join(ints.Tick(nil, 1, 0), heroes.Tick(nil, newHeroes(1), 0)); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, ints.UnmarshalBinary(mustSave(t, heroes)), bt.ErrPopulation, "is not of int agents")
	wantRefusal(t, heroes.UnmarshalBinary(mustSave(t, ints)), bt.ErrPopulation, "is of int agents")
}
