package generate

import (
	"fmt"
	"strings"
)

// Tree is a Select among groups, each a Select among branches.
type Tree struct {
	Nodes       int // without those Selects
	BatchLeaves bool
}

const (
	nodesPerBranch   = 8
	branchesPerGroup = 10

	branch = `when(sees(%d)) => Sequence => {
	task(walk(%[1]d), halt: stop),
	Timeout(2s) => { task(aim{target: %[1]d}) },
	Fallback => { cond(sees(-%[1]d)), Wait(500ms) },
	act(stop),
},
`
	world = `package game

import "github.com/btgen/btgen/runtime/bt"

const edit = %d

type World struct{ Sight, Goal []int }

type aim struct{ target int }

func (a *aim) Tick(w *World, i int) bt.Status {
	w.Goal[i] = a.target
	return bt.Success
}
`
	singleLeaves = `
func (w *World) sees(i, what int) bool { return w.Sight[i] == what }
func (w *World) stop(i int)            { w.Goal[i] = 0 }

func (w *World) walk(i, to int) bt.Status {
	w.Goal[i] = to
	return w.arrived(i)
}

func (w *World) arrived(i int) bt.Status {
	if w.Sight[i] == w.Goal[i] {
		return bt.Success
	}
	return bt.Running
}
`
	batchLeaves = `
func (w *World) sees(agents []int, out []bool, what int) {
	for k, i := range agents {
		out[k] = w.Sight[i] == what
	}
}

func (w *World) stop(agents []int) {
	for _, i := range agents {
		w.Goal[i] = 0
	}
}

func (w *World) walk(agents []int, to int) bt.Status {
	for _, i := range agents {
		w.Goal[i] = to
	}
	return bt.Running
}
`
)

// files returns the package after an edit to both its tree and its Go, so that nothing comes from a cache.
func (t Tree) files(edit int) map[string]string {
	var text strings.Builder
	text.WriteString("tree Big(*World, int) { Select => {\n")
	branches := t.Nodes / nodesPerBranch
	for first := 0; first < branches; first += branchesPerGroup {
		fmt.Fprintf(&text, "when(sees(%d)) => Select => {\n", branches+first+edit)
		for k := first; k < min(first+branchesPerGroup, branches); k++ {
			fmt.Fprintf(&text, branch, k)
		}
		text.WriteString("},\n")
	}
	text.WriteString("} }\n")

	leaves := singleLeaves
	if t.BatchLeaves {
		leaves = batchLeaves
	}
	return map[string]string{"big.bt": text.String(), "big.go": fmt.Sprintf(world, edit) + leaves}
}
