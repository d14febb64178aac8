package engine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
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
func (s site) inside(outer *state.Layout, socket int, inner *state.Layout) site {
	return site{s.id(socket) + "/" + treeID(inner) + "/", s.depth + outer.Nodes[socket].Depth + 1, inner.Shape.Name}
}

func treeID(tree *state.Layout) string { return strconv.FormatUint(tree.Digest().Layout, 36) }

// line returns what is the same about a node for every agent.
func (s site) line(l *state.Layout, node int) bt.Line {
	n, depth := &l.Shape.Nodes[node], l.Nodes[node].Depth
	line := bt.Line{ID: s.id(node), Name: n.Name, When: n.When, Source: n.Source, Depth: s.depth + depth}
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
func (p *nodePath) runs(in tree) bool {
	if p.node < 1 || p.node >= len(in.Nodes) {
		return false
	}
	for node := p.node; node != 0; node = in.Shape.Nodes[node].Parent {
		if !in.Runs(in.state, node) {
			return false
		}
	}
	return p.inner == nil || slices.ContainsFunc(in.Nodes[p.node].Pieces, func(piece state.Piece) bool {
		if piece.Type != shape.Socket {
			return false
		}
		inner := in.inside(&piece)
		return inner.Layout != nil && treeID(inner.Layout) == p.tree && p.inner.runs(inner)
	})
}
