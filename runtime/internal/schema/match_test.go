package schema

import (
	"slices"
	"strings"
	"testing"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// under returns a tree of one node with children, each written as kind[/leaf][:name].
func under(parent Traits, children string) (o Outline) {
	o.Add(Node{Label: "T"})
	o.Add(Node{Identity: Identity{Kind: "parent"}, Label: "parent", Traits: parent})
	for child := range strings.FieldsSeq(children) {
		text, name, named := strings.Cut(child, ":")
		kind, leaf, _ := strings.Cut(text, "/")
		n := Node{Identity: Identity{Kind: kind, Leaf: leaf}, Label: kind, Traits: Rests, Parent: 1}
		if named {
			n.Label, n.Traits = name, n.Traits|Named
		}
		o.Add(n)
	}
	return o
}

const firstChild = 2

func TestNamesDecide(t *testing.T) {
	for name, c := range map[string]struct {
		saved, target string
		to            []int // by child
		free          bool
	}{
		"shifted":           {"Wait:sleep act/x:wake Wait:wash act/x:eat", "Wait:yawn act/x:doze Wait:sleep act/x:wake", []int{2, 3, None, None}, false},
		"shifted by one":    {"Wait:a Wait:b Wait:c", "Wait:b Wait:c Wait:d", []int{None, 0, 1}, false},
		"swapped":           {"Wait:a Wait:b", "Wait:b Wait:a", []int{1, 0}, false},
		"moved to unnamed":  {"Wait:a Wait", "Wait Wait:a", []int{1, 0}, false},
		"to another kind":   {"Wait:a act/x:b", "Wait:c act/x:a", []int{None, None}, false},
		"shifted and twice": {"Wait:a Wait:b Wait:c", "Wait:d Wait:a Wait:a", []int{1, 2, None}, false},
		"renamed":           {"Wait:a Wait:b", "Wait:c Wait:b", []int{0, 1}, true},
		"all renamed":       {"Wait:a Wait:b", "Wait:c Wait:d", []int{0, 1}, true},
		"named and unnamed": {"Wait:a Wait", "Wait Wait:b", []int{0, 1}, true},
		"one of two alike":  {"Wait:a Wait:a", "Wait:b Wait:a", []int{0, 1}, true},
		"like its sibling":  {"Wait:a Wait:b", "Wait:b Wait:b", []int{0, 1}, true},
		"beside a new node": {"Wait:a Wait:b", "act/x Wait:a Wait:c", []int{1, 2}, false},
	} {
		m := New(under(0, c.saved), under(0, c.target))
		var to []int
		for _, id := range m.To[firstChild:] {
			to = append(to, max(id-firstChild, None))
		}
		if !slices.Equal(to, c.to) || (len(m.Changes()) == 0) != c.free {
			t.Errorf("%s: children go to %v with the changes %q, want %v", name, to, m.Changes(), c.to)
		}
	}
}

func TestANameThatMovesToACousinIsFollowed(t *testing.T) {
	tree := func(names ...string) Outline {
		o := under(0, "")
		for _, name := range names {
			parent := o.Add(Node{Identity: Identity{Kind: "Sequence"}, Parent: 1})
			o.Add(Node{Identity: Identity{Kind: "Wait"}, Label: name, Traits: Rests | Named, Parent: parent})
		}
		return o
	}
	target := tree("yawn", "sleep")
	m := New(tree("sleep", "wash"), target)
	if to := m.To[firstChild+1]; to == None || target[to].Label != "sleep" || len(m.Changes()) == 0 {
		t.Errorf("sleep goes to node %d, with the changes %q", to, m.Changes())
	}
}

// inVersion1 writes an outline whose nodes have no pieces.
func inVersion1(o Outline) []byte {
	b := wire.AppendArray(nil, len(o))
	for _, n := range o {
		b = wire.AppendUint(wire.AppendUint(wire.AppendArray(b, 9), uint64(n.Parent)), uint64(n.Traits))
		for _, text := range []string{n.Kind, n.Leaf, "", "", "", n.Label, n.When} {
			b = wire.AppendText(b, text)
		}
	}
	return b
}

func TestLeavesAreKnownByTheirPackagesAfterVersion1(t *testing.T) {
	for _, c := range []struct {
		version       int
		saved, target string
		same          bool
	}{
		{2, "a/lib.Chase", "a/lib.Chase", true},
		{2, "a/lib.Chase", "b/lib.Chase", false},
		{2, "Chase", "a/lib.Chase", false},
		{1, "Chase", "a/lib.Chase", true},       // as generated code wrote it
		{1, "alias.Chase", "a/lib.Chase", true}, // as a loaded tree did
		{1, "Flee", "a/lib.Chase", false},
	} {
		saved := under(0, "task/"+c.saved)
		r := wire.NewReader(map[int][]byte{1: inVersion1(saved), 2: saved.Append(nil)}[c.version])
		r.Version = c.version
		changes := New(Read(&r), under(0, "task/"+c.target)).Changes()
		if r.Close() != nil || (len(changes) == 0) != c.same {
			t.Errorf("%+v: got the changes %q, and %v", c, changes, r.Err())
		}
	}
}

func TestANewChildThatRunsSideBySideRestartsNobody(t *testing.T) {
	const saved, target = "task/a task/b", "task/c task/a task/b task/d"
	m := New(under(SideBySide, saved), under(SideBySide, target))
	if got := m.NewChildren(1); slices.Contains(m.Resumes, false) || !slices.Equal(got, []int{firstChild, firstChild + 3}) {
		t.Errorf("nodes resume as %v, and the new children are %v", m.Resumes, got)
	}
	custom := func(children string) Outline {
		o := under(SideBySide, children)
		o[1].Keep(Piece{Name: "struct", Type: shape.Struct})
		return o
	}
	if New(custom(saved), custom(saved+" task/c")).Resumes[1] {
		t.Error("a custom node goes on with other children")
	}
}
