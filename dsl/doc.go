// Package dsl turns parsed .bt files into checked trees.
//
// [Check] works in three steps. It measures each tree from the text alone, so
// that one which is too large, or never ends, is refused before any work is spent
// on it. It then builds the tree's nodes, with a copy of a subtree at each use,
// and asks a [Binder] what each argument means. Last it applies the rules about
// what may stand where. Those look only at finished nodes, so [Validate] applies
// the same ones to a tree that was built in Go.
//
// The package knows how nodes are written, from one table, but not what they do,
// which is package lower's business, nor anything about Go packages, which is the Binder's.
package dsl
