package recipes

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

func TestDeathCutsACommitShort(t *testing.T) {
	var tree KnightTree
	k := new(knight)
	for _, k.health = range []int{1, 0} {
		if _, err := tree.Tick(k, 0); err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{"swing", "drop sword", "fall"}; !slices.Equal(k.did, want) {
		t.Errorf("the knight did %q, want %q", k.did, want)
	}
}

func TestAHoundKeepsItsHareWhileItSeesIt(t *testing.T) {
	var tree HoundTree
	h := new(hound)
	for _, h.inSight = range [][]string{nil, {"brown"}, {"grey", "brown"}, {"grey"}, {"grey"}} {
		if _, err := tree.Tick(h, 0); err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{"brown", "brown", "grey"}; !slices.Equal(h.chased, want) {
		t.Errorf("the hound chased %q, want %q", h.chased, want)
	}
}

func TestDialerPausesBetweenCalls(t *testing.T) {
	var tree DialerTree
	p := &phone{busyFor: 9}
	for _, step := range []struct {
		now    time.Duration
		calls  int
		status bt.Status
	}{
		{0, 1, bt.Running},
		{4 * time.Second, 1, bt.Running},
		{5 * time.Second, 2, bt.Running},
		{10 * time.Second, 3, bt.Failure},
	} {
		status, err := tree.Tick(p, step.now)
		if err != nil || status != step.status || p.calls != step.calls {
			t.Fatalf("at %v: %v, %v after %d calls\n%s", step.now, status, err, p.calls, tree.String())
		}
	}
}

func TestNoSeatIsTakenTwice(t *testing.T) {
	var diners DinerBatch
	w := &table{seats: 4}
	if err := diners.Tick(w, 10, 0); err != nil {
		t.Fatal(err)
	}
	if want := (table{seats: 0, eating: 4, queueing: 6}); *w != want {
		t.Errorf("got %+v, want %+v", *w, want)
	}
	for diners.Len() > 0 {
		diners.Remove(w, 0)
	}
	if w.seats != 4 {
		t.Errorf("%d seats were given back, want 4", w.seats)
	}
}

type army struct {
	minds   KnightBatch
	knights []*knight // from a pool
	ids     []uint64
}

func (a *army) tick(now time.Duration) error {
	a.ids = a.ids[:0]
	for _, k := range a.knights {
		a.ids = append(a.ids, k.id) // a new one each time it leaves the pool
	}
	if err := a.minds.Sync(a.ids); err != nil {
		return err
	}
	return a.minds.Tick(a.knights, now)
}

func TestAReusedObjectStartsAfresh(t *testing.T) {
	k := &knight{id: 1}
	a := &army{knights: []*knight{k}}
	fallen := a.tick(0)
	*k = knight{id: 2, health: 1}
	if err := errors.Join(fallen, a.tick(time.Second)); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(k.did, []string{"swing"}) {
		t.Errorf("the new knight did %q, want a swing", k.did)
	}
}
