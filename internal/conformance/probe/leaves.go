package probe

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// Test is a condition that passes while input is set, or the other way round if its name ends in "/k".
func (w *World) Test(i int, name, input string, logged bool) bool {
	if logged {
		w.log(i, name, "")
	}
	return w.has(i, input) != strings.HasSuffix(name, "/k")
}

// Do is an act that succeeds.
func (w *World) Do(i int, name string) { w.log(i, name, "") }

// Try is an act that returns usual unless it is scripted.
func (w *World) Try(i int, name string, usual bool) bool {
	w.log(i, name, "")
	status := w.status(i, name)
	return status == bt.Success || usual && status != bt.Failure
}

// Work is a task that runs until it is scripted to end.
func (w *World) Work(i int, name string) bt.Status {
	w.log(i, name, "")
	return w.status(i, name)
}

// Watch is like Work, and logs what its bt.Task says.
func (w *World) Watch(i int, t bt.Task, name string) bt.Status {
	event := name
	if t.Interrupted() {
		event += "!"
	}
	w.log(i, event, fmt.Sprintf("(%t,%v,%v)", t.First(), t.Elapsed(), t.Now()))
	return w.status(i, name)
}

func (w *World) status(i int, name string) bt.Status {
	switch w.script(i, name) {
	case "ok":
		return bt.Success
	case "fail":
		return bt.Failure
	case "bad":
		return bt.Status(i % 2 * 200) // below and above the valid ones
	}
	return bt.Running
}

// Halt is a halt hook.
func (w *World) Halt(i int, name string) { w.log(i, "halt:"+name, "") }

// Number is a score, a roll or a number of seconds, and 0 unless it is scripted.
// Calls in a row take turns among the numbers of an input such as "0.1,0.9".
func (w *World) Number(i int, name string) float64 {
	if w.Detailed {
		w.log(i, name, "")
	}
	numbers := strings.Split(w.script(i, name), ",")
	value, _ := strconv.ParseFloat(numbers[len(w.Logs[i])%len(numbers)], 64)
	return value
}

// Length is Number as a duration, the longest one for "inf", and negative for "nan".
func (w *World) Length(i int, name string) time.Duration {
	seconds := w.Number(i, name)
	switch {
	case math.IsInf(seconds, 1):
		return math.MaxInt64
	case math.IsNaN(seconds):
		return -1
	}
	return time.Duration(seconds * float64(time.Second))
}

// Count is Number as an integer.
func (w *World) Count(i int, name string) int { return int(w.Number(i, name)) }

// TestErr is Test with an error result.
func (w *World) TestErr(i int, name, input string, logged bool) (bool, error) {
	return w.Test(i, name, input, logged), w.err(i, name)
}

// DoErr is Do with an error result.
func (w *World) DoErr(i int, name string) error {
	w.Do(i, name)
	return w.err(i, name)
}

// TryErr is Try with an error result.
func (w *World) TryErr(i int, name string, usual bool) (bool, error) {
	return w.Try(i, name, usual), w.err(i, name)
}

// WorkErr is Work with an error result.
func (w *World) WorkErr(i int, name string) (bt.Status, error) {
	return w.Work(i, name), w.err(i, name)
}

// WatchErr is Watch with an error result.
func (w *World) WatchErr(i int, t bt.Task, name string) (bt.Status, error) {
	return w.Watch(i, t, name), w.err(i, name)
}

// NumberErr is Number with an error result. The number beside an error is not 0.
func (w *World) NumberErr(i int, name string) (float64, error) {
	value := w.Number(i, name)
	if err := w.err(i, name); err != nil {
		return 7, err
	}
	return value, nil
}

// LengthErr is Length with an error result.
func (w *World) LengthErr(i int, name string) (time.Duration, error) {
	return w.Length(i, name), w.err(i, name)
}

// CountErr is Count with an error result.
func (w *World) CountErr(i int, name string) (int, error) {
	return w.Count(i, name), w.err(i, name)
}
