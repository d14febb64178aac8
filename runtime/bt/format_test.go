package bt_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/saving/quest"
)

// envelope is a snapshot as docs/format.md describes it, for another implementation of CBOR to read and write.
type envelope struct {
	_        struct{} `cbor:",toarray"`
	Name     string
	Version  int
	Body     snapshotBody
	Checksum []byte
}

type snapshotBody struct {
	_        struct{} `cbor:",toarray"`
	Trees    [][][]any
	Roster   int
	IDs      []uint64
	Controls []byte
	Clocks   []any
	States   []cbor.RawMessage
	Departed []cbor.RawMessage
}

func openEnvelope(t testing.TB, data []byte) (e envelope) {
	t.Helper()
	if err := cbor.Unmarshal(data, &e); err != nil {
		t.Fatal(err)
	}
	return e
}

func (e envelope) bytes(t testing.TB) []byte {
	t.Helper()
	data, err := cbor.Marshal(cbor.Tag{Number: 55799, Content: e})
	if err != nil {
		t.Fatal(err)
	}
	return resealed(data)
}

// resealed returns bytes with the checksum that they should have.
func resealed(data []byte) []byte {
	content := slices.Clone(data[:max(0, len(data)-5)])
	return binary.BigEndian.AppendUint32(append(content, 0x44), crc32.Checksum(content, crc32.MakeTable(crc32.Castagnoli)))
}

func TestAnotherImplementationReadsAndWritesTheSameBytes(t *testing.T) {
	data := mustSave(t, newParty(t, 100, 30))
	e := openEnvelope(t, data)
	if e.Name != "btgen" || e.Version != 2 || len(e.Body.Trees) != 3 || len(e.Body.States) != 100 {
		t.Errorf("got %q version %d, with %d trees and %d states", e.Name, e.Version, len(e.Body.Trees), len(e.Body.States))
	}
	if !bytes.Equal(e.bytes(t), data) {
		t.Error("writing it again gives other bytes")
	}
}

func TestALaterVersionIsRefused(t *testing.T) {
	var b quest.MarchBatch
	e := openEnvelope(t, mustSave(t, &b))
	e.Version++
	wantRefusal(t, b.UnmarshalBinary(e.bytes(t)), bt.ErrVersion, "version 3")
}

