package values

import (
	"fmt"
	"time"
)

func Example() {
	zone := &Zone{RespawnTime: time.Second, Health: []float64{0.2}, Mana: []int{30}, Foe: "the troll"}
	var caster CasterTree
	tick := func(second time.Duration) {
		if _, err := caster.Tick(zone, 0, second*time.Second); err != nil {
			fmt.Println(err)
		}
	}
	tick(0)
	tick(1)
	zone.Health[0] = 0 // which cuts through the Commit
	tick(2)
	tick(3)
	// Output:
	// 0 Enough!
	// 0 steps to the gate
	// 0 steps to the troll
	// 0 burns the troll
	// 0 rises
}
