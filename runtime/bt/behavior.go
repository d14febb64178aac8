package bt

import (
	"github.com/btgen/btgen/runtime/internal/snapshot"
	"github.com/btgen/btgen/runtime/internal/state"
)

// NoWorld is the world of a tree whose header names only an agent.
type NoWorld = struct{}

// Behavior is a tree that can be plugged into a socket or given to Custom. It holds no state:
// each agent runs its own copy. Two behaviors are the same tree if they are equal.
type Behavior[W, A any] interface {
	// Name returns the tree's name.
	Name() string
	state.Typed[W, A]
}

// AnyBehavior is a [Behavior] of any world and agent.
type AnyBehavior interface{ Name() string }

// Register lets every restore find a behavior, as UnmarshalBinary must, which takes no options.
// It replaces one that was registered with the same package, name, world and agent.
func Register[W, A any](behavior Behavior[W, A]) { snapshot.Register(behavior.(snapshot.Behavior)) }
