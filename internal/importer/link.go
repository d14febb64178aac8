package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/btgen/btgen/dsl"
)

// linker turns ids into pointers, and refuses what is not a tree.
type linker struct {
	trees      map[string]*tree  // by id
	categories map[string]string // of custom nodes, by name
	parents    map[*node]*node   // nil for a root
	open       map[*node]bool    // those on the way down to the present node
}

func (p *project) link() error {
	l := linker{map[string]*tree{}, p.categories(), map[*node]*node{}, map[*node]bool{}}
	for k, t := range p.trees {
		t.ID = cmp.Or(t.ID, "#"+strconv.Itoa(k+1))
		if other := l.trees[t.ID]; other != nil {
			return fmt.Errorf("%v and %v have the same id, %s", other, t, mention(t.ID))
		}
		l.trees[t.ID] = t
		for _, n := range t.Nodes {
			n.tree = t
		}
		if t.root = t.Nodes[t.Root]; t.root == nil && t.Root != "" {
			return fmt.Errorf("the root of %v, %s, is missing", t, mention(t.Root))
		}
	}
	for _, t := range p.trees {
		if err := l.tree(t, 1); err != nil {
			return err
		}
		for _, id := range slices.Sorted(maps.Keys(t.Nodes)) {
			if _, reached := l.parents[t.Nodes[id]]; !reached {
				t.loose = append(t.loose, t.Nodes[id])
			}
		}
	}
	return nil
}

// categories gives each name one category, as its Go type does in behavior3go. Older files have
// none on their nodes, and a single tree may lack the declarations: the most general use then decides.
func (p *project) categories() map[string]string {
	byReach := []string{condition, action, decorator, composite}
	categories := map[string]string{}
	for _, t := range p.trees {
		for _, n := range t.Nodes {
			category := n.Category
			switch {
			case len(n.Children) > 0:
				category = composite
			case n.Child != "":
				category = decorator
			case !slices.Contains(byReach, category):
				category = action
			}
			if slices.Index(byReach, category) > slices.Index(byReach, categories[n.Name]) {
				categories[n.Name] = category
			}
		}
	}
	for k := range p.declared {
		n := &p.declared[k]
		if !slices.Contains(byReach, n.Category) {
			n.Category = cmp.Or(categories[n.Name], action)
		}
		categories[n.Name] = n.Category
	}
	for name, b := range builtIns {
		categories[name] = b.category
	}
	return categories
}

func (l *linker) tree(t *tree, depth int) error {
	if t.root == nil || t.reached != nil {
		return nil
	}
	return l.node(t.root, nil, depth)
}

func (l *linker) node(n, parent *node, depth int) error {
	if other, reached := l.parents[n]; l.open[n] {
		return fmt.Errorf("%v is in a cycle: it is a child of %v, which is below it", n, parent)
	} else if reached {
		return fmt.Errorf("%v is a child twice, of %s and of %s: make it a subtree", n, mention(other.id), mention(parent.id))
	} else if depth > dsl.MaxNesting {
		return tooDeep(n)
	}
	l.parents[n], l.open[n] = parent, true
	defer delete(l.open, n)
	n.tree.reached = append(n.tree.reached, n)

	if n.Category == subtree || n.Category == "" && l.trees[n.Name] != nil {
		return l.subtree(n, depth)
	}
	n.Category = l.categories[n.Name]
	ids := n.childIDs()
	if len(ids) > dsl.MaxChildren {
		return fmt.Errorf("%v has %d children, and a node may have %d", n, len(ids), dsl.MaxChildren)
	}
	for _, id := range ids {
		child := n.tree.Nodes[id]
		if child == nil {
			return fmt.Errorf("%v has a child, %s, that is missing", n, mention(id))
		}
		if err := l.node(child, n, depth+1); err != nil {
			return err
		}
		n.children = append(n.children, child)
	}
	return nil
}

func (l *linker) subtree(n *node, depth int) error {
	switch n.subtree = l.trees[n.Name]; {
	case n.subtree == nil:
		return fmt.Errorf("%v stands for a tree, %s, that is missing: export the whole project", n, mention(n.Name))
	case l.open[n.subtree.root]:
		return fmt.Errorf("%v is in a cycle: it stands for %v, which includes it", n, n.subtree)
	}
	n.Category, n.subtree.included = subtree, true
	return l.tree(n.subtree, depth+1)
}

// childIDs returns the children that behavior3go would connect.
func (n *node) childIDs() []string {
	switch {
	case n.Category == composite:
		return n.Children
	case n.Category == decorator && n.Child != "":
		return []string{n.Child}
	}
	return nil
}

func tooDeep(n *node) error {
	return fmt.Errorf("%v is nested more than %d deep, with subtrees in place", n, dsl.MaxNesting)
}
