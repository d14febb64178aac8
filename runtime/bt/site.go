package bt

import (
	"slices"
	"strconv"
	"strings"
)

// site is where a tree stands in an outline or among counts. The zero value is the top.
//
// A node's ID is its number. In a plugged tree it comes after the ID of the socket
// and the digest of the tree's layout: 7/1x9kd03m2f7qa/2.
type site struct {
	prefix string // of its nodes' IDs
	depth  int
	tree   string // its name, if it is plugged in
}

func (s site) id(node int) string { return s.prefix + strconv.Itoa(node) }

// inside returns the site of a tree in one of this tree's sockets.
func (s site) inside(outer *Shape, socket int, inner *Shape) site {
	return site{s.id(socket) + "/" + treeID(inner) + "/", s.depth + outer.layout().depth[socket] + 1, inner.Name}
}

func treeID(tree *Shape) string { return strconv.FormatUint(tree.digest().layout, 36) }

// line returns what is the same about a node for every agent.
func (s site) line(shape *Shape, node int) Line {
	n, depth := &shape.Nodes[node], shape.layout().depth[node]
	line := Line{ID: s.id(node), Name: n.Name, When: n.When, Source: n.Source, Depth: s.depth + depth}
	if depth == 0 {
		line.Plugged = s.tree
	}
	return line
}

// nodePath is an ID taken apart. One that is malformed leads to no node.
type nodePath struct {
	node  int
	tree  string
	inner *nodePath
}

func parseID(id string) *nodePath {
	number, rest, plugged := strings.Cut(id, "/")
	var p nodePath
	p.node, _ = strconv.Atoi(number)
	if plugged {
		p.tree, rest, _ = strings.Cut(rest, "/")
		p.inner = parseID(rest)
	}
	return &p
}

// runs reports whether the node at the end of the path runs.
func (p *nodePath) runs(s slots) bool {
	nodes := s.shape().Nodes
	if p.node < 1 || p.node >= len(nodes) {
		return false
	}
	for node := p.node; node != 0; node = nodes[node].Parent {
		if !restsWithin(s, node) {
			return false
		}
	}
	return p.inner == nil || slices.ContainsFunc(nodes[p.node].Vars, func(v Var) bool {
		if v.Role != SocketVar {
			return false
		}
		inner := s.Slot(v.Slot).(filled).content()
		return inner != nil && treeID(inner.shape()) == p.tree && p.inner.runs(inner)
	})
}
