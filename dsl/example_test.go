package dsl_test

import (
	"fmt"
	"time"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

func ExampleCheck() {
	const text = `tree Guard(*Soldier) { @ fight(), task(patrol) }
tree Coward(*Soldier) { Selector => { task(flee) } }
subtree fight() { act(shoot) }`

	sources := diag.NewSources()
	var problems diag.List
	file := syntax.Parse(sources, "guard.bt", []byte(text), &problems)
	trees, found := dsl.Check([]*syntax.File{file}, dsl.Unbound())
	problems.Merge(found)

	for _, node := range trees[file.Trees[0]].Root.Children {
		fmt.Println(node.Source, node.Name)
	}
	fmt.Println(problems.Resolve(sources))
	// Output:
	// guard.bt:1 @ fight()
	// guard.bt:1 task(patrol)
	// guard.bt:2:25: unknown node "Selector": use Fallback, or Select to ask each branch's when every tick, or ReactiveFallback to tick from the first child every tick
	//     tree Coward(*Soldier) { Selector => { task(flee) } }
	//                             ^
}

func ExampleShapes() {
	sources := diag.NewSources()
	var problems diag.List
	file := syntax.Parse(sources, "guard.bt", []byte("tree Guard(*Soldier) { @ fight() }"), &problems)
	other := syntax.Parse(sources, "moves.bt", []byte("subtree fight() { act(shoot) } tree Unfinished(int) {}"), &problems)

	trees, found := dsl.Shapes(file, []*syntax.File{other}, []string{"Guard"}, dsl.Unbound())
	shoot := trees[0].Root.Children[0]
	fmt.Println(shoot.Source, shoot.Name, found.Errors())
	// Output: moves.bt:1 act(shoot) 0
}

func ExampleValidate() {
	problems := dsl.Validate(&dsl.Tree{Name: "Nap", Root: &dsl.Node{
		Kind: dsl.Wait, Name: "doze", Arg: &dsl.Operand{Const: true, Length: -time.Second},
	}})
	fmt.Println(problems.Resolve(nil))
	// Output:
	// a length cannot be negative, and this one is -1s
	//     at doze, in tree Nap
}
