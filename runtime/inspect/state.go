package inspect

import (
	"encoding/json"
	"hash/maphash"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/label"
)

// state is the answer to a page, which asks several times a second.
type state struct {
	Trees  []string `json:"trees,omitempty"`
	Single bool     `json:"single"`
	// The rest is left out unless the program has the tree that was asked for.
	*snapshot
	Layout string   `json:"layout,omitempty"` // a hash of Rows
	Rows   []row    `json:"rows,omitempty"`   // unless the page has them
	Counts [][3]int `json:"counts,omitempty"`
	Sight  *sight   `json:"sight,omitempty"` // once a tick has served this page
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
	for _, f := range in.all() {
		if s.Trees = append(s.Trees, f.name); !query.Has("tree") || f.name != query.Get("tree") {
			f.renew(query.Get("page"))
			continue
		}
		v := f.attend(query.Get("page"), wish{
			choice{query.Get("pin"), query.Get("agent"), number(query, "choice")},
			nodeChoice{query.Get("node"), number(query, "round")},
		})
		if v == nil {
			http.Error(w, "Too many pages have this tree open. Close one, and this one will go on.", http.StatusTooManyRequests)
			return
		}
		s.Single, s.snapshot = f.single, f.latest.Load()
		s.addCounts(s.counts, query.Get("layout"))
		if seen := v.sight.Load(); seen != nil {
			s.Sight = new(*seen)
			s.Sight.Timeline = seen.Timeline.since(query.Get("timeline"), number(query, "since"))
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s) // it fails only if the page has gone
}

// number returns a number from a query, or 0.
func number(query url.Values, name string) int {
	n, _ := strconv.Atoi(query.Get(name))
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
