package gen_test

import (
	"testing"

	"github.com/btgen/btgen/gen"
)

const twinLibrary = `package ai

import "github.com/btgen/btgen/runtime/bt"

func Chase(int) bt.Status { return bt.Running }
func Near(int) bool       { return true }

type Walk struct{}

func (Walk) Tick(int) bt.Status { return bt.Running }
`

const twinTrees = `import (
	wolf "example.com/game/wolf/ai"
	bear "example.com/game/bear/ai"
)

tree WolfLeaf(int) { task(wolf.Chase) }
tree BearLeaf(int) { task(bear.Chase) }
tree WolfStruct(int) { task(wolf.Walk{}) }
tree BearStruct(int) { task(bear.Walk{}) }
tree WolfCond(int) { cond(wolf.Near && wolf.Near), Wait(1s) }
tree BearCond(int) { cond(bear.Near && bear.Near), Wait(1s) }
`

const twinTest = `package game

import (
	"errors"
	"os"
	"testing"

	wolf "example.com/game/wolf/ai"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

type saver interface {
	MarshalBinary() ([]byte, error)
	UnmarshalBinary([]byte) error
}

func Test(t *testing.T) {
	want := func(name string, to, from saver, want error) {
		t.Helper()
		data, err := from.MarshalBinary()
		if err = errors.Join(err, to.UnmarshalBinary(data)); !errors.Is(err, want) {
			t.Errorf("%s, %T to %T: got %v, want %v", name, from, to, err, want)
		}
	}
	names := dyn.Registry[bt.NoWorld, int]{"ai.Chase": wolf.Chase, "ai.Near": wolf.Near, "ai.Walk": dyn.Struct(wolf.Walk{})}
	programs, err := names.LoadFS(os.DirFS("."), "*.bt")
	if err != nil {
		t.Fatal(err)
	}
	for name, trees := range map[string][2]saver{
		"Leaf":   {new(WolfLeafTree), new(BearLeafTree)},
		"Struct": {new(WolfStructTree), new(BearStructTree)},
		"Cond":   {new(WolfCondTree), new(BearCondTree)},
	} {
		loadedWolf, loadedBear := dyn.NewTree(programs["Wolf"+name]), dyn.NewTree(programs["Bear"+name])
		want(name, &loadedWolf, trees[0], nil)
		want(name, trees[0], &loadedWolf, nil)
		want(name, trees[1], trees[0], bt.ErrChanged)
		want(name, &loadedBear, trees[0], bt.ErrChanged)
		want(name, trees[1], &loadedWolf, bt.ErrChanged)
	}
	program, err := dyn.Build("Built", dyn.Task[bt.NoWorld, int](wolf.Chase))
	if err != nil {
		t.Fatal(err)
	}
	built := dyn.NewTree(program)
	want("Built", &built, new(WolfLeafTree), nil)
	want("Built", new(WolfLeafTree), &built, nil)
}
`

func TestSnapshotsKnowLeavesByPackage(t *testing.T) {
	t.Parallel()
	m := newModule(t, files{
		"wolf/ai/ai.go": twinLibrary, "bear/ai/ai.go": twinLibrary, "game.go": "package game\n", "game.bt": twinTrees,
	})
	m.gen(gen.Config{})
	m.write(files{"game_test.go": twinTest})
	m.goCommand("test", "-mod=mod", "-vet=off", ".")
}
