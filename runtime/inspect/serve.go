package inspect

import (
	"cmp"
	"embed"
	"encoding/json"
	"hash/maphash"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/label"
)

//go:embed page
var page embed.FS

// files has the type of each file of the page, which must not depend on the system's tables.
var files = map[string]string{
	"index.html": "text/html", "style.css": "text/css", "icon.svg": "image/svg+xml",
	"dom.js": "text/javascript", "tree.js": "text/javascript", "agent.js": "text/javascript", "main.js": "text/javascript",
}

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// ServeHTTP serves the page and its data. It goes by the query alone, so it can be mounted at any path.
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	query := r.URL.Query()
	switch {
	case !in.answersTo(r):
		http.Error(w, "the inspector does not answer to this host name: use localhost, or add the name to Inspector.Hosts", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the inspector is read-only", http.StatusMethodNotAllowed)
	case query.Has("state"):
		in.serveState(w, query)
	default:
		serveFile(w, cmp.Or(query.Get("file"), "index.html"))
	}
}

func serveFile(w http.ResponseWriter, name string) {
	content, err := page.ReadFile("page/" + name)
	if err != nil {
		http.Error(w, "the inspector has no such file", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", files[name]+"; charset=utf-8")
	_, _ = w.Write(content) // it fails only if the page has gone
}

// state is the answer to a page, which asks several times a second.
type state struct {
	Trees  []string `json:"trees,omitempty"`
	Tree   string   `json:"tree"`
	Single bool     `json:"single"`
	Viewer string   `json:"viewer"`
	*snapshot
	Layout   string    `json:"layout"`         // a hash of Rows
	Rows     []row     `json:"rows,omitempty"` // unless the page has them
	Counts   [][3]int  `json:"counts,omitempty"`
	Waiting  bool      `json:"waiting"` // for a tick to serve the page's last wish
	Search   *search   `json:"search,omitempty"`
	Timeline *timeline `json:"timeline,omitempty"`
}

type node struct {
	ID      string `json:"id"`
	Plugged string `json:"plugged,omitempty"`
	When    string `json:"when,omitempty"`
	Name    string `json:"name"`
	Depth   int    `json:"depth"`
}

func newNode(id, plugged, when, name string, depth int) node {
	return node{id, label.Plain(plugged), label.Plain(when), label.Plain(name), depth}
}

type row struct {
	node
	Source string `json:"source"`
	Text   string `json:"text"`
}

func (in *Inspector) serveState(w http.ResponseWriter, query url.Values) {
	var s state
	var f *feed
	if s.Trees, f = in.lookUp(query.Get("tree")); f != nil {
		v := f.viewerFor(query.Get("viewer"))
		if v == nil {
			http.Error(w, "Too many pages have this tree open.", http.StatusTooManyRequests)
			return
		}
		// A page that has lost its viewer means pins and changes that this one never knew.
		if v.id != query.Get("viewer") {
			query.Del("pin")
			query.Del("timeline")
		}
		noteWishes(v, query)
		s.Tree, s.Single, s.Viewer, s.snapshot = f.name, f.single, v.id, f.latest.Load()
		s.Waiting = v.wantedAgent.Load() != nil || v.wantedNode.Load() != nil
		s.Search, s.Timeline = v.search.Load(), v.timeline.Load().since(number(query, "timeline"), number(query, "since"))
		s.addCounts(s.counts, query.Get("layout"))
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s) // it fails only if the page has gone
}

func noteWishes(v *viewer, query url.Values) {
	if query.Has("find") {
		v.wantedNode.Store(new(query.Get("find")))
	}
	if query.Has("pin") || query.Has("position") {
		v.wantedAgent.Store(&choice{max(number(query, "pin"), 0), number(query, "position")})
	}
}

// number returns a number from a query, or -1, which is no position, pin or change.
func number(query url.Values, name string) int {
	n, err := strconv.Atoi(query.Get(name))
	if err != nil {
		return -1
	}
	return n
}

var layoutSeed = maphash.MakeSeed()

func (s *state) addCounts(counts []bt.Count, knownLayout string) {
	var layout maphash.Hash
	layout.SetSeed(layoutSeed)
	for _, c := range counts {
		text := strings.ReplaceAll(strings.TrimSpace(c.Text), "\t", " ")
		r := row{newNode(c.ID, c.Plugged, c.When, c.Name, c.Depth), label.Plain(c.Source), label.Plain(text)}
		maphash.WriteComparable(&layout, r)
		s.Rows, s.Counts = append(s.Rows, r), append(s.Counts, [3]int{c.Success, c.Running, c.Failure})
	}
	if s.Layout = strconv.FormatUint(layout.Sum64(), 36); s.Layout == knownLayout {
		s.Rows = nil
	}
}
