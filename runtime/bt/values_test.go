package bt_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/saving/quest"
)

func TestShiftedNamesAreAnEdit(t *testing.T) {
	const body = `Wait(8h) as %q, act(Say("one")) as %q, Wait(1m) as %q, act(Say("two")) as %q`
	source := dyn.NewBatch(mustLoad(t, "Day", fmt.Sprintf(body, "sleep", "wake", "wash", "eat"), nil))
	source.Spawn(1)
	wordsAt(t, source, 0)
	target := dyn.NewBatch(mustLoad(t, "Day", fmt.Sprintf(body, "yawn", "doze", "sleep", "wake"), nil))
	wantRefusal(t, target.UnmarshalBinary(mustSave(t, source)), bt.ErrChanged, `"yawn" in "Sequence" is new`)
	mustRestore(t, target, mustSave(t, source), bt.RestoreOptions{Migrate: true})
	if got := wordsAt(t, target, time.Hour) + "," + wordsAt(t, target, 8*time.Hour); got != ",two" {
		t.Errorf("the agent says %q, want nothing and then what follows its sleep", got)
	}
}

// asker logs what each Poll gives, and asks again for what was lost.
type asker struct{ bt.Work[int] }

func (a *asker) Start(*quest.World, int) {
	a.Go(func(context.Context) (int, error) { time.Sleep(time.Second); return 7, nil }, nil)
}

func (a *asker) Tick(w *quest.World, i int) bt.Status {
	result, status, err := a.Poll()
	word := map[error]string{nil: fmt.Sprint(result), bt.ErrLost: "lost", bt.ErrNoWork: "none"}[err]
	if errors.Is(err, bt.ErrLost) {
		if _, _, err := a.Poll(); status != bt.Failure || !errors.Is(err, bt.ErrNoWork) {
			word = "lost twice, or without failing"
		}
		a.Start(w, i)
	}
	if w != nil {
		w.Log = append(w.Log, quest.Call{What: word})
	}
	return bt.Running
}

// savingAsker saves itself.
type savingAsker struct{ asker }

func (*savingAsker) MarshalBinary() ([]byte, error) { return nil, nil }
func (*savingAsker) UnmarshalBinary([]byte) error   { return nil }

func TestWorkInFlightIsSavedAndCopiedAsLost(t *testing.T) {
	type batch = *dyn.Batch[*quest.World]
	ways := map[string]func(to, from batch) error{
		"restored": func(to, from batch) error { return to.UnmarshalBinary(mustSave(t, from)) },
		"copied":   func(to, from batch) error { return to.CopyFrom(from) },
	}
	for way, duplicate := range ways {
		for task, value := range map[string]dyn.Value{"plain": dyn.Struct(asker{}), "saving": dyn.Struct(savingAsker{})} {
			for _, wait := range []time.Duration{0, time.Minute} { // after a minute the result is there, unpolled
				t.Run(fmt.Sprint(way, " ", task, " ", wait), func(t *testing.T) {
					synctest.Test(t, func(t *testing.T) {
						p := mustLoad(t, "Single", "task(Given)", value)
						source, between, target := dyn.NewBatch(p), dyn.NewBatch(p), dyn.NewBatch(p)
						mustCopy(t, source.Tick(nil, 1, 0))
						time.Sleep(wait)
						mustCopy(t, errors.Join(duplicate(between, source), duplicate(target, between)))
						got := []string{wordsAt(t, target, 0)}
						time.Sleep(time.Minute)
						got = append(got, wordsAt(t, target, 0), wordsAt(t, source, 0))
						mustCopy(t, duplicate(target, source)) // its result is taken, so nothing is lost
						if got = append(got, wordsAt(t, target, 0)); !slices.Equal(got, []string{"lost", "7", "7", "none"}) {
							t.Errorf("the polls gave %q", got)
						}
					})
				})
			}
		}
	}
}

// gift hands its slice and its map to the world when its second tick ends it.
type gift struct {
	list  []int
	table map[int]int
	given *gift `bt:"shared"`
}

func (g *gift) Tick(_ *quest.World, i int, task bt.Task) bt.Status {
	if task.First() {
		g.list, g.table = []int{int(task.Now())}, map[int]int{i: int(task.Now())}
		return bt.Running
	}
	*g.given = *g
	return bt.Success
}

func TestACopyLeavesAloneWhatATaskGaveAway(t *testing.T) {
	var given gift
	p := mustLoad(t, "Single", "task(Given)", dyn.Struct(gift{given: &given}))
	first, second, live := dyn.NewBatch(p), dyn.NewBatch(p), dyn.NewBatch(p)
	mustCopy(t, errors.Join(first.Tick(nil, 1, 1), second.Tick(nil, 1, 2), live.CopyFrom(first), live.Tick(nil, 1, 3), live.CopyFrom(second)))
	if !slices.Equal(given.list, []int{1}) || !maps.Equal(given.table, map[int]int{0: 1}) {
		t.Errorf("the world has %v and %v, want the ones that it was given", given.list, given.table)
	}
}

// Descriptions are in snapshots, so another would refuse every such task of version 1.
func TestAStructWithWorkIsDescribedAsInVersion1(t *testing.T) {
	b := dyn.NewBatch(mustLoad(t, "Single", "task(Given)", dyn.Struct(asker{})))
	const pieces, layout = 6, 4
	if got := openEnvelope(t, mustSave(t, b)).Body.Trees[0][1][pieces].([]any)[0].([]any)[layout]; got != "{Work {}}" {
		t.Errorf("got %q", got)
	}
}
