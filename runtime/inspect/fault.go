package inspect

import (
	"errors"
	"slices"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/label"
)

const maxFaults = 50

// leafError is one error of a leaf.
type leafError struct {
	Node    string `json:"node"`
	Source  string `json:"source"`
	Message string `json:"message"`
}

func newLeafError(e *bt.Error) leafError {
	return leafError{label.Plain(e.Node), label.Plain(e.Source), label.Plain(e.Err.Error())}
}

// fault is the last error of one node, and how many it has had.
type fault struct {
	leafError
	Now   float64 `json:"now"`
	Times int     `json:"times"`
}

// leafErrors takes apart what Tick returned.
func leafErrors(err error) (found []*bt.Error) {
	var joined interface{ Unwrap() []error }
	if !errors.As(err, &joined) {
		return nil
	}
	for _, part := range joined.Unwrap() {
		if e, ok := errors.AsType[*bt.Error](part); ok {
			found = append(found, e)
		}
	}
	return found
}

// addFaults returns faults with a tick's errors added. It leaves faults alone, since requests may be reading it.
func addFaults(faults []fault, t tick) []fault {
	if len(t.errors) > 0 {
		faults = slices.Clone(faults)
	}
	for _, e := range t.errors {
		next := fault{newLeafError(e), t.now, 1 + e.Others}
		if k := slices.IndexFunc(faults, func(f fault) bool { return f.Node == next.Node && f.Source == next.Source }); k >= 0 {
			next.Times += faults[k].Times
			faults[k] = next
		} else {
			faults = append(faults, next)
		}
	}
	return faults[max(0, len(faults)-maxFaults):]
}
