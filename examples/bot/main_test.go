package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// direct serves requests without a network, so that a fake clock can run while they wait.
type direct struct {
	http.Handler
	mu    sync.Mutex
	times map[string][]time.Time // of the requests, by path
}

func (d *direct) RoundTrip(r *http.Request) (*http.Response, error) {
	d.mu.Lock()
	d.times[r.URL.Path] = append(d.times[r.URL.Path], time.Now())
	d.mu.Unlock()
	response := httptest.NewRecorder()
	d.ServeHTTP(response, r)
	return response.Result(), nil
}

func (d *direct) courier(log io.Writer) *courier {
	return &courier{client: &http.Client{Transport: d}, warehouse: "http://warehouse.test", log: log}
}

func TestAnIdleDayCostsNoTicks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, orders, start := &direct{Handler: warehouse(), times: map[string][]time.Time{}}, make(chan string), time.Now()
		go func() {
			defer close(orders)
			time.Sleep(24 * time.Hour)
			orders <- "books"
			time.Sleep(24 * time.Hour)
		}()
		// The ticks are for the start, the order, its answer, the next round of the loop at most, and the close.
		if ticks, err := serve(server.courier(io.Discard), orders); err != nil || ticks > 5 {
			t.Errorf("the error is %v, after %d ticks", err, ticks)
		}
		if asked := server.times["/books"]; len(asked) != 1 || asked[0].Sub(start) != 24*time.Hour {
			t.Errorf("the warehouse was asked at %v, want once, as the order came in", asked)
		}
	})
}

func TestRetriesPausesAndTimeouts(t *testing.T) {
	const want = `books: delivered three paperbacks
tea: attempt 1: 503 Service Unavailable
tea: attempt 2: 503 Service Unavailable
tea: delivered a tin of oolong
anvil: attempt 1: no answer in time
anvil: delivered one anvil
unicorn: attempt 1: 404 Not Found
unicorn: attempt 2: 404 Not Found
unicorn: attempt 3: 404 Not Found
unicorn: gave up
`
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		server := &direct{Handler: warehouse(), times: map[string][]time.Time{}}
		if _, err := serve(server.courier(&out), todaysOrders()); err != nil || out.String() != want {
			t.Fatalf("the error is %v, and the log:\n%s", err, &out)
		}
		for path, pauses := range map[string][]time.Duration{
			"/tea":   {50 * time.Millisecond, 100 * time.Millisecond},
			"/anvil": {patience + 50*time.Millisecond},
		} {
			for k, pause := range pauses {
				// An answer takes up to one poll to be seen.
				if gap := server.times[path][k+1].Sub(server.times[path][k]); gap < pause || gap > pause+poll {
					t.Errorf("%s: attempt %d came %v after the one before, want %v", path, k+2, gap, pause)
				}
			}
		}
	})
}

// On a busy machine any real request may time out, so this checks only what holds even then.
func TestOverLoopbackEveryOrderIsClosed(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil {
		t.Fatal(err)
	}
	var closed []string
	for _, match := range regexp.MustCompile(`(?m)^(\w+): (delivered|gave up)`).FindAllStringSubmatch(out.String(), -1) {
		closed = append(closed, match[1])
	}
	if !slices.Equal(closed, []string{"books", "tea", "anvil", "unicorn"}) ||
		!strings.Contains(out.String(), "anvil: attempt 1: no answer in time") ||
		!strings.Contains(out.String(), "delivered") {
		t.Errorf("the log is:\n%s", &out)
	}
}
