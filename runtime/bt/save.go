package bt

import (
	"time"

	"github.com/btgen/btgen/runtime/internal/snapshot"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// The causes of errors in saving and restoring. Test for them with [errors.Is].
var (
	ErrUnsavable  = snapshot.ErrUnsavable  // a running task holds what cannot be saved
	ErrDamaged    = wire.ErrDamaged        // the bytes are cut short, changed, or no snapshot
	ErrVersion    = wire.ErrVersion        // a later release wrote them
	ErrChanged    = snapshot.ErrChanged    // they are of a tree with another shape
	ErrNoBehavior = snapshot.ErrNoBehavior // they name a plugged tree that the restore was not given
)

// RestoreOptions say how a snapshot is read. With the zero value, Restore is UnmarshalBinary.
type RestoreOptions struct {
	// Shift is added to every saved time: the new clock's reading, less the old one's at the same moment.
	Shift time.Duration
	// Migrate accepts a snapshot of a tree that has been edited since. Agents whose running nodes
	// still exist go on. The others restart: their next tick first ends what they had started.
	Migrate bool
	// Behaviors are the trees that may be in sockets and Custom nodes, beside those given to [Register].
	Behaviors []AnyBehavior
}

// Migration says what a restore did to fit a snapshot to an edited tree. It is empty if the tree is the same.
type Migration struct {
	Changes   []string   // how the tree differs, a line each
	Restarted []int      // the positions of agents that could not go on; 0 for a tree value
	LostHooks []LostHook // what those had started that the new tree cannot end
}

// LostHook is a hook that a restarted agent was owed, and that the new tree no longer has.
type LostHook struct {
	Position int    // or -1 for an agent that had left, and was still owed its Drop
	Node     string // its name in the old tree
	Hook     string // halt, End, Exit or Drop
}
