package hostile

import (
	clashSay "example.com/game/trace"
	runtime "github.com/btgen/btgen/runtime/bt"
)

type (
	w     struct{ clashSay.Log }
	agent string
)

const s, r, t, b, c, i, now, status = "s", "r", "t", "b", "c", "i", "now", "status"

var gate, one, out, err, held, agents, n, strconv = "gate", "one", "out", "err", "held", "agents", "n", "strconv"

const clashState, clashProgram, clashShape, clashSequence, clashTreeCore, copy = 1, 2, 3, 4, 5, 6

type byte struct{}

func say(log *w, _ agent, values ...any)     { log.Add(values...) }
func k(*w, agent) kind                       { return kindAt }
func min(*w, agent) bool                     { return true }
func max(_ *w, _ []agent, out []bool, v int) { out[0] = v == copy }
func append(*w, []agent) runtime.Status      { return runtime.Success }
func clear(*w, agent)                        {}

type (
	at       struct{ at int }
	deadline struct{ at }
)

func (a at) Tick(log *w, _ agent) runtime.Status {
	log.Add("at", a.at)
	return runtime.Success
}
