package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/btgen/btgen/internal/shape"
)

// Changes lists, a line each, how the target differs from the saved tree in ways that matter to a state.
func (m *Match) Changes() (lines []string) {
	saved, target := m.saved.Outline, m.target.Outline
	if saved[0].Has(Restarts) != target[0].Has(Restarts) {
		lines = append(lines, `it has gained or lost "restarts"`)
	}
	for id, to := range m.To {
		if to != None {
			lines = append(lines, m.changesOf(id)...)
		} else if m.To[saved[id].Parent] != None {
			lines = append(lines, saved.Where(id)+" is gone")
		}
	}
	for id := range target {
		if m.From[id] == None && m.From[target[id].Parent] != None {
			lines = append(lines, target.Where(id)+" is new")
		}
	}
	return lines
}

func (m *Match) changesOf(id int) (lines []string) {
	s, t := &m.saved.Outline[id], &m.target.Outline[m.To[id]]
	note := func(format string, args ...any) {
		lines = append(lines, m.target.Where(m.To[id])+" "+fmt.Sprintf(format, args...))
	}
	switch was, is := s.layoutOfStruct(), t.layoutOfStruct(); {
	case was != is:
		note("had the fields %.300q and has %.300q", was, is)
	case !slices.Equal(s.variables(), t.variables()):
		note("declares other variables than it did, or gives them other types")
	case !fits(s, t) && (s.Has(Rests) || len(s.Children) > 0):
		note("remembers other things than it did")
	}
	if id > 0 && !slices.Equal(s.outlasting(), t.outlasting()) {
		note("has gained, lost or changed its cooldown, or something else that outlasts a run")
	}
	last := None
	for _, child := range s.Children {
		if to := m.To[child]; to != None {
			if to < last {
				note("has its children in another order")
				break
			}
			last = to
		}
	}
	return lines
}

// Where names a node for a message. The names are quoted, since a snapshot may hold any bytes.
func (o Outline) Where(id int) string {
	return fmt.Sprintf("%.80q in %.80q", o[id].Label, o[o[id].Parent].Label)
}

func (n *Node) layoutOfStruct() string {
	if k := slices.IndexFunc(n.Pieces, func(p Piece) bool { return p.Type == shape.Struct }); k >= 0 {
		return n.Pieces[k].Layout
	}
	return ""
}

func (n *Node) variables() []Piece {
	return slices.DeleteFunc(slices.Clone(n.Pieces), func(p Piece) bool { return p.Type != shape.Variable })
}

// outlasting returns the pieces that outlast the node's run, but for its socket and its variable. It also leaves out
// the value that a branch is out for: whether a branch can fail depends on the forms of its leaves, which may change freely.
// And answers, which an edit simply forgets.
func (n *Node) outlasting() []Piece {
	pieces := slices.DeleteFunc(slices.Clone(n.Pieces), func(p Piece) bool {
		return p.Life == shape.ForRun || p.Type == shape.Socket || p.Type == shape.Variable || p.Name == shape.OutForPiece ||
			p.Type == shape.Answer || p.Name == shape.FoundPiece
	})
	slices.SortFunc(pieces, func(a, b Piece) int { return cmp.Compare(a.Name, b.Name) })
	return pieces
}
