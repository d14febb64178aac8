package bt

import (
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/internal/label"
)

// Outline is what one agent's tree is doing: a Line for each written node, parents first.
// The nodes of a plugged tree follow their socket, one level deeper.
type Outline []Line

// Line is one node of an [Outline].
type Line struct {
	ID      string // the same as that of the node's [Count]
	Name    string
	When    string
	Source  string // guard.bt:12
	Depth   int
	Plugged string // at the top of a plugged tree, that tree's name

	Running bool
	Holding bool          // it runs, and a parent that wants it stopped will wait for it
	Out     bool          // it failed, and its Select passes it over
	Cooling time.Duration // what was left of its cooldown at the last tick
}

// String returns a line of text for each node. Those that run begin with ">".
func (o Outline) String() string {
	var text strings.Builder
	for _, line := range o {
		text.WriteString([...]string{"  ", "> "}[Bit(line.Running)])
		text.WriteString(strings.Repeat("  ", max(line.Depth, 0)))
		text.WriteString(label.Node(line.Plugged, line.When, line.Name))
		if line.Holding {
			text.WriteString(" [holding]")
		}
		if line.Out {
			text.WriteString(" [out]")
		}
		if line.Cooling > 0 {
			text.WriteString(" [cooling " + line.Cooling.String() + "]")
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// Outline returns what the tree is doing, as of its last tick.
func (t *Tree[W, A, S, P]) Outline() Outline { return outline(&t.held) }

// String returns the tree's [Outline] as text.
func (t Tree[W, A, S, P]) String() string { return t.Outline().String() }

// Outline returns what the agent at position i is doing, as of its last tick.
func (b *Batch[W, A, S, P]) Outline(i int) Outline {
	return outline(&cursor[W, A, S, P]{b.program, &b.states[i]})
}

// Trace returns the [Outline] of the agent at position i as text.
func (b *Batch[W, A, S, P]) Trace(i int) string { return b.Outline(i).String() }

func (n *Node) written() bool { return n.Flags&(Gap|Implicit) == 0 }

// tracer reads one agent's state into an Outline.
type tracer struct {
	lines Outline
	nodes []*Node // of the lines
	plugs *Plugs
	now   time.Duration // the agent's own clock: that of a plugged tree stands still while it is not ticked
}

func outline(s slots) Outline { return trace(s).lines }

func trace(s slots) *tracer {
	t := &tracer{lines: make(Outline, 0, len(s.shape().Nodes)), now: lastTick(s)}
	if k := s.shape().layout().plugs; k >= 0 {
		t.plugs = s.Slot(k).(*Plugs)
	}
	t.children(s, site{}, 0, true)
	return t
}

// children adds the lines below a node, and reports whether any of them holds.
func (t *tracer) children(s slots, at site, parent int, running bool) (holding bool) {
	last := s.shape().layout().last
	for node := parent + 1; node <= last[parent]; node = last[node] + 1 {
		holding = t.node(s, at, node, running) || holding
	}
	return holding
}

func (t *tracer) node(s slots, at site, node int, parentRuns bool) (holding bool) {
	n, running := &s.shape().Nodes[node], parentRuns && restsWithin(s, node)
	if !n.written() {
		return t.children(s, at, node, running)
	}
	line, index := at.line(s.shape(), node), len(t.lines)
	t.lines, t.nodes = append(t.lines, Line{}), append(t.nodes, n)
	holding = n.Flags&Holding != 0
	for _, v := range n.Vars {
		switch v.Role {
		case OutVar:
			line.Out = parentRuns && slotNumber(s, v.Slot)&int(v.Mask) != 0
		case CooldownVar:
			line.Cooling = remaining(t.now, s.Slot(v.Slot).(*Time).Get())
		case ValueVar:
			holding = holding || running && customHolds(n, s.Slot(v.Slot))
		case SocketVar:
			holding = t.socket(s, at, node, v, running) || holding
		}
	}
	holding = t.children(s, at, node, running) || holding
	line.Running, line.Holding = running, running && holding
	t.lines[index] = line
	return line.Holding
}

// socket adds the lines of what runs in a socket or, if nothing does, of what would.
func (t *tracer) socket(s slots, at site, node int, v Var, running bool) (holding bool) {
	socket, plugs := s.Slot(v.Slot).(filled), t.plugs
	inner := socket.content()
	if !running && v.Key != "" {
		if fresh, swapped := socket.preview(plugs, v.Key); swapped {
			// A preview leaves its own sockets empty, since a tree may be plugged into itself.
			inner, t.plugs = fresh, new(Plugs)
			defer func() { t.plugs = plugs }()
		}
	}
	return inner != nil && t.children(inner, at.inside(s.shape(), node, inner.shape()), 0, running)
}

// preview returns a new state of what is plugged in under key, if the socket holds something else.
func (s *Socket[W, A]) preview(plugs *Plugs, key string) (fresh slots, swapped bool) {
	behavior, _ := plugs.get(key).(Behavior[W, A])
	if behavior == nil || behavior == s.behavior {
		return nil, behavior != s.behavior
	}
	return behavior.instantiate(), true
}

func customHolds(n *Node, value any) bool {
	holder, ok := value.(interface{ Holds() bool })
	return ok && n.Kind == "Custom" && holder.Holds()
}

// restsWithin reports whether a node runs, given that its parent does.
func restsWithin(s slots, node int) bool {
	place := slotNumber(s, s.shape().Nodes[node].At)
	return node <= place && place <= s.shape().layout().last[node]
}

// slotNumber reads a place or a set of flags.
func slotNumber(s slots, k int) int {
	switch number := s.Slot(k).(type) {
	case *uint8:
		return int(*number)
	case *uint16:
		return int(*number)
	case *uint32:
		return int(*number)
	default:
		return int(*number.(*int64))
	}
}

// remaining returns the time from now until a moment, or 0 once that has come. It saturates.
func remaining(now, moment time.Duration) time.Duration {
	if moment <= now {
		return 0
	}
	return time.Duration(Saturate(uint64(moment) - uint64(now)))
}
