package sleep

import (
	"fmt"
	"log"
	"time"
)

const frame = 50 * time.Millisecond

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example_signals() {
	var guards GuardBatch
	keep := NewKeep(2)

	check(guards.Tick(keep, 2, 0))
	check(guards.Tick(keep, 2, 1*frame))
	fmt.Println(guards.Awake(), "awake")
	fmt.Println(guards.Due())

	keep.Health[1] = 10
	guards.Signal(1, Hit)
	check(guards.Tick(keep, 2, 2*frame))

	guards.Broadcast(Alarm)
	check(guards.Tick(keep, 2, 3*frame))
	// Unordered output:
	// 0 awake
	// 250ms true
	// 1 flees
	// 0 runs to the gate
	// 1 flees
}

func Example_audit() {
	var guards GuardBatch
	keep := NewKeep(2)

	guards.SetAudit(true)
	check(guards.Tick(keep, 2, 0))
	keep.Health[1] = 10 // and no signal
	fmt.Println(guards.Tick(keep, 2, frame))
	// Output:
	// keep.bt:3: when(hurt, on: Hit): agent 1: the answer has changed, and no signal that it names with on: was sent
}

func Example_spreading() {
	var lookouts LookoutBatch
	keep := NewKeep(1000)
	for ; keep.Now < 7*frame; keep.Now += frame {
		keep.Looks = 0
		check(lookouts.Tick(keep, 1000, keep.Now))
		fmt.Print(keep.Looks, " ")
	}
	// Output: 1000 200 200 200 200 200 200
}

func Example_inbox() {
	var clerks ClerkBatch
	keep := NewKeep(1)
	check(clerks.Tick(keep, 1, 0))

	post := func(i int, letter string) {
		keep.Inbox[i] = append(keep.Inbox[i], letter)
		clerks.Signal(i, Mail)
	}
	post(0, "the king")
	post(0, "the cook")
	for _, due := clerks.Due(); due; _, due = clerks.Due() {
		check(clerks.Tick(keep, 1, 0))
	}
	// Output:
	// 0 answers the king
	// 0 answers the cook
}
