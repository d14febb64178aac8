package state

// A tree that plugs itself in is stopped at this depth. One that does so twice, a level
// each tick, would fill the memory long before, so the number of its copies has a limit too.
const (
	MaxSocketDepth = 100
	MaxSocketTrees = 10_000
)

// Behavior is a tree that can be plugged in. Each tree has one, so two are the same tree if they are equal.
type Behavior interface {
	Name() string
	Layout() *Layout
}

// Typed is a Behavior of a tree with this world and agent. Its method keeps other types from being one.
type Typed[W, A any] interface{ behaviorOf(W, A) }

// Types makes the struct that embeds it Typed.
type Types[W, A any] struct{}

func (Types[W, A]) behaviorOf(W, A) {}

// Plugs is what is plugged into one agent, last first. A list never changes,
// so copies of a state may share it, and comparing two takes no time.
type Plugs = *Plug

// Plug is one item of Plugs.
type Plug struct {
	Key      string
	Behavior Behavior
	Next     Plugs
}

// Get returns what is plugged in under key, or nil.
func (p *Plug) Get(key string) Behavior {
	for ; p != nil; p = p.Next {
		if p.Key == key {
			return p.Behavior
		}
	}
	return nil
}

// With returns the list with b plugged in under key, or with nothing there if b is nil.
func (p *Plug) With(key string, b Behavior) Plugs {
	if p.Get(key) == b {
		return p
	}
	if p = p.without(key); b == nil {
		return p
	}
	return &Plug{key, b, p}
}

func (p *Plug) without(key string) Plugs {
	switch {
	case p.Get(key) == nil:
		return p
	case p.Key == key:
		return p.Next
	}
	return &Plug{p.Key, p.Behavior, p.Next.without(key)}
}

// Plug plugs a behavior into state s, or unplugs with nil.
func (l *Layout) Plug(s Pointer, key string, b Behavior) {
	if l.Plugs == nil {
		panic("bt: Plug or Unplug of " + key + " on tree " + l.Shape.Name + ", which has no Socket")
	}
	if plugs := Field[Plugs](l.Plugs, 0, s); (*plugs).Get(key) != b {
		*plugs = (*plugs).With(key, b)
		l.dropEarly(s, key)
	}
}

// dropEarly drops the signals that wait for a tree which is no longer plugged in.
func (l *Layout) dropEarly(s Pointer, key string) {
	for _, p := range l.Sockets {
		socket := Field[Socket](p, 0, s)
		if p.Key == key {
			socket.Early = nil
		}
		if socket.State != nil {
			socket.Behavior.Layout().dropEarly(socket.State, key)
		}
	}
}

// PlugsOf returns what is plugged into the agent whose own state is s.
func (l *Layout) PlugsOf(s Pointer) Plugs {
	if l.Plugs == nil {
		return nil
	}
	return *Field[Plugs](l.Plugs, 0, s)
}

// Socket holds the tree that one node runs for one agent.
type Socket struct {
	Behavior Behavior
	State    Pointer
	Early    *Early
	matched  Plugs // the agent's, when it last held what they have under its key
}

// unmatched is no agent's plugs.
var unmatched = new(Plug)

// Swapped reports whether the socket holds something other than what is plugged in.
func (s *Socket) Swapped(plugs Plugs, key string) bool {
	return s.matched != plugs && !s.match(plugs, key)
}

func (s *Socket) match(plugs Plugs, key string) bool {
	if plugs.Get(key) != s.Behavior {
		return false
	}
	s.matched = plugs
	return true
}

// Load puts a behavior into a socket that is not running. The same one again keeps its cooldowns.
func (s *Socket) Load(b Behavior) {
	if b == s.Behavior {
		return
	}
	if *s = (Socket{Behavior: b}); b != nil {
		s.State, s.matched = b.Layout().New(), unmatched
	}
}
