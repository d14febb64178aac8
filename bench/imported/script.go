// Package imported holds btgen import to the real behavior3go. Its tests import trees, and run them and their
// originals on the same scripted leaves. This file is the script, and is compiled into both sides.
package imported

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Each tree plays this many games of this many ticks.
const (
	Games = 12
	Ticks = 40
)

// Result is what a node gives.
type Result string

// The results.
const (
	Success Result = "success"
	Failure Result = "failure"
	Running Result = "running"
	Error   Result = "error"
)

// Tick is all that can be seen of one tick.
type Tick struct {
	Calls  []string // in order
	Open   []string // the nodes that have been opened and not closed, sorted
	Result Result
}

// Script answers for the leaves of one game. An answer depends only on the leaf, the tick, and how many calls came before in that tick.
type Script struct {
	Game  int
	Ticks []Tick

	calls []string
	open  map[string]int
}

// Leaf names a node by its properties, so that a wrong argument shows. Zero values are left out, since they stand for missing ones.
func Leaf(name string, properties map[string]any) string {
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		text := fmt.Sprint(properties[key])
		if x, err := strconv.ParseFloat(text, 64); err == nil {
			text = fmt.Sprint(x)
		}
		if !slices.Contains([]string{"", "0", "false", "<nil>"}, text) {
			name += " " + key + "=" + text
		}
	}
	return name
}

func (s *Script) roll(what string, n int) int {
	hash := fnv.New64a()
	fmt.Fprint(hash, what, len(s.calls))
	return rand.New(rand.NewPCG(hash.Sum64(), uint64(s.Game*Ticks+len(s.Ticks)))).IntN(n)
}

// Pause returns the time before the next tick. Small steps land on deadlines, and large ones get through real trees.
func (s *Script) Pause() time.Duration {
	if s.Game%4 == 3 {
		return time.Duration(s.roll("", 4)) * 500 * time.Millisecond
	}
	return time.Duration(s.roll("", 3)) * time.Millisecond
}

// Call notes a call that has no result.
func (s *Script) Call(leaf string) { s.calls = append(s.calls, leaf) }

// Open notes the start of a run.
func (s *Script) Open(leaf string) {
	if s.open == nil {
		s.open = map[string]int{}
	}
	s.open[leaf]++
	s.Call("open " + leaf)
}

// Close notes the end of one. It is no call, since behavior3go closes an interrupted node only when the tick is over.
func (s *Script) Close(leaf string) { s.open[leaf]-- }

// Ask answers for a condition.
func (s *Script) Ask(leaf string) Result { return s.answer(leaf, Success, Success, Failure) }

// Act answers for an action.
func (s *Script) Act(leaf string) Result {
	return s.answer(leaf, Success, Success, Failure, Running, Running)
}

func (s *Script) answer(leaf string, results ...Result) Result {
	s.Call(leaf)
	if s.Game%3 == 2 && s.roll("error "+leaf, 25) == 0 {
		return Error
	}
	return results[s.roll(leaf, len(results))]
}

// End notes the result of a tick.
func (s *Script) End(result Result) {
	tick := Tick{Calls: s.calls, Result: result}
	for _, leaf := range slices.Sorted(maps.Keys(s.open)) {
		if s.open[leaf] != 0 {
			tick.Open = append(tick.Open, fmt.Sprint(s.open[leaf], " ", leaf))
		}
	}
	s.Ticks, s.calls = append(s.Ticks, tick), nil
}

func (t Tick) String() string {
	return fmt.Sprintf("%s | %s | open: %s", strings.Join(t.Calls, ", "), t.Result, strings.Join(t.Open, ", "))
}
