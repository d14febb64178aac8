package overlay_test

import (
	"fmt"
	"image"
	"log"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
	"github.com/btgen/btgen/runtime/overlay"
)

func ExamplePanel_Text() {
	world := castle.World{{}, {Aim: bt.Failure}, {Aim: bt.Success}, {Aim: bt.Success, Shoot: bt.Success}}
	var swords castle.SwordBatch
	swords.Observe(true)
	if err := swords.Tick(&world, len(world), 0); err != nil {
		log.Fatal(err)
	}

	panel := overlay.Panel{Title: "Sword"}
	fmt.Print(panel.Text(swords.Counts()))
	// Output:
	// Sword                                          + success  > running  x failure
	// Sequence                 +++++>>>>>>>>>>xxxxx          1          2          1
	//   task(aim)              ++++++++++>>>>>xxxxx          2          1          1
	//   task(shoot, Graceful)  +++++>>>>>                    1          1          .
}

// Size helps to put the panel in another corner than the top left.
func ExamplePanel_Draw() {
	screen := image.NewRGBA(image.Rect(0, 0, 1280, 720))
	var guards castle.GuardBatch
	guards.Observe(true)

	var panel overlay.Panel
	counts := guards.Counts()
	covered := panel.Draw(screen, screen.Bounds().Max.Sub(panel.Size(counts)), counts)
	fmt.Println(covered.Max, covered.In(screen.Bounds()))
	// Output: (1280,720) true
}

func ExamplePanel_asleep() {
	world := make(castle.World, 1200)
	var sentries castle.SentryBatch
	sentries.Observe(true)
	for range 2 {
		if err := sentries.Tick(&world, len(world), 0); err != nil {
			log.Fatal(err)
		}
		sentries.Signal(7, castle.Alarm)
	}

	panel := overlay.Panel{Title: "Sentry"}
	panel.Asleep = sentries.Len() - sentries.Awake()
	fmt.Print(panel.Text(sentries.Counts()))
	// Output:
	// Sentry                               1,199 asleep          + success  > running  x failure
	// Select                               >>>>>>>>>>>>>>>>>>>>          .      1,200          .
	//   when(hurt, on: Hit) => task(flee)                                .          .          .
	//   when(signal: Alarm) => Sequence    >                             .          1          .
	//     act(shout)                       +                             1          .          .
	//     task(aim)                        >                             .          1          .
	//   Idle                               >>>>>>>>>>>>>>>>>>>>          .      1,199          .
}
