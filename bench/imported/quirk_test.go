package imported

import (
	b3 "github.com/magicsea/behavior3go"
	"github.com/magicsea/behavior3go/core"
)

// quirk is something that behavior3go does and an imported tree does not. Its value is a phrase of the note that must announce it.
type quirk string

const (
	lateChild   quirk = "when time runs out"
	sharedState quirk = "shares the state"
	comesBack   quirk = "comes back, within one tick"
)

// watcher finds the first tick of a game on which behavior3go shows a quirk. It changes nothing.
type watcher struct {
	quirk quirk
	at    int
	// callsHold says that the quirk has had no effect yet on that tick's calls and result.
	callsHold bool

	runs map[*spy]*run // the latest of each node
	path []*run
}

// run lasts from a node's OnOpen to its OnClose.
type run struct {
	node   *spy
	parent *run
	tick   int // the last
	status b3.Status
}

func (g *game) saw(q quirk, callsHold bool) {
	if g.quirk == "" {
		g.quirk, g.at, g.callsHold = q, len(g.Ticks), callsHold
	} else if g.at == len(g.Ticks) {
		g.callsHold = g.callsHold && callsHold
	}
}

// spy stands between a node and its hooks.
type spy struct {
	core.IBaseWorker
	name  string
	child *spy // of a decorator
}

func watch(node core.IBaseNode) *spy {
	s := &spy{IBaseWorker: node.GetBaseNodeWorker(), name: node.GetName()}
	node.SetBaseNodeWorker(s)
	switch node := node.(type) {
	case core.IComposite:
		for k := range node.GetChildCount() {
			watch(node.GetChild(k))
		}
	case core.IDecorator:
		if node.GetChild() != nil {
			s.child = watch(node.GetChild())
		}
	}
	return s
}

func (w *watcher) innermost() *run {
	if len(w.path) == 0 {
		return nil
	}
	return w.path[len(w.path)-1]
}

// samePlace reports whether two runs were reached through the same nodes.
func samePlace(a, b *run) bool {
	return a == b || a != nil && b != nil && a.node == b.node && samePlace(a.parent, b.parent)
}

func (s *spy) OnOpen(tick *core.Tick) {
	g := gameOf(tick)
	if last := g.runs[s]; s.name == "Limiter" && last != nil && !samePlace(last.parent, g.innermost()) {
		g.saw(sharedState, false)
	}
	g.runs[s] = &run{node: s, parent: g.innermost()}
	s.IBaseWorker.OnOpen(tick)
}

func (s *spy) OnTick(tick *core.Tick) b3.Status {
	g := gameOf(tick)
	r := g.runs[s]
	if parent := g.innermost(); r.parent != parent { // it goes on, though the run that started it is over
		if samePlace(r.parent, parent) {
			g.saw(comesBack, false)
		} else {
			g.saw(sharedState, false)
		}
	}
	g.path = append(g.path, r)
	r.tick, r.status = len(g.Ticks), s.IBaseWorker.OnTick(tick)
	g.path = g.path[:len(g.path)-1]
	if s.name == "MaxTime" && r.status == b3.FAILURE {
		if child := g.runs[s.child].status; child == b3.RUNNING || child == b3.ERROR {
			g.saw(lateChild, child == b3.RUNNING)
		}
	}
	return r.status
}

func (s *spy) OnClose(tick *core.Tick) {
	g := gameOf(tick)
	if r := g.runs[s]; r.status == b3.RUNNING && r.tick == len(g.Ticks) { // closed for its other use
		g.saw(sharedState, true)
	}
	s.IBaseWorker.OnClose(tick)
}
