package apitest_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest/guest"
)

const bloom = "Wait(1s), All => { Socket(Tool), Socket(Tool) }"

func TestAdmittedAgentsGoOn(t *testing.T) {
	bothBackEnds[apitest.BloomBatch](t, bloom, func(t *testing.T, fresh func() crowd) {
		there, here, actors := fresh(), fresh(), cast(1000)
		check(t, there.Tick(actors, 0))
		for i, a := range actors {
			must(here.Admit(a, must(there.MarshalAgent(i)), bt.RestoreOptions{}))
		}
		_, err := here.Admit(actors[500], must(there.MarshalAgent(0)), bt.RestoreOptions{})
		is(t, err, bt.ErrDuplicate)
		slices.Reverse(actors)
		check(t, here.Tick(actors, time.Second))
		equal(t, "the number whose Wait has ended", len(here.Finished()), 1000)
	})
}

func BenchmarkAdmit(b *testing.B) {
	var tree apitest.BloomTree
	must(tree.Tick(nil, 0))
	data := must(tree.MarshalBinary())
	for _, n := range []int{2000, 200_000} {
		actors := cast(n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				var batch apitest.BloomBatch
				for _, a := range actors {
					must(batch.Admit(a, data, bt.RestoreOptions{}))
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/agent")
		})
	}
}

// sealed replaces the last five bytes of a snapshot with its checksum.
func sealed(data []byte) []byte {
	content := slices.Clone(data[:len(data)-5])
	return binary.BigEndian.AppendUint32(append(content, 0x44), crc32.Checksum(content, crc32.MakeTable(crc32.Castagnoli)))
}

// mirrorWithHammer1 is a snapshot in version 1 of a Mirror that has not started, with a Hammer plugged in.
func mirrorWithHammer1() []byte {
	const value, start, socket, clock, plugs, rests = 1 << 6, 1 << 2, 1 << 9, 1 << 10, 1 << 11, 1 << 12
	trees := [][][]any{
		{{0, clock | plugs, "", "", "", "", "", "Mirror", ""}, {0, socket | rests, "Socket", "", "Tool", "", "", "Socket(Tool)", ""}},
		{{0, 0, "", "", "", "", "", "Hammer", ""}, {0, value | start | rests, "task", "Use", "", "", "{Name string}", "task", ""}},
	}
	state := cbor.RawMessage("\x9f\xf6\xa1\x64Tool\x01\x00\x00\xff")
	body := []any{trees, 0, []int{}, []byte{0}, []any{state}}
	return sealed(must(cbor.Marshal(cbor.Tag{Number: 55799, Content: []any{"btgen", 1, body, []byte("crc!")}})))
}

func TestTreesAreKnownByTheirPackages(t *testing.T) {
	own, guests := apitest.HammerBehavior(), guest.HammerBehavior()
	bt.Register(own)
	bt.Register(guests)
	var b, restored apitest.MirrorBatch
	actors := cast(2)
	check(t, b.TickSome(actors, nil, 0))
	b.Plug(0, "Tool", own)
	b.Plug(1, "Tool", guests)
	data := must(b.MarshalBinary())
	check(t, errors.Join(restored.UnmarshalBinary(data), restored.RebindInOrder(actors), restored.Tick(actors, 0)))
	equal(t, "the logs", logs(actors...), "hammer:start|saw:start")

	namesake := load(t, `tree Hammer(*Actor) { task(Use{Name: "mod"}) }`).Behavior()
	must(restored.Restore(data, bt.RestoreOptions{Behaviors: []bt.AnyBehavior{namesake}}))
	check(t, errors.Join(restored.RebindInOrder(actors), restored.Tick(actors, 0)))
	equal(t, "the logs beside a loaded tree of that name", logs(actors...), "hammer:start|saw:start")

	moved := sealed(bytes.Replace(data, []byte("apitest/guest"), []byte("visitor/guest"), 1))
	is(t, restored.UnmarshalBinary(moved), bt.ErrChanged)
	equal(t, "the number of changes", len(must(restored.Restore(moved, migrate)).Changes), 1)

	tree := new(apitest.MirrorTree)
	err := tree.UnmarshalBinary(mirrorWithHammer1())
	is(t, err, bt.ErrNoBehavior)
	equal(t, "whether it names both", strings.Contains(err.Error(), "fits the trees of both"), true)
	must(tree.Restore(mirrorWithHammer1(), bt.RestoreOptions{Behaviors: []bt.AnyBehavior{own}}))
	newRig(t, tree, nil).tick(bt.Running, "hammer:start")
}

func TestATreeGivenToCustomNeedsNoRegistering(t *testing.T) {
	p := load(t, "Custom(lathe)", names{"lathe": apitest.LatheBehavior()})
	for _, fresh := range []func() tree{func() tree { return new(apitest.WrappedTree) }, func() tree { return treeOf(p) }} {
		r := newRig(t, fresh(), nil)
		r.tick(bt.Running, "lathe:start")
		data := r.save()
		r.tree = fresh()
		check(t, r.tree.(interface{ UnmarshalBinary([]byte) error }).UnmarshalBinary(data))
		r.tick(bt.Running, "lathe:tick")
	}
}

