package language

import (
	"fmt"
	"time"
)

func Example() {
	pond := &Pond{
		Species: []Species{SpeciesFrog, SpeciesHeron, SpeciesFrog},
		Threat:  []float64{1, 1, 9},
		Food:    []float64{1, 0, 1},
		Doing:   make([]string, 3),
	}
	var animals LifeBatch
	for second := range 3 {
		if err := animals.Tick(pond, 3, time.Duration(second)*time.Second); err != nil {
			fmt.Println(err)
		}
		fmt.Println(pond.Doing)
	}
	// Output:
	// [diving hunting basking]
	// [diving hunting basking]
	// [diving basking basking]
}
