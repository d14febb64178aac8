package dyn_test

import (
	"errors"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// A single tree takes its route with as little of the runtime as it can. These tests are of what it must notice all the same.

// startWith returns a running tree whose leaves ask, run, try and give each call a function first.
func startWith(t *testing.T, body string, first func(leaf string) error) *dyn.Tree[*lab, int] {
	t.Helper()
	p, err := registry{
		"ask":  func(*lab, int) bool { return first("ask") == nil },
		"run":  func(*lab, int) bt.Status { _ = first("run"); return bt.Running },
		"try":  func(*lab, int) (bt.Status, error) { return bt.Running, first("try") },
		"give": func(*lab, int) int { _ = first("give"); return 1 },
	}.Load("t.bt", []byte(file(body)))
	check(t, err)
	tree := dyn.NewTree(p)
	if status, err := tree.Tick(nil, 0, 0); status != bt.Running || err != nil {
		t.Fatalf("got %v and %v", status, err)
	}
	return &tree
}

func TestAPanicOnARouteNamesItsNode(t *testing.T) {
	for _, c := range []struct{ body, leaf, want string }{
		{"ReactiveSequence => { cond(ask), task(run) }", "ask", "cond(ask)"},
		{"ReactiveSequence => { cond(ask), task(run) }", "run", "task(run)"},
		{"ReactiveSequence => { cond(ask), task(try) }", "try", "task(try)"},
		{"ReactiveSequence => { cond(ask), cond(give > 0), task(run) }", "give", "cond(give > 0)"},
		{"ReactiveSequence => { cond(ask), cond(give > 0), task(run) }", "run", "task(run)"},
	} {
		t.Run(c.want, func(t *testing.T) {
			var culprit string
			tree := startWith(t, c.body, func(leaf string) error {
				if leaf == culprit {
					panic(errJam)
				}
				return nil
			})
			defer func() {
				if p, _ := recover().(*bt.Panic); p == nil || p.Node != c.want || !errors.Is(p, errJam) || !tree.Broken() {
					t.Errorf("got %v, and broken is %v", p, tree.Broken())
				}
			}()
			culprit = c.leaf
			_, _ = tree.Tick(nil, 0, 0)
		})
	}
}

func TestAnErrorOnARouteIsReturned(t *testing.T) {
	var failure error
	tree := startWith(t, "task(try)", func(string) error { return failure })
	failure = errJam
	if status, err := tree.Tick(nil, 0, 0); status != bt.Failure || !errors.Is(err, errJam) {
		t.Errorf("got %v and %v", status, err)
	}
}

func TestALeafOnARouteCanCancelItsTree(t *testing.T) {
	var tree *dyn.Tree[*lab, int]
	tree = startWith(t, "task(run)", func(string) error {
		if tree != nil {
			tree.Cancel(nil, 0)
		}
		return nil
	})
	if status, err := tree.Tick(nil, 0, 0); status != bt.Failure || err != nil || tree.Outcome() != bt.Canceled {
		t.Errorf("got %v and %v, and the outcome %v", status, err, tree.Outcome())
	}
}

func TestATreeThatLeavesItsRouteForAWaitFallsAsleep(t *testing.T) {
	var failure error
	tree := startWith(t, "WaitUntil(!ask), Wait(1s)", func(string) error { return failure })
	failure = errJam
	if status, err := tree.Tick(nil, 0, 0); status != bt.Running || err != nil || !tree.Btgen().Skips(time.Second-1) {
		t.Errorf("got %v and %v, and the next tick is not skipped", status, err)
	}
}
