package bttest

import (
	"fmt"
	"reflect"
	"regexp"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// Agree runs a test twice: with [New] giving the loaded tree, and then the generated one. It fails if the two differ
// after any tick in their status, their errors, their Why or their trace, or if the test's results are not deeply equal.
// So have test make its world anew, and return what shows the work of its leaves, such as that world or a log.
//
// A generated tree calls its leaves directly, so test cannot stub any. The calls that it sees are the loaded tree's both times.
func Agree[R any](t testing.TB, test func(t testing.TB) R) {
	t.Helper()
	a := &agreeing{TB: t}
	loaded := test(a)
	if len(a.records) == 0 {
		t.Fatal("bttest: the test under Agree made no Run: pass New the t that the test is given")
	}
	if t.Failed() {
		return
	}
	a.generated, a.made = true, 0
	generated := test(a)
	if a.made != len(a.records) {
		t.Fatalf("bttest: the test under Agree made %d Runs with the loaded tree, and %d with the generated one", len(a.records), a.made)
	}
	for _, r := range a.records {
		if len(r.events) > 0 {
			t.Errorf("the test ended sooner with the generated tree. With the loaded one it went on to\n%s", r.events[0].text)
		}
	}
	if !reflect.DeepEqual(loaded, generated) {
		t.Errorf("the test's result with the loaded tree is\n%+v\nand with the generated one\n%+v", loaded, generated)
	}
}

// agreeing is the t of a test under Agree.
type agreeing struct {
	testing.TB
	generated bool      // it is on its second run
	records   []*record // for each Run
	made      int       // how many Runs this run of the test has made
}

// record has what happened to a Run of the loaded tree, and is yet to happen to the generated one.
type record struct {
	generated bool
	events    []event
	calls     int // how many the events have together
}

func (r *record) onSecondRun() bool { return r != nil && r.generated }

// event is a tick, a cancel or a restart.
type event struct {
	text  string
	calls []Call
}

// recordOf returns the record for a test's next Run, or nil if it is not under Agree.
func recordOf(t testing.TB) *record {
	a, ok := t.(*agreeing)
	if !ok {
		return nil
	}
	a.made++
	if !a.generated {
		a.records = append(a.records, new(record))
	} else if a.made > len(a.records) {
		return &record{generated: true}
	}
	a.records[a.made-1].generated = a.generated
	return a.records[a.made-1]
}

// addresses differ from world to world.
var addresses = regexp.MustCompile(`\(0x[0-9a-f]+\)`)

// compare records what the loaded tree has just done, or checks that the generated one has done the same.
func (r *Run[W, A]) compare(what string, err error) {
	r.t.Helper()
	record := r.record
	if record == nil {
		return
	}
	text := addresses.ReplaceAllString(fmt.Sprintf("%s at %v: %v, error %v\n%v%v", what, r.now, r.status, err, r.Why(), r.Outline()), "")
	if !record.generated {
		record.events, record.calls = append(record.events, event{text, r.total[record.calls:]}), len(r.total)
		return
	}
	var want event
	if len(record.events) > 0 {
		want, record.events = record.events[0], record.events[1:]
	}
	if r.add(want.calls...); text != want.text {
		r.shown = true
		diff, _ := udiff.ToUnified("loaded", "generated", want.text, udiff.Lines(want.text, text), len(text)) // the edits are its own
		r.t.Fatalf("the generated tree does not agree with the loaded one:\n%s", diff)
	}
}
