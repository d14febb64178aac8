package state

import (
	"slices"

	"github.com/btgen/btgen/internal/shape"
)

// Early is the signals that wait in a socket for a tree that has yet to be put there. A list never changes, so copies may share it.
type Early struct {
	Signal string
	// Lasting marks those of a Custom, which may change to any tree at any time. They wait until a tree in it has taken them.
	Lasting bool
	Next    *Early
}

// IsCustom reports whether a Socket piece is that of a Custom.
func (p *Piece) IsCustom() bool { return p.Key == "" }

// With returns the list with a signal in it.
func (e *Early) With(signal string, lasting bool) *Early {
	for at := e; at != nil; at = at.Next {
		if at.Signal == signal {
			return e
		}
	}
	return &Early{signal, lasting, e}
}

// IsVacant reports whether a socket has neither a tree nor signals for one.
func (s *Socket) IsVacant() bool { return s.State == nil && s.Early == nil }

// eachSignal visits the signals that the nodes of a socket's tree can take, and those of the trees inside it.
func (s *Socket) eachSignal(visit func(signal string, pending bool)) {
	if s.State == nil {
		return
	}
	l := s.Behavior.Layout()
	l.eachOwnSignal(s.State, visit)
	for _, p := range l.Sockets {
		inner := Field[Socket](p, 0, s.State)
		inner.eachSignal(visit)
		for e := inner.Early; e != nil && !e.Lasting; e = e.Next {
			visit(e.Signal, true)
		}
	}
}

// untaken returns the signals that the socket's next tree gets.
func (s *Socket) untaken() *Early {
	if s.Early == nil || !s.Early.Lasting {
		return s.Early
	}
	var rest *Early
	for e := s.Early; e != nil; e = e.Next {
		var named, pending bool
		s.eachSignal(func(signal string, due bool) {
			named, pending = named || signal == e.Signal, pending || signal == e.Signal && due
		})
		if pending || !named {
			rest = rest.With(e.Signal, true)
		}
	}
	return rest
}

// Start is Load in a tick, which gives a new tree the signals that have waited for it.
func (s *Socket) Start(b Behavior, plugs Plugs) {
	if b == s.Behavior {
		return
	}
	early := s.untaken()
	s.Load(b)
	for e := early; e != nil && b != nil; e = e.Next {
		b.Layout().send(s.State, e.Signal, plugs)
	}
	if early != nil && early.Lasting {
		s.Early = early
	}
}

// KeepPending makes the signals that are pending in state src of another tree pending in s, which has the same plugs.
// Those of a socket go to the one with its key, unless that has been filled. Several with one key are paired in order.
func (l *Layout) KeepPending(s Pointer, from *Layout, src Pointer) {
	from.eachOwnSignal(src, func(signal string, pending bool) {
		if pending {
			l.sendOwn(s, signal)
		}
	})
	old := slices.Clone(from.Sockets)
	for _, p := range l.Sockets {
		k := slices.IndexFunc(old, func(other *Piece) bool { return other.Key == p.Key })
		if k < 0 {
			continue
		}
		socket, was := Field[Socket](p, 0, s), Field[Socket](old[k], 0, src)
		if old = slices.Delete(old, k, k+1); !socket.IsVacant() {
			continue
		}
		if socket.Early = was.untaken(); !p.IsCustom() && was.Behavior == l.PlugsOf(s).Get(p.Key) {
			was.eachSignal(func(signal string, pending bool) {
				if pending {
					socket.Early = socket.Early.With(signal, false)
				}
			})
		}
	}
}

func (l *Layout) eachOwnSignal(s Pointer, visit func(signal string, pending bool)) {
	for k := range l.Nodes[0].Pieces {
		if p := &l.Nodes[0].Pieces[k]; p.Type == shape.Signal {
			visit(p.Key, p.Due(s))
		}
	}
}