func allocatedBy(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestDamageIsRefusedAndChangesNothing(t *testing.T) {
	data, target := mustSave(t, newParty(t, 10, 30)), newParty(t, 5, 12)
	before := mustSave(t, target)
	for k := range data {
		flipped := slices.Clone(data)
		flipped[k] ^= 1 << (k % 8)
		for _, damaged := range [][]byte{flipped, data[:k], resealed(data[:k])} {
			_, err := target.Restore(damaged, questTools)
			wantRefusal(t, err, bt.ErrDamaged)
		}
	}
	if !bytes.Equal(mustSave(t, target), before) {
		t.Error("the target has changed")
	}
}

// Each byte in turn becomes the head of an array, a map or a string of four thousand million items.
func TestHugeSizesAllocateLittle(t *testing.T) {
	data := mustSave(t, newParty(t, 10, 30))
	for _, head := range []byte{0x9a, 0xba, 0x5a, 0x7a} {
		var forged [][]byte
		for k := range data {
			forged = append(forged, resealed(slices.Concat(data[:k], []byte{head, 0xff, 0xff, 0xff, 0xff}, data[k+1:])))
		}
		spent := allocatedBy(func() {
			for _, f := range forged {
				_, _ = new(quest.QuestBatch).Restore(f, questTools) // a few land in bytes that mean nothing
			}
		})
		if each := spent / len(forged); each > 16*len(data) {
			t.Errorf("head %#x: %d bytes took %d of memory", head, len(data), each)
		}
	}
}

func TestManySmallAgentsAreCheckedBeforeTheyGetMemory(t *testing.T) {
	const agents = 100_000
	e := openEnvelope(t, mustSave(t, newParty(t, 1, 0)))
	e.Body.Roster, e.Body.Controls = 2, make([]byte, agents)
	e.Body.States = slices.Repeat([]cbor.RawMessage{{0x9f, 0, 0xff}}, agents)
	data := e.bytes(t)
	spent := allocatedBy(func() { wantRefusal(t, new(quest.QuestBatch).UnmarshalBinary(data), bt.ErrDamaged) })
	if spent > len(data) {
		t.Errorf("%d bytes took %d of memory", len(data), spent)
	}
}

func TestImpossibleSnapshotsAreRefused(t *testing.T) {
	data := savedWithIDs(t, strolling(t, false, 1, 2))
	for reason, forge := range map[string]func(*snapshotBody){
		"the same id":             func(b *snapshotBody) { b.IDs[1] = b.IDs[0] },
		"numbers of agents":       func(b *snapshotBody) { b.IDs = b.IDs[:1] },
		"outcome is impossible":   func(b *snapshotBody) { b.Controls[0] = byte(bt.Succeeded) },
		"rests where none can":    func(b *snapshotBody) { b.States[0] = cbor.RawMessage{0x9f, 2, 0xff} },
		"describes no tree":       func(b *snapshotBody) { b.Trees = b.Trees[:0] },
		"no proper root":          func(b *snapshotBody) { b.Trees[0] = b.Trees[0][:1] },
		"does not end":            func(b *snapshotBody) { b.States[0] = cbor.RawMessage{0x9f, 0, 0, 0xff} },
		"number is out of range":  func(b *snapshotBody) { b.Roster = 99 },
		"item has the wrong type": func(b *snapshotBody) { b.Trees[0][1][2] = 5 },
	} {
		e := openEnvelope(t, data)
		forge(&e.Body)
		wantRefusal(t, new(quest.StrollBatch).UnmarshalBinary(e.bytes(t)), bt.ErrDamaged, reason)
	}
}

// FuzzRestore reads bytes as they are, and behind a corrected checksum. What is refused must
// change nothing. What is accepted must be CBOR, and give agents that can be ticked and saved.
func FuzzRestore(f *testing.F) {
	p := newParty(f, 12, 20)
	f.Add(mustSave(f, p), false)
	for i := range p.size {
		agent, _ := p.MarshalAgent(i)
		f.Add(agent, i%2 == 0)
	}
	f.Add(mustSave(f, partyOf(f, new(quest.VigilBatch), 8, 20)), false)
	f.Add(mustSave(f, partyOf(f, new(quest.VigilBatch), 4, 20)), true)
	func() {
		defer func() { _ = recover() }()
		_ = p.Tick(nil, p.size, time.Hour) // the leaves need a world, so this leaves agents broken, with hooks due
	}()
	f.Add(mustSave(f, p), false)
	f.Add(savedWithIDs(f, strolling(f, false, 1, 2)), false)
	f.Add(mustSave(f, strolling(f, true, 1, 2)), true)

	f.Fuzz(func(t *testing.T, data []byte, migrate bool) {
		sealed := resealed(data)
		if !bytes.Equal(sealed, data) {
			wantRefusal(t, new(quest.QuestBatch).UnmarshalBinary(data), bt.ErrDamaged)
		}
		options := bt.RestoreOptions{Shift: time.Duration(len(data) % 2), Migrate: migrate, Behaviors: questTools.Behaviors}
		accepts := func(target restorable) bool {
			before := mustSave(t, target)
			if _, err := target.Restore(sealed, options); err != nil {
				if !bytes.Equal(mustSave(t, target), before) {
					t.Fatalf("the target has changed, after %v", err)
				}
				return false
			}
			if err := cbor.Wellformed(sealed); err != nil && !migrate { // a migration passes over values unread
				t.Fatal(err)
			}
			return true
		}
		// Plugs may form a circle, so a tick may return an error.
		goOn := func(target restorable, tick func(*quest.World, time.Duration)) {
			for w := (quest.World{Tick: 20}); w.Tick < 23; w.Tick++ {
				tick(&w, time.Hour+time.Duration(w.Tick)*quest.TickLength)
			}
			mustRestore(t, target, mustSave(t, target), questTools)
		}
		if tree := new(quest.QuestTree); accepts(tree) {
			goOn(tree, func(w *quest.World, now time.Duration) { _, _ = tree.Tick(w, len(data)%12, now) })
		}
		for _, batch := range []questers{new(quest.QuestBatch), new(quest.VigilBatch)} {
			if partyOf(t, batch, 1, 1); accepts(batch) {
				goOn(batch, func(w *quest.World, now time.Duration) { _ = batch.Tick(w, batch.Len(), now) })
				for i := range batch.Len() {
					batch.Cancel(new(quest.World), i)
				}
			}
		}
		accepts(new(quest.StrollBatch))
	})
}
