package imported

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"

	b3 "github.com/magicsea/behavior3go"
	"github.com/magicsea/behavior3go/config"
)

// randomProject returns a project of one tree and its subtrees, with every built-in node and custom ones of each category.
func randomProject(seed int) ([]byte, error) {
	m := maker{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), seed: seed}
	m.tree(4)
	return json.Marshal(config.BTProjectCfg{Trees: m.trees})
}

type maker struct {
	*rand.Rand
	seed, ids int
	trees     []config.BTTreeCfg
}

func (m *maker) id() string {
	m.ids++
	return fmt.Sprintf("s%dn%d", m.seed, m.ids)
}

func (m *maker) pick(names ...string) string { return names[m.IntN(len(names))] }

func (m *maker) tree(depth int) string {
	tree := config.BTTreeCfg{ID: m.id(), Nodes: map[string]config.BTNodeCfg{}}
	tree.Title, tree.Root = tree.ID, m.node(tree.Nodes, depth, true)
	m.trees = append(m.trees, tree)
	return tree.ID
}

// node adds a node, which is a composite if branch is set and there is depth left.
func (m *maker) node(nodes map[string]config.BTNodeCfg, depth int, branch bool) string {
	n := config.BTNodeCfg{Id: m.id(), Properties: map[string]any{}}
	switch roll := m.IntN(20); {
	case depth > 0 && (branch || roll < 7):
		n.Category, n.Name = b3.COMPOSITE, m.pick("Sequence", "Priority", "MemSequence", "MemPriority")
		for range m.IntN(3) + min(m.IntN(20), 2) {
			n.Children = append(n.Children, m.node(nodes, depth-1, false))
		}
		if len(n.Children) > 0 && m.IntN(15) == 0 {
			n.Name = "Last"
		}
	case depth > 0 && roll < 13:
		n.Category = b3.DECORATOR
		n.Name = m.pick("Inverter", "Limiter", "MaxTime", "Repeater", "RepeatUntilFailure", "RepeatUntilSuccess", "Around")
		if n.Name == "Around" || m.IntN(40) > 0 {
			n.Child = m.node(nodes, depth-1, m.IntN(2) == 0)
		}
	case depth > 0 && roll == 13:
		n.Category, n.Name = "tree", m.tree(depth-2)
	case (roll == 14 || roll == 15) && len(m.trees) > 0:
		n.Category, n.Name = "tree", m.trees[m.IntN(len(m.trees))].ID
	case m.IntN(4) == 0:
		n.Category, n.Name = b3.CONDITION, "Check"
	case m.IntN(3) == 0:
		n.Category, n.Name = b3.ACTION, m.pick("Wait", "Wait", "Wait", "Wait", "Log", "Log", "Succeeder", "Succeeder", "Failer", "Failer", "Runner", "Error")
	default:
		n.Category, n.Name = b3.ACTION, "Do"
	}
	switch n.Name {
	case "Wait":
		n.Properties["milliseconds"] = float64(m.IntN(9)-2) / 2
	case "MaxTime":
		n.Properties["maxTime"] = 1 + m.IntN(4)
	case "Limiter":
		n.Properties["maxLoop"] = 1 + m.IntN(12)
	case "Repeater", "RepeatUntilFailure", "RepeatUntilSuccess":
		n.Properties["maxLoop"] = float64(2+m.IntN(6)) / 2
	case "Log":
		n.Properties["info"] = n.Id
	case "Do", "Check", "Around", "Last":
		n.Properties["id"] = m.ids*100 + len(nodes)
		if m.IntN(3) == 0 {
			n.Properties[m.pick("speed", "速度")] = []any{2, "3", 0.5}[m.IntN(3)]
		}
	}
	nodes[n.Id] = n
	return n.Id
}
