package bt_test

import (
	"fmt"
	"log"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

func ExampleOutline() {
	// The guard fails to flee, aims, and is two seconds into its shot.
	world := castle.World{{Hurt: true, Flee: bt.Failure, Alarmed: true, Aim: bt.Success}}
	var guard castle.GuardTree
	guard.Plug("Weapon", castle.SwordBehavior())
	for _, now := range []time.Duration{0, 2 * time.Second} {
		if _, err := guard.Tick(&world, 0, now); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Print(guard.String())
	// Output:
	// > Forever [holding]
	// >   Select [holding]
	//       when(hurt, cooldown(5s)) => task(flee) [cooling 3s]
	// >     when(alarmed) => attack [holding]
	//         task(aim)
	// >       Commit [holding]
	// >         task(shoot)
	//       when(plugged(Weapon)) => Socket(Weapon)
	//         Sword: Sequence
	//           task(aim)
	//           task(shoot, Graceful)
	//       task(patrol)
}

func ExampleCount() {
	world := castle.World{{}, {Aim: bt.Failure}, {Aim: bt.Success}}
	var swords castle.SwordBatch
	swords.Observe(true)
	if err := swords.Tick(&world, len(world), 0); err != nil {
		log.Fatal(err)
	}
	for _, c := range swords.Counts() {
		fmt.Println(c.Source, c.Success, c.Running, c.Failure, c.Name)
	}
	// Output:
	// castle.bt:13 0 2 1 Sequence
	// castle.bt:13 1 1 1 task(aim)
	// castle.bt:13 0 1 0 task(shoot, Graceful)
}
