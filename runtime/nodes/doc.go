// Package nodes has ready-made custom nodes: those of BehaviorTree.CPP and Nav2 that no built-in node matches.
//
// Each is the argument of a Custom, in a tree with any world and agent:
//
//	Custom(nodes.Recovery{Retries: 2}) => { task(plan), act(clearMap) }
//
// For loaded text, register each under its name:
//
//	"nodes.Recovery": dyn.Struct(nodes.Recovery{})
//
// They can be saved, and they sleep whenever they only wait for a child or for the clock. One that has the
// wrong number of children, or a negative count or length, fails with an error.
//
// They use nothing but the public API, so they also show how to write a custom node.
package nodes
