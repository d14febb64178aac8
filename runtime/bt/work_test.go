package bt

import (
	"context"
	"errors"
	"log"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/runtime/internal/state"
)

// untilCanceled is work that gives its result only once nobody wants it.
func untilCanceled(ctx context.Context) (int, error) {
	<-ctx.Done()
	return 7, nil
}

func TestWorkGivesItsResultOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w Work[int]
		defer state.EndWork(&w)
		release := make(chan struct{})
		w.Go(func(context.Context) (int, error) { <-release; return 7, nil }, func(int) { t.Error("a result that was read was discarded") })
		if _, status, err := w.Poll(); status != Running || err != nil {
			t.Fatalf("before the work returns: %v, %v", status, err)
		}
		close(release)
		synctest.Wait()
		if result, status, err := w.Poll(); result != 7 || status != Success || err != nil {
			t.Fatalf("after it returns: %v, %v, %v", result, status, err)
		}
		if _, status, err := w.Poll(); status != Failure || !errors.Is(err, ErrNoWork) {
			t.Fatalf("a second time: %v, %v", status, err)
		}
	})
}

func TestWorkThatFails(t *testing.T) {
	cause := errors.New("no path")
	for want, work := range map[error]func(context.Context) (int, error){
		cause:         func(context.Context) (int, error) { return 0, cause },
		errWorkExited: func(context.Context) (int, error) { runtime.Goexit(); return 0, nil },
	} {
		synctest.Test(t, func(t *testing.T) {
			var w Work[int]
			defer state.EndWork(&w)
			w.Go(work, nil)
			synctest.Wait()
			if _, status, err := w.Poll(); status != Failure || !errors.Is(err, want) {
				t.Errorf("got %v, %v; want a failure with %v", status, err, want)
			}
		})
	}
}

func TestUnwantedResultsAreDiscardedAndReachNoLaterCall(t *testing.T) {
	for name, work := range map[string]func(context.Context) (int, error){
		"late":   untilCanceled,
		"unread": func(context.Context) (int, error) { return 7, nil },
	} {
		synctest.Test(t, func(t *testing.T) {
			var w Work[int]
			defer state.EndWork(&w)
			discarded := make(chan int, 2)
			w.Go(work, func(result int) { discarded <- result })
			synctest.Wait()
			w.Go(untilCanceled, nil)
			synctest.Wait()
			if _, status, _ := w.Poll(); status != Running {
				t.Errorf("%s: the second call is %v", name, status)
			}
			if len(discarded) != 1 || <-discarded != 7 {
				t.Errorf("%s: the result was not discarded exactly once", name)
			}
		})
	}
}

func TestPollPassesAPanicOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w Work[int]
		w.Go(func(context.Context) (int, error) { panic(context.DeadlineExceeded) }, nil)
		synctest.Wait()
		defer func() {
			p, _ := recover().(*WorkPanic)
			if p == nil || !errors.Is(p, context.DeadlineExceeded) || !strings.Contains(p.Error(), "work_test.go") {
				t.Errorf("Poll panicked with %v", p)
			}
		}()
		_, _, _ = w.Poll()
	})
}

func TestAPanicThatNobodyPollsIsLogged(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	synctest.Test(t, func(*testing.T) {
		var w Work[int]
		w.Go(func(ctx context.Context) (int, error) { <-ctx.Done(); panic("too late") }, nil)
		state.EndWork(&w)
	})
	if !strings.Contains(logged.String(), "too late") {
		t.Errorf("logged %q", logged.String())
	}
}

func TestForgottenWorkIsCanceled(t *testing.T) {
	discarded := make(chan int)
	new(Work[int]).Go(untilCanceled, func(result int) { discarded <- result })
	for range 1000 {
		runtime.GC()
		select {
		case <-discarded:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
	t.Fatal("the goroutine outlived its collected task")
}
