package browsertest

import (
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/inspect"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// program is a game that ticks all the time and serves an inspector on loopback.
// Its clock moves only when a test moves it, so that what the page shows is exact.
type program struct {
	inspect.Inspector
	server *httptest.Server
	url    string
	stop   func()

	mu    sync.Mutex
	now   time.Duration
	ticks []func(now time.Duration)
}

func start(t *testing.T) *program { return startAt(t, "127.0.0.1:0") }

func startAt(t *testing.T, address string) *program {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	g, mux := new(program), http.NewServeMux()
	mux.Handle("/debug/trees", &g.Inspector)
	g.server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: mux}}
	g.server.Start()
	g.url = g.server.URL + "/debug/trees"

	stopped := make(chan struct{})
	go func() {
		for frames := time.Tick(20 * time.Millisecond); ; {
			select {
			case <-frames:
				g.change(func() {})
			case <-stopped:
				return
			}
		}
	}()
	g.stop = sync.OnceFunc(func() {
		stopped <- struct{}{}
		g.server.Close()
	})
	t.Cleanup(g.stop)
	return g
}

// change ticks once after each step.
func (g *program) change(steps ...func()) { g.pass(0, steps) }

// later is change, with a second on the game's clock before each step.
func (g *program) later(steps ...func()) { g.pass(time.Second, steps) }

func (g *program) pass(length time.Duration, steps []func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, step := range steps {
		g.now += length
		step()
		for _, tick := range g.ticks {
			tick(g.now)
		}
	}
}

type batch interface {
	inspect.Watchable
	Tick(w *castle.World, n int, now time.Duration) error
}

// add makes the program tick a batch under its inspector.
func (g *program) add(name string, b batch, world castle.World) {
	g.addTick(name, b, func(now time.Duration) error { return b.Tick(&world, len(world), now) })
}

func (g *program) addTick(name string, b inspect.Watchable, tick func(now time.Duration) error) {
	g.change(func() {
		g.Watch(name, b)
		g.ticks = append(g.ticks, func(now time.Duration) {
			_ = tick(now) // leaf errors are for the page to show
		})
	})
}

// crowd is guards who are born and die.
type crowd struct {
	castle.GuardBatch
	world castle.World
}

func (g *program) addCrowd(name string, size int) *crowd {
	c := &crowd{world: make(castle.World, size)}
	g.addTick(name, c, func(now time.Duration) error { return c.Tick(&c.world, len(c.world), now) })
	return c
}

func (c *crowd) remove(i int) {
	c.Remove(&c.world, i)
	last := len(c.world) - 1
	c.world[i] = c.world[last]
	c.world = c.world[:last]
}

// pause stops the ticks until the function that it returns is called.
func (g *program) pause() (resume func()) {
	var ticks []func(time.Duration)
	g.change(func() { ticks, g.ticks = g.ticks, nil })
	return func() { g.change(func() { g.ticks = ticks }) }
}
