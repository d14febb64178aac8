package bt

import (
	"slices"
	"time"
)

// A tree that plugs itself in is stopped at this depth. One that does so twice, a level
// each tick, would fill the memory long before, so the number of its copies has a limit too.
const maxSocketDepth, maxSocketTrees = 100, 10_000

// Plugs is what is plugged into one agent. It is for generated code.
type Plugs struct {
	plugs   []plug
	changes uint64
}

type plug struct {
	key      string
	behavior named // a Behavior of the agent's types
}

type named interface{ Name() string }

func (p *Plugs) get(key string) named {
	for _, plug := range p.plugs {
		if plug.key == key {
			return plug.behavior
		}
	}
	return nil
}

// setPlug plugs a behavior in, or unplugs with nil.
func setPlug(s slots, key string, behavior named) {
	k := s.shape().layout().plugs
	if k < 0 {
		panic("bt: Plug or Unplug of " + key + " on tree " + s.shape().Name + ", which has no Socket")
	}
	p := s.Slot(k).(*Plugs)
	p.changes++
	p.plugs = slices.DeleteFunc(p.plugs, func(old plug) bool { return old.key == key })
	if behavior != nil {
		p.plugs = append(p.plugs, plug{key, behavior})
	}
}

// Socket holds the tree that one node runs for one agent. It is for generated code.
type Socket[W, A any] struct {
	behavior Behavior[W, A]
	instance instance[W, A]
	shape    *Shape // the instance's
	matched  uint64 // one more than Plugs.changes when it last held what was plugged in
}

// filled is a Socket of any types.
type filled interface {
	content() slots
	preview(plugs *Plugs, key string) (fresh slots, swapped bool)
}

func (s *Socket[W, A]) content() slots { return s.instance }

// nesting follows a tick down through sockets.
type nesting struct {
	host    *Plugs // the agent's own, while a plugged tree runs
	depth   int
	running int  // how many trees inside the outermost socket have returned Running
	tooDeep bool // fails every socket until the tick is back at the top, however widely they branch
}

func (n *nesting) plugs(own *Plugs) *Plugs {
	if n.host != nil {
		return n.host
	}
	return own
}

// Plugged reports whether anything is plugged in under key. It is for generated code.
func Plugged(r *Run, own *Plugs, key string) bool { return r.plugs(own).get(key) != nil }

// PluggedInto returns what a socket, given for its types, should run, or nil. It is for generated code.
func PluggedInto[W, A any](r *Run, own *Plugs, _ *Socket[W, A], key string) Behavior[W, A] {
	behavior, _ := r.plugs(own).get(key).(Behavior[W, A])
	return behavior
}

// Swapped reports whether a socket holds something other than what is plugged in. It is for generated code.
func Swapped[W, A any](r *Run, own *Plugs, s *Socket[W, A], key string) bool {
	plugs := r.plugs(own)
	return s.matched != plugs.changes+1 && !s.match(plugs, key)
}

func (s *Socket[W, A]) match(plugs *Plugs, key string) bool {
	if any(plugs.get(key)) != any(s.behavior) {
		return false
	}
	s.matched = plugs.changes + 1
	return true
}

// Load puts a behavior into a socket that is not running. The same one again keeps
// its cooldowns. It is for generated code.
func Load[W, A any](s *Socket[W, A], behavior Behavior[W, A]) {
	if behavior == s.behavior {
		return
	}
	*s = Socket[W, A]{behavior: behavior}
	if behavior != nil {
		s.instance = behavior.instantiate()
		s.shape = s.instance.shape()
	}
}

// TickSocket ticks what a socket holds. An empty one fails. It is for generated code.
func TickSocket[W, A any](r *Run, node int, own *Plugs, s *Socket[W, A], w W, agent A, now time.Duration, asked bool) Status {
	if s.instance == nil {
		return Failure
	}
	if (r.depth == maxSocketDepth || r.running >= maxSocketTrees) && !r.tooDeep {
		r.tooDeep = record(r, node, agent, 0, ErrTooDeep)
	}
	if r.tooDeep {
		s.instance.cancel(r, w, agent, now)
		return Failure
	}
	shape, tally, host := r.shape, r.tally, r.host
	r.shape, r.host = s.shape, r.plugs(own)
	if tally != nil {
		r.tally = tally.inside(node, r.shape)
	}
	r.depth++
	status := s.instance.tick(r, w, agent, now, asked)
	r.depth--
	r.shape, r.tally, r.host = shape, tally, host
	if r.running += Bit(status == Running); r.depth == 0 {
		r.nesting = nesting{}
	}
	return status
}

// CancelSocket cancels what runs in a socket. It is for generated code.
func CancelSocket[W, A any](r *Run, s *Socket[W, A], w W, agent A, now time.Duration) {
	s.instance.cancel(r, w, agent, now)
}

// SocketHolds reports whether what runs in a socket holds. It is for generated code.
func SocketHolds[W, A any](s *Socket[W, A]) bool { return s.instance.holds() }
