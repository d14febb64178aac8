package schema

import "fmt"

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
	switch {
	case s.Type != t.Type:
		note("had the fields %.300q and has %.300q", s.Type, t.Type)
	case !fits(s, t) && (s.Has(Rests) || len(s.Children) > 0):
		note("remembers other things than it did")
	}
	if s.Has(Cooldown) != t.Has(Cooldown) || s.Shared != t.Shared {
		note("has gained, lost or changed its cooldown")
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
