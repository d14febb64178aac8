package snapshot

import (
	"fmt"
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/wire"
)

const (
	// maxChanges is how many differences an error lists.
	maxChanges = 10
	// maxVersions is how many trees of one name a snapshot may have in use. It bounds the memory that matching them takes.
	maxVersions = 256
)

// Options say how a snapshot is read.
type Options struct {
	Shift     time.Duration
	Migrate   bool
	Behaviors []Behavior
}

// pluggedTree is a saved tree that agents have in their sockets. Without a behavior it is left out.
type pluggedTree struct {
	*link
	behavior Behavior
}

// Open checks a snapshot, and matches its trees with root and with the behaviors that it can find.
func Open(data []byte, root Behavior, options Options) (*Reader, error) {
	in, err := wire.Open(data)
	if err != nil {
		return nil, err
	}
	in.Shift = options.Shift
	r := &Reader{Reader: in, migrate: options.Migrate}
	if r.Version == 1 {
		r.Tuple(bodyItems1)
	} else {
		r.Tuple(bodyItems)
	}
	trees := r.Array(1)
	if trees == 0 {
		r.Damaged("it describes no tree")
	}
	if r.root = root.Described().itself(); r.Version == 1 || !r.Skip(root.Described().encoded) {
		saved := schema.Read(&r.Reader)
		if err := r.Err(); err != nil {
			return nil, err
		}
		r.root = newLink(saved, root.Described())
		r.noteChanges(r.root, r.root.Changes())
	}
	if trees > 1 {
		f := &finder{parameters: root.Parameters(), given: options.Behaviors, bare: r.Version == 1}
		f.learn(root)
		if err := r.readPlugged(trees-1, f); err != nil {
			return nil, err
		}
	}
	if len(r.Changes) > 0 && !options.Migrate {
		return nil, refuse(r.Changes...)
	}
	return r, nil
}

func (r *Reader) readPlugged(count int, f *finder) error {
	var all []schema.Outline
	inUse, matched := map[[2]string]int{}, map[[2]string]int{}
	nameOf := func(saved schema.Outline) [2]string { return [2]string{saved[0].Leaf, saved[0].Label} }
	for range count {
		saved := schema.Read(&r.Reader)
		if r.Err() == nil && !saved[0].Has(schema.Unused) {
			if inUse[nameOf(saved)]++; inUse[nameOf(saved)] > maxVersions {
				r.Damaged("it has too many trees of one name")
			}
		}
		if err := r.Err(); err != nil {
			return err
		}
		all = append(all, saved)
	}
	for _, saved := range all {
		unused := saved[0].Has(schema.Unused)
		b, exact, err := f.find(saved)
		if err != nil {
			return err
		}
		if matched[nameOf(saved)]++; unused && matched[nameOf(saved)] > maxVersions {
			r.plugged = append(r.plugged, pluggedTree{link: newLink(saved, nil)})
			continue
		}
		tree := pluggedTree{newLink(saved, b.Described()), b}
		changes := tree.Changes()
		if was, is := saved[0].Leaf, packageOf(b); was != is && was != "" && is != "" {
			changes = append(changes, fmt.Sprintf("it was in package %.200q, and is in %q", was, is))
		}
		switch {
		case unused && len(changes) > 0 && !r.migrate: // plugging in b will be a swap, which forgets it anyway
			tree = pluggedTree{link: newLink(saved, nil)}
		case len(changes) == 0 && !unused && !exact && inUse[nameOf(saved)] > 1:
			r.noteChanges(tree.link, []string{"several versions of it were in use, and one of them was not given"})
		case !unused:
			r.noteChanges(tree.link, changes)
		}
		r.plugged = append(r.plugged, tree)
	}
	return nil
}

func (r *Reader) noteChanges(k *link, changes []string) {
	for _, change := range changes {
		r.Changes = append(r.Changes, k.target.Shape.Name+": "+change)
	}
}

// refuse returns an ErrChanged that lists what differs.
func refuse(changes ...string) error {
	text := strings.Join(changes[:min(len(changes), maxChanges)], "\n\t")
	if len(changes) > maxChanges {
		text += fmt.Sprintf("\n\tand %d more", len(changes)-maxChanges)
	}
	return fmt.Errorf("%w (set RestoreOptions.Migrate to keep what still fits):\n\t%s", ErrChanged, text)
}
