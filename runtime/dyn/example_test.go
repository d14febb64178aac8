package dyn_test

import (
	"fmt"
	"log"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// Yard is a world with a column for each property of its dogs.
type Yard struct{ distance []float64 }

func (y *Yard) within(i int, reach float64) bool { return y.distance[i] <= reach }
func (y *Yard) near(i int) bool                  { return y.within(i, 2) }
func (y *Yard) bark(i int)                       { fmt.Println("dog", i, "barks") }
func (y *Yard) doze(int) bt.Status               { return bt.Running }
func (y *Yard) wake(i int)                       { fmt.Println("dog", i, "wakes") }

var yardNames = dyn.Registry[*Yard, int]{
	"within": dyn.WithArg((*Yard).within),
	"bark":   (*Yard).bark,
	"doze":   (*Yard).doze,
	"wake":   (*Yard).wake,
	"Reach":  2.0,
}

func ExampleRegistry_Load() {
	dog, err := yardNames.Load("dog.bt", []byte(`
tree Dog(*Yard, int) {
    Select => {
        when(within(Reach * 1.5)) => Sequence => { act(bark), Wait(500ms) },
        task(doze),
    }
}`))
	if err != nil {
		log.Fatal(err)
	}
	dogs := dyn.NewBatch(dog)
	if err := dogs.Tick(&Yard{distance: []float64{10, 3}}, 2, 0); err != nil {
		log.Fatal(err)
	}
	// Output: dog 1 barks
}

func ExampleRegistry_Load_mistakes() {
	_, err := yardNames.Load("dog.bt", []byte(`tree Dog(*Yard, int) { cond(within(2s)), act(brak) }`))
	fmt.Println(err)
	// Output:
	// dog.bt:1:36: parameter 1 of within has type float64, so it cannot take a duration
	//     tree Dog(*Yard, int) { cond(within(2s)), act(brak) }
	//                                        ^
	//     fix: write 2 if it is in seconds, or make the parameter a time.Duration
	// dog.bt:1:46: unknown leaf "brak": did you mean "bark"?
	//     tree Dog(*Yard, int) { cond(within(2s)), act(brak) }
	//                                                  ^
}

func ExampleBuild() {
	dog, err := dyn.Build("Dog", dyn.Select(
		dyn.When((*Yard).near, dyn.Sequence(
			dyn.Act[*Yard, int]((*Yard).bark),
			dyn.Wait[*Yard, int](500*time.Millisecond),
		)),
		dyn.Halt(dyn.Task[*Yard, int]((*Yard).doze), (*Yard).wake),
	))
	if err != nil {
		log.Fatal(err)
	}
	yard, tree := &Yard{distance: []float64{10}}, dyn.NewTree(dog)
	fmt.Println(tree.Tick(yard, 0, 0))
	yard.distance[0] = 1
	fmt.Println(tree.Tick(yard, 0, time.Second))
	// Output:
	// running <nil>
	// dog 0 wakes
	// dog 0 barks
	// running <nil>
}

func ExampleTree_Reload() {
	dozing, err := yardNames.Load("dog.bt", []byte(`tree Dog(*Yard, int) { task(doze, halt: wake) }`))
	if err != nil {
		log.Fatal(err)
	}
	barking, err := yardNames.Load("dog.bt", []byte(`tree Dog(*Yard, int) { act(bark) }`))
	if err != nil {
		log.Fatal(err)
	}
	yard, tree := &Yard{}, dyn.NewTree(dozing)
	fmt.Println(tree.Tick(yard, 0, 0))
	if err := tree.Reload(barking, yard, 0); err != nil {
		log.Fatal(err)
	}
	fmt.Println(tree.Tick(yard, 0, time.Second))
	// Output:
	// running <nil>
	// dog 0 wakes
	// dog 0 barks
	// success <nil>
}