func TestAnOldVersionInAnIdleSocketStopsNoSave(t *testing.T) {
	old, next := load(t, `tree Mod(*Actor) { task(Use{Name: "old"}) }`).Behavior(), load(t, `tree Mod(*Actor) { Succeed, task(Use{Name: "new"}) }`).Behavior()
	bothBackEnds[apitest.TesterBatch](t, `Select => { when(plugged(Bit)) => Socket(Bit), task(Use{Name: "hands"}) }`, func(t *testing.T, fresh func() crowd) {
		b, restored, actors := fresh(), fresh(), cast(2)
		check(t, b.TickSome(actors, nil, 0))
		b.Plug(0, "Bit", old)
		b.Plug(1, "Bit", old)
		check(t, b.Tick(actors, 0))
		b.Plug(0, "Bit", nil)
		b.Plug(1, "Bit", next)
		must(restored.Restore(must(b.MarshalBinary()), bt.RestoreOptions{Behaviors: []bt.AnyBehavior{next, old}})) // both are in use
		check(t, errors.Join(restored.RebindInOrder(actors), restored.Tick(actors, 0)))
		equal(t, "the logs", logs(actors...), "old:start old:canceled hands:start|old:start old:canceled new:start")

		must(b.Restore(must(restored.MarshalBinary()), bt.RestoreOptions{Behaviors: []bt.AnyBehavior{next}}))
		check(t, errors.Join(b.RebindInOrder(actors), b.Tick(actors, 0)))
		equal(t, "the logs", logs(actors...), "hands:tick|new:tick")
	})
}

func TestTreesAndBatchesSurviveJSON(t *testing.T) {
	type entity struct {
		Before int
		apitest.BloomTree
		Named  apitest.BloomTree
		Loaded dyn.Tree[bt.NoWorld, *actor]
		Batch  apitest.BloomBatch
		After  string
	}
	p, actors := load(t, bloom), cast(1)
	play := func(e *entity, now time.Duration) string {
		check(t, e.Batch.Tick(actors, now))
		return fmt.Sprint(must(e.Tick(nil, now)), must(e.Named.Tick(nil, now)), must(e.Loaded.Tick(none, nil, now)), e.Batch.Status(0))
	}
	saved, restored := &entity{Before: 3, After: "x", Loaded: dyn.NewTree(p)}, &entity{Loaded: dyn.NewTree(p)}
	equal(t, "the statuses", play(saved, 0), "running running running running")
	data := must(json.Marshal(saved))
	check(t, errors.Join(json.Unmarshal(data, restored), restored.Batch.RebindInOrder(actors)))
	equal(t, "the fields beside them", fmt.Sprint(restored.Before, restored.After), "3x")
	equal(t, "the statuses", play(restored, time.Second), "failure failure failure failure")

	is(t, json.Unmarshal(data, new(entity)), dyn.ErrNoProgram)
}

// encoding/json silently leaves out embedded fields that have one name.
func TestTwoEmbeddedTreesSurviveJSON(t *testing.T) {
	type entity struct {
		apitest.BloomTree
		apitest.HammerTree
	}
	var saved, restored entity
	must(saved.BloomTree.Tick(nil, 0))
	must(saved.HammerTree.Tick(new(actor), 0))
	check(t, json.Unmarshal(must(json.Marshal(saved)), &restored))
	equal(t, "the first", restored.BloomTree.String(), saved.BloomTree.String())
	equal(t, "the second", restored.HammerTree.String(), saved.HammerTree.String())
}

func TestAClockThatRunsBackwardsIsRefused(t *testing.T) {
	refused := func(r *rig) {
		r.Helper()
		before := r.save()
		_, err := r.Tick(r.actor, r.now-1)
		is(r.T, err, bt.ErrClock)
		equal(r.T, "whether it names Shift", strings.Contains(err.Error(), "Shift"), true)
		same(r.T, "the state", r.save(), before...)
	}
	for _, text := range []string{"Wait(10s)", "Timeout(10s) => { task(step) }", "task(Sweep)", "Select => { when(cooldown(1s)) => task(step) }", "Custom(bloom)"} {
		p := load(t, text, names{"bloom": apitest.BloomBehavior()})
		bothLoaded(t, p, func(r *rig) {
			r.now = 3 * time.Hour
			must(r.try())
			refused(r)
			r.moveTo(p, bt.RestoreOptions{})
			refused(r)
			r.moveTo(p, bt.RestoreOptions{Shift: -r.now})
			equal(r.T, "the status", must(r.Tick(r.actor, 0)), bt.Running)
		})
	}
	bothWays(t, new(apitest.BloomTree), new(apitest.BloomBatch), func(r *rig) {
		r.tick(bt.Running, "")
		refused(r)
		r.Restart(r.actor) // now no time is held
		r.now = -time.Hour
		r.tick(bt.Running, "")
	})
}

func TestTheClockOfAgentsThatLeaveDoesNotMatter(t *testing.T) {
	var b apitest.BloomBatch
	old, next := cast(2), cast(2)
	check(t, b.Tick(old, time.Hour))
	is(t, b.Tick(append(old[1:], next...), 0), bt.ErrClock)
	equal(t, "the size", b.Len(), 2)
	check(t, errors.Join(b.Tick(next, 0), b.Tick(next, time.Second)))
	same(t, "Finished", b.Finished(), 1, 0)
}
