package suite

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/shape"
)

const caseAgents = 3

// ReadCases reads the files of conformance cases in a directory.
func ReadCases(t *testing.T, dir string) (cases []play.Case) {
	t.Helper()
	for _, name := range []string{"cases.txt", "composing.txt", "sleeping.txt", "strict.txt"} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		more, err := play.ParseCases(string(text))
		must(t, err)
		cases = append(cases, more...)
	}
	return cases
}

// Cases returns the conformance cases, rewritten.
func (v Variant) Cases(t *testing.T, cases []play.Case) []Specimen {
	t.Helper()
	specimens := make([]Specimen, len(cases))
	for k, c := range cases {
		tree, err := shape.ParseCase(c.Tree)
		must(t, err)
		v.apply(rand.New(rand.NewPCG(uint64(k), 0)), tree)
		specimens[k] = Specimen{
			Name: fmt.Sprintf("Case%d", k), Title: c.Name, Tree: tree,
			Script: func(bool) *play.Script { return c.Script(caseAgents) },
		}
	}
	return specimens
}

// perTree is how many cases share a tree. With more, each snapshot takes longer to read.
const perTree = 12

// JoinedCases is Cases with few trees to compile. Each is a Fallback with a branch
// for each of its cases, which an input of that case's script chooses.
func (v Variant) JoinedCases(t *testing.T, cases []play.Case) []Specimen {
	t.Helper()
	var trees []*shape.Tree
	specimens := Variant{}.Cases(t, cases)
	for k, alone := range specimens {
		j := slices.IndexFunc(trees, func(tree *shape.Tree) bool {
			return tree.Restarts == alone.Tree.Restarts && tree.Strict == alone.Tree.Strict && len(tree.Root.Children) < perTree
		})
		if j < 0 {
			j, trees = len(trees), append(trees, &shape.Tree{Root: &shape.Node{Kind: shape.Fallback}, Restarts: alone.Tree.Restarts, Strict: alone.Tree.Strict})
		}
		joined := &specimens[k]
		joined.Name, joined.Tree = fmt.Sprintf("Joined%d", j), trees[j]
		branch := alone.Tree.Root
		branch.When = []*shape.Condition{{Op: shape.Ask, Leaf: &shape.Leaf{Func: shape.Test, Name: alone.Name, Input: alone.Name}}}
		joined.Tree.Root.Children = append(joined.Tree.Root.Children, branch)
		joined.Script = func(partial bool) *play.Script { return withInput(alone.Script(partial), alone.Name) }
	}
	r := rand.New(rand.NewPCG(0, 0))
	for _, tree := range trees {
		v.apply(r, tree)
	}
	return specimens
}

func withInput(script *play.Script, name string) *play.Script {
	for _, step := range script.Steps {
		for i := range step.Turns {
			turn := &step.Turns[i]
			turn.Inputs = maps.Clone(turn.Inputs)
			turn.Inputs[name] = ""
		}
	}
	return script
}
