package dyn_test

import (
	"errors"
	"fmt"
	"log"
	"testing/fstest"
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

// Fetch is a task with a state of its own.
type Fetch struct {
	Toy   string
	Steps int
}

func (f *Fetch) Tick(_ *Yard, i int) bt.Status {
	if f.Steps--; f.Steps > 0 {
		return bt.Running
	}
	fmt.Println("dog", i, "brings the", f.Toy)
	return bt.Success
}

func ExampleRegistry() {
	names := dyn.Registry[*Yard, int]{
		"Fetch": dyn.Struct(Fetch{Toy: "ball", Steps: 3}),
		"Throw": func(metres int) (dyn.Value, error) {
			if metres > 50 {
				return dyn.Value{}, errors.New("that is over the fence")
			}
			return dyn.Struct(Fetch{Toy: "stick", Steps: metres / 10}), nil
		},
		"howl": func(length time.Duration) func(*Yard, int) {
			return func(_ *Yard, i int) { fmt.Println("dog", i, "howls for", length) }
		},
	}
	dog, err := names.Load("dog.bt", []byte(`
tree Dog(*Yard, int) { task(Fetch{Steps: 1}), task(Throw(10)), act(howl(2s)) }
`))
	if err != nil {
		log.Fatal(err)
	}
	tree := dyn.NewTree(dog)
	fmt.Println(tree.Tick(&Yard{}, 0, 0))
	// Output:
	// dog 0 brings the ball
	// dog 0 brings the stick
	// dog 0 howls for 2s
	// success <nil>
}

func ExampleRegistry_LoadFS() {
	files := fstest.MapFS{
		"trees/dogs.bt":   {Data: []byte(`tree Terrier(*Yard, int) { @ guard(9) } tree Hound(*Yard, int) { @ guard(1) }`)},
		"trees/common.bt": {Data: []byte(`subtree guard(reach float64) { cond(within(reach)), act(bark) }`)},
	}
	breeds, err := yardNames.LoadFS(files, "trees/*.bt")
	if err != nil {
		log.Fatal(err)
	}
	terrier := dyn.NewTree(breeds["Terrier"])
	fmt.Println(terrier.Tick(&Yard{distance: []float64{5}}, 0, 0))
	// Output:
	// dog 0 barks
	// success <nil>
}

func ExampleBatch_Reload() {
	dozing, err := yardNames.Load("dog.bt", []byte(`tree Dog(*Yard, int) { task(doze, halt: wake) }`))
	if err != nil {
		log.Fatal(err)
	}
	yard, dogs := &Yard{}, dyn.NewBatch(dozing)

	reload := func(text []byte) error {
		next, err := yardNames.Load("dog.bt", text)
		if err != nil {
			return err // the dogs go on as they were
		}
		return dogs.Reload(next, yard)
	}

	for _, edit := range []string{`tree Dog(*Yard, int) { act(bark`, `tree Dog(*Yard, int) { act(bark) }`, ""} {
		if err := dogs.Tick(yard, 1, 0); err != nil {
			log.Fatal(err)
		}
		fmt.Println("reloaded:", reload([]byte(edit)) == nil)
	}
	// Output:
	// reloaded: false
	// dog 0 wakes
	// reloaded: true
	// dog 0 barks
	// reloaded: false
}
