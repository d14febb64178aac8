package inspect

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// tab stands in for the page in a browser. Package browsertest drives the real one.
type tab struct {
	*testing.T
	in *Inspector
	state
}

func open(t *testing.T, in *Inspector, tree string) *tab {
	t.Helper()
	p := &tab{T: t, in: in, state: state{Tree: tree}}
	return p.poll()
}

func request(in *Inspector, method, target string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	in.ServeHTTP(w, httptest.NewRequest(method, target, nil))
	return w
}

// poll asks for the state, with more names and values in the query.
func (p *tab) poll(more ...string) *tab {
	p.Helper()
	query := url.Values{"state": {""}, "tree": {p.Tree}, "viewer": {p.Viewer}}
	for pair := range slices.Chunk(more, 2) {
		query.Set(pair[0], pair[1])
	}
	w := request(p.in, http.MethodGet, "/?"+query.Encode())
	p.state = state{snapshot: new(snapshot)}
	if err := json.Unmarshal(w.Body.Bytes(), &p.state); err != nil {
		p.Fatalf("%v: %s", err, w.Body)
	}
	return p
}

// row returns the index of the first row with this name.
func (p *tab) row(name string) int {
	return slices.IndexFunc(p.Rows, func(r row) bool { return r.Name == name })
}

func (p *tab) find(name string) { p.poll("find", p.Rows[p.row(name)].ID) }

func (p *tab) found() (names []string) {
	for _, agent := range p.poll().Search.Agents {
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
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(row{}, mark{}, fault{})); diff != "" {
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
