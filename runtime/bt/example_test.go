package bt_test

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/examples/farm"
)

// HenTree is generated from:
//
//	tree Hen(*Bird) { task(peck, halt: squawk), act(lay) }
func ExampleTree() {
	var tree farm.HenTree
	hen := &farm.Bird{Name: "Ginger", Hunger: 2}

	fmt.Println(tree.Tick(hen, 0))
	tree.Restart(hen)
	fmt.Println(tree.Tick(hen, 1*time.Second))
	fmt.Println(tree.Tick(hen, 2*time.Second))
	fmt.Println(tree.Outcome(), tree.Finished())
	// Output:
	// running <nil>
	// Ginger squawks
	// running <nil>
	// Ginger lays
	// success <nil>
	// succeeded true
}

// CropBatch is generated from:
//
//	tree Crop(*Field, int) { task(grow) }
func ExampleBatch() {
	var crops farm.CropBatch
	field := &farm.Field{Height: []int{2, 0, 2, 1}}

	if err := crops.Tick(field, len(field.Height), 0); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v\n", crops.Statuses())

	for _, i := range crops.Stopped() {
		crops.Remove(field, i)
		last := len(field.Height) - 1 // do to the columns what Remove did
		field.Height[i] = field.Height[last]
		field.Height = field.Height[:last]
	}
	fmt.Println(crops.Len(), field.Height)
	// Output:
	// [success running success running]
	// 2 [2 1]
}

// State follows the agents of a slice, wherever they move.
func ExampleBatch_slice() {
	var flock farm.HenBatch
	hens := []*farm.Bird{{Name: "Ginger"}, {Name: "Babs", Hunger: 9}}

	for _, now := range []time.Duration{0, time.Second} {
		if err := flock.Tick(hens, now); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v %v\n", hens, flock.Statuses())
		slices.Reverse(hens)
	}
	// Output:
	// Ginger lays
	// [Ginger Babs] [success running]
	// [Babs Ginger] [running success]
}

func ExampleBatch_Sync() {
	var crops farm.CropBatch
	if err := crops.Sync([]uint64{10, 11}); err != nil {
		log.Fatal(err)
	}
	if err := crops.Tick(&farm.Field{Height: []int{0, 2}}, 2, 0); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v\n", crops.Statuses())

	if err := crops.Sync([]uint64{11, 12}); err != nil { // 10 has gone, 11 has moved and 12 is new
		log.Fatal(err)
	}
	fmt.Printf("%v\n", crops.Statuses())
	// Output:
	// [running success]
	// [success running]
}

func ExampleBatch_tickSome() {
	var crops farm.CropBatch
	field := &farm.Field{Height: make([]int, 4)}

	if err := crops.TickSome(field, len(field.Height), []int{0, 3}, 0); err != nil {
		log.Fatal(err)
	}
	fmt.Println(field.Height)
	// Output: [1 0 0 1]
}

func ExampleError() {
	var flock farm.HenBatch
	err := flock.Tick([]*farm.Bird{{Name: "Ginger", Homeless: true}, {Name: "Babs"}}, 0)

	fmt.Println(err)
	if e, ok := errors.AsType[*bt.Error](err); ok && errors.Is(e, farm.ErrNoNest) {
		e.Agent.(*farm.Bird).Homeless = false
	}
	// Output:
	// Babs lays
	// farm.bt:1: act(lay): agent Ginger: no nest
}
