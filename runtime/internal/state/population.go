package state

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/btgen/btgen/runtime/internal/follow"
)

// Population is the columns of a batch, by position.
type Population struct {
	Layout   *Layout
	States   Column
	Controls follow.Slice[Control]
	Index    Index
	Clocks   Clocks
	Sleepers Sleepers
	Agents   Pointer // to the first; nil for int agents
	Unbound  bool    // it was restored, and its agents are all zero

	// Loops is how many loops over jobs are under way. Exposed says that the user's code
	// has seen the states since the last CopyFrom.
	Loops   atomic.Int32
	Exposed atomic.Bool

	// Batch is the *engine.Batch that it is part of.
	Batch any

	searching sync.Mutex
	searches  map[reflect.Type]*jobSearch
}

// AgentAt returns an agent by a position that the caller has checked. Int agents are their own positions.
func AgentAt[A any](agents Pointer, i int) (agent A) {
	if agents == nil {
		return *(*A)(Pointer(&i))
	}
	return *(*A)(unsafe.Add(agents, uintptr(i)*unsafe.Sizeof(agent)))
}
