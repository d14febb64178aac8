package inspect

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// tab stands in for the page in a browser. Package browsertest drives the real one.
type tab struct {
	*testing.T
	in    *Inspector
	query url.Values
	state
	sight
}

func open(t *testing.T, in *Inspector, tree string) *tab {
	t.Helper()
	p := &tab{T: t, in: in, query: url.Values{"state": {""}, "tree": {tree}, "page": {rand.Text()}}}
	return p.poll()
}

func request(in *Inspector, method, target string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	in.ServeHTTP(w, httptest.NewRequest(method, target, nil))
	return w
}

// poll asks for the state, with more names and values in this and later queries.
func (p *tab) poll(more ...string) *tab {
	p.Helper()
	for pair := range slices.Chunk(more, 2) {
		p.query.Set(pair[0], pair[1])
	}
	w := request(p.in, http.MethodGet, "/?"+p.query.Encode())
	p.sight = sight{}
	p.state = state{snapshot: new(snapshot), Sight: &p.sight}
	if err := json.Unmarshal(w.Body.Bytes(), &p.state); err != nil {
		p.Fatalf("%v: %s", err, w.Body)
	}
	return p
}

// choose asks for an agent.
func (p *tab) choose(text, pin string) *tab {
	p.Helper()
	return p.poll("agent", text, "pin", pin, "choice", strconv.Itoa(number(p.query, "choice")+1))
}

func (p *tab) follow(text string) *tab { return p.choose(text, "") }

func (p *tab) leave() { request(p.in, http.MethodGet, "/?leave&page="+p.query.Get("page")) }

// row returns the index of the first row with this name.
func (p *tab) row(name string) int {
	return slices.IndexFunc(p.Rows, func(r row) bool { return r.Name == name })
}

func (p *tab) find(name string) { p.poll("node", p.Rows[p.row(name)].ID) }

func (p *tab) found() (names []string) {
	for _, agent := range p.poll().Found.Agents {
		if agent.Gone {
			agent.Name += " is gone"
		}
		names = append(names, agent.Name)
	}
	return names
}

// doing returns the state of an agent and the last node that it runs.
func doing(m moment) string {
	node := ""
	for _, mark := range m.Marks {
		if mark.Running {
			node = mark.Name
		}
	}
	return strings.TrimSpace(m.State + " " + node)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(row{}, mark{}, moment{}, fault{})); diff != "" {
		t.Errorf("%s: -want +got:\n%s", what, diff)
	}
}

// garrison is a program with a batch of guards under an inspector.
type garrison struct {
	Inspector
	world  castle.World
	guards castle.GuardBatch
	now    time.Duration
}

func newGarrison(size int) *garrison {
	g := &garrison{world: make(castle.World, size)}
	g.guards.Spawn(size)
	g.Watch("guards", &g.guards)
	return g
}

func (g *garrison) open(t *testing.T) *tab { return open(t, &g.Inspector, "guards") }

func (g *garrison) tick() {
	g.now += time.Second
	_ = g.guards.Tick(&g.world, len(g.world), g.now) // leaf errors are for the inspector to show
}

func (g *garrison) remove(i int) {
	g.guards.Remove(&g.world, i)
	last := len(g.world) - 1
	g.world[i] = g.world[last]
	g.world = g.world[:last]
}
