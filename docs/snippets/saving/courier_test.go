package saving

import (
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/btgen/btgen/runtime/bt"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example_tree() {
	courier := &Courier{ID: 7}
	var tree RoundTree
	_, err := tree.Tick(courier, 0)
	check(err)

	data, err := tree.MarshalBinary()
	check(err)

	var restored RoundTree
	check(restored.UnmarshalBinary(data))

	_, err = restored.Tick(courier, time.Second)
	check(err)
	// Output:
	// courier 7 is at the mill
	// courier 7 is at the inn
}

func Example_rebind() {
	var batch RoundBatch
	check(batch.Tick([]*Courier{{ID: 7}, {ID: 8}}, 0))

	data, err := batch.MarshalWithIDs(courierID)
	check(err)

	couriers := []*Courier{{ID: 8}}
	var restored RoundBatch
	check(restored.UnmarshalBinary(data))
	gone, err := restored.Rebind(couriers, courierID)
	check(err)

	fmt.Println("gone:", gone)
	check(restored.Tick(couriers, time.Second))
	// Unordered output:
	// courier 7 is at the mill
	// courier 8 is at the mill
	// gone: [7]
	// courier 8 is at the inn
}

func Example_move() {
	const thereNow, hereNow = time.Hour, time.Minute
	var there, here RoundBatch
	check(there.Tick([]*Courier{{ID: 7}}, thereNow))

	data, err := there.MarshalAgent(0)
	check(err)

	arrival := &Courier{ID: 7}
	_, err = here.Admit(arrival, data, bt.RestoreOptions{Shift: hereNow - thereNow})
	check(err)

	check(here.Tick([]*Courier{arrival}, hereNow+time.Second))
	// Output:
	// courier 7 is at the mill
	// courier 7 is at the inn
}

func Example_migrate() {
	resting, walking := &Courier{ID: 7}, &Courier{ID: 8}
	var old RoundBatch
	check(old.Tick([]*Courier{resting}, 0))
	check(old.Tick([]*Courier{resting, walking}, time.Second))
	data, err := old.MarshalWithIDs(courierID)
	check(err)

	var batch NewRoundBatch
	migration, err := batch.Restore(data, bt.RestoreOptions{Migrate: true})
	check(err)
	fmt.Println(strings.Join(migration.Changes, "\n"))
	fmt.Println("restarted:", migration.Restarted)
	// Unordered output:
	// courier 7 is at the mill
	// courier 7 is at the inn
	// courier 8 is at the mill
	// NewRound: "rest" in "Sequence" is gone
	// NewRound: "act(report)" in "Sequence" is new
	// restarted: [0]
}

func Example_rollback() {
	couriers := []*Courier{{ID: 7}}
	var live, confirmed RoundBatch
	check(live.Tick(couriers, 0))

	check(confirmed.CopyFrom(&live))
	check(live.Tick(couriers, time.Second)) // on a guess
	check(live.CopyFrom(&confirmed))
	check(live.Tick(couriers, time.Second)) // again, with the real inputs
	// Output:
	// courier 7 is at the mill
	// courier 7 is at the inn
	// courier 7 is at the inn
}

func Example_format() {
	var tree RoundTree
	_, err := tree.Tick(&Courier{ID: 7}, 0)
	check(err)
	data, err := tree.MarshalBinary()
	check(err)
	text, err := cbor.Diagnose(data)
	check(err)
	fmt.Println(strings.NewReplacer(`[[[[`, "[[[\n[", `]], [0`, "]],\n[0", `]], [1`, "]],\n[1", `]]], 0`, "]]],\n0").Replace(text))
	// Output:
	// courier 7 is at the mill
	// 55799(["btgen", 2, [[[
	// [0, 0, "", "github.com/btgen/btgen/docs/snippets/saving", "Round", "", []],
	// [0, 0, "Sequence", "", "Sequence", "", []],
	// [1, 4096, "task", "Walk", "task(Walk{route: []string{\"mill\", \"inn\"}})", "", [["struct", "Struct", 0, "", "{route []string; next time}"], ["started", "Time", 0, "", ""]]],
	// [1, 45056, "Wait", "", "rest", "", [["deadline", "Time", 0, "", ""]]]]],
	// 0, [], h'00', [0], [[_ 4, [["inn"], 1000000000], 0]], []], h'12dbce1b'])
}
