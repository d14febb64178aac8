package snapshot

import (
	"fmt"
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// maxChanges is how many differences an error lists.
const maxChanges = 10

// Options say how a snapshot is read.
type Options struct {
	Host    Host
	Shift   time.Duration
	Migrate bool
	// Find returns the behavior with a name, or nil.
	Find func(name string) Behavior
	// MaxNesting is how many trees deep sockets can be filled.
	MaxNesting int
}

// link ties the outline of a saved tree to the layout that it is restored into.
type link struct {
	*schema.Match
	saved   schema.Outline
	layout  *Layout
	last    []int // by saved node
	lasting []int
	// cooldowns has, for each of lasting, the slot that its cooldown goes to, or None.
	cooldowns []int
}

func newLink(saved schema.Outline, layout *Layout) *link {
	k := &link{Match: schema.New(saved, layout.Outline), saved: saved, layout: layout, lasting: lasting(saved)}
	for id := range saved {
		k.last = append(k.last, saved.Last(id))
	}
	shared := map[string]int{}
	for id, n := range layout.Outline {
		if n.Shared != "" {
			shared[n.Shared] = layout.Nodes[id].Cooldown
		}
	}
	for _, id := range k.lasting {
		slot, ok := shared[saved[id].Shared]
		if !ok {
			slot = schema.None
			if to := k.To[id]; to != schema.None && layout.Outline[to].Has(schema.Cooldown) && layout.Outline[to].Shared == "" {
				slot = layout.Nodes[to].Cooldown
			}
		}
		k.cooldowns = append(k.cooldowns, slot)
	}
	return k
}

// pluggedTree is a saved tree that agents have plugged in.
type pluggedTree struct {
	*link
	behavior Behavior
}

// Open checks a snapshot, and matches its trees with root and with the behaviors that options find.
func Open(data []byte, root *Layout, options Options) (*Reader, error) {
	in, err := wire.Open(data)
	if err != nil {
		return nil, err
	}
	in.Shift = options.Shift
	r := &Reader{Reader: in, options: options}
	r.Tuple(bodyItems)
	trees := r.Array(1)
	if trees == 0 {
		r.Damaged("it describes no tree")
	}
	if r.root = root.itself; !r.Skip(root.encoded) {
		saved := schema.Read(&r.Reader)
		if err := r.Err(); err != nil {
			return nil, err
		}
		r.root = r.match(saved, root)
	}
	names := map[string]bool{}
	for range trees - 1 {
		saved := schema.Read(&r.Reader)
		if err := r.Err(); err != nil {
			return nil, err
		}
		name := saved[0].Label
		b := options.Find(name)
		switch {
		case names[name]:
			return nil, fmt.Errorf("%w: it describes the behavior %.80q twice", wire.ErrDamaged, name)
		case b == nil:
			return nil, fmt.Errorf("%w: pass %.80q to bt.Register, or in RestoreOptions.Behaviors", ErrNoBehavior, name)
		}
		names[name] = true
		r.plugged = append(r.plugged, pluggedTree{r.match(saved, options.Host.Blank(b).Layout()), b})
	}
	if len(r.Changes) > 0 && !options.Migrate {
		return nil, refuse(r.Changes...)
	}
	return r, nil
}

func (r *Reader) match(saved schema.Outline, layout *Layout) *link {
	k := newLink(saved, layout)
	for _, change := range k.Changes() {
		r.Changes = append(r.Changes, layout.Outline[0].Label+": "+change)
	}
	return k
}

// refuse returns an ErrChanged that lists what differs.
func refuse(changes ...string) error {
	text := strings.Join(changes[:min(len(changes), maxChanges)], "\n\t")
	if len(changes) > maxChanges {
		text += fmt.Sprintf("\n\tand %d more", len(changes)-maxChanges)
	}
	return fmt.Errorf("%w (set RestoreOptions.Migrate to keep what still fits):\n\t%s", ErrChanged, text)
}
