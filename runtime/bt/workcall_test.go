package bt

import (
	"context"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/runtime/internal/state"
)

// collectUntil runs the garbage collector until done is closed.
func collectUntil(t *testing.T, done <-chan struct{}) {
	t.Helper()
	for range 1000 {
		runtime.GC()
		select {
		case <-done:
			return
		case <-time.After(time.Millisecond):
		}
	}
	t.Fatal("the work outlived its task")
}

func collect(times int) {
	for range times {
		runtime.GC()
		time.Sleep(time.Millisecond) // for the cleanups
	}
}

func TestForgottenWorkIsCanceledThoughDiscardPointsToIt(t *testing.T) {
	canceled, w := make(chan struct{}), new(Work[int])
	w.Go(func(ctx context.Context) (int, error) {
		<-ctx.Done()
		close(canceled)
		return 0, nil
	}, func(int) { runtime.KeepAlive(w) })
	collectUntil(t, canceled)
}

func TestForgottenWorkIsCanceledThoughItsResultPointsToIt(t *testing.T) {
	for _, polled := range []bool{false, true} {
		contexts, w := make(chan context.Context), new(Work[any])
		w.Go(func(ctx context.Context) (any, error) { contexts <- ctx; return w, nil }, nil)
		ctx := <-contexts
		for polled {
			_, status, _ := w.Poll()
			polled = status == Running
		}
		collectUntil(t, ctx.Done())
	}
}

func TestCollectionsTakeNothingFromWorkThatIsNotPolled(t *testing.T) {
	for collections := 7; collections <= 10; collections++ {
		var kept, ended Work[int]
		release, discarded := make(chan struct{}), make(chan int)
		kept.Go(func(context.Context) (int, error) { <-release; return 7, nil }, nil)
		ended.Go(untilCanceled, func(result int) { discarded <- result })
		collect(collections)
		close(release)
		state.EndWork(&ended)
		collect(2)
		result, status, err := kept.Poll()
		for status == Running {
			result, status, err = kept.Poll()
		}
		if result != 7 || err != nil || <-discarded != 7 {
			t.Errorf("after %d collections: got %v and %v", collections, result, err)
		}
	}
}

func TestWorkForgottenInABubbleIsNotCanceledFromOutside(t *testing.T) {
	var given context.Context
	synctest.Test(t, func(*testing.T) {
		new(Work[int]).Go(func(ctx context.Context) (int, error) {
			given, _ = ctx, ctx.Done() // which makes a channel of the bubble's
			return 0, nil
		}, nil)
	})
	if collect(3); given.Err() != nil {
		t.Error("it was canceled")
	}
}
