package dyn_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/btgen/btgen/runtime/dyn"
)

// Toy is something that a dog can see.
type Toy struct {
	Name   string
	Metres float64
}

func (y *Yard) toyInSight(int) (Toy, bool) { return Toy{"ball", 4}, true }
func (y *Yard) energy(int) float64         { return 0.8 }
func (y *Yard) chase(i int, toy Toy)       { fmt.Println("dog", i, "chases the", toy.Name) }

func ExampleLibrary() {
	files := fstest.MapFS{"tricks.bt": {Data: []byte(`subtree Eagerly(@trick) { act(bark), @ trick }`)}}
	names := dyn.Registry[*Yard, int]{
		"toyInSight": (*Yard).toyInSight,
		"energy":     (*Yard).energy,
		"chase":      dyn.ActWithArg((*Yard).chase),
		"bark":       (*Yard).bark,
		"tricks":     dyn.Library(files, "*.bt"),
	}
	dog, err := names.Load("dog.bt", []byte(`
import "example.com/kennel/tricks"

tree Dog(*Yard, int) {
    Select => {
        when(toy := toyInSight, toy.Metres < 10*energy) => @ tricks.Eagerly => { act(chase(toy)) },
        Idle,
    }
}`))
	if err != nil {
		log.Fatal(err)
	}
	tree := dyn.NewTree(dog)
	fmt.Println(tree.Tick(&Yard{}, 0, 0))
	// Output:
	// dog 0 barks
	// dog 0 chases the ball
	// success <nil>
}

func ExampleVar() {
	toy := dyn.NewVar[*Yard, int, Toy]("toy")
	dog, err := dyn.Build("Dog", dyn.Select(
		dyn.When(dyn.Found(toy, (*Yard).toyInSight), dyn.Act[*Yard, int](dyn.ActWith((*Yard).chase, toy))),
		dyn.Idle[*Yard, int](),
	))
	if err != nil {
		log.Fatal(err)
	}
	tree := dyn.NewTree(dog)
	fmt.Println(tree.Tick(&Yard{}, 0, 0))
	// Output:
	// dog 0 chases the ball
	// success <nil>
}
