package play

import (
	"errors"
	"fmt"
	"slices"

	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/runtime/bt"
)

// maxErrors is how many errors a tick reports before it only counts them.
const maxErrors = 100

// report is a tick's error, taken apart.
type report struct {
	first  map[int]error // by agent
	missed map[int]error // by agent: what the audit found
	others int           // agents that batch leaves failed without naming them
	cut    bool          // there were too many errors to report
}

func readReport(failed error) (report, error) {
	r := report{first: map[int]error{}, missed: map[int]error{}}
	err := r.add(failed)
	return r, err
}

func (r *report) add(failed error) error {
	if failed == nil {
		return nil
	}
	if joined, ok := failed.(interface{ Unwrap() []error }); ok {
		parts := joined.Unwrap()
		if len(parts) == maxErrors+1 && !errors.As(parts[maxErrors], new(*bt.Error)) {
			r.cut, parts = true, parts[:maxErrors]
		}
		for _, part := range parts {
			if err := r.add(part); err != nil {
				return err
			}
		}
		return nil
	}
	leaf, ok := errors.AsType[*bt.Error](failed)
	if ok && errors.Is(leaf, bt.ErrMissedSignal) {
		r.missed[leaf.Agent.(int)] = leaf
		return nil
	}
	if !ok || !slices.Contains([]error{probe.ErrScripted, bt.ErrStatus, bt.ErrNegative, bt.ErrWeight}, leaf.Err) {
		return fmt.Errorf("an error that no script causes: %w", failed)
	}
	if i := leaf.Agent.(int); r.first[i] == nil {
		r.first[i] = leaf
	}
	r.others += leaf.Others
	return nil
}

// covers checks that the errors are enough for all agents that should have one.
func (r *report) covers(step Step) error {
	erred := 0
	for _, turn := range step.Turns {
		if turn.Erred {
			erred++
		}
	}
	if covered := len(r.first) + r.others; covered < erred && !r.cut {
		return fmt.Errorf("the errors cover %d agents, want %d", covered, erred)
	}
	return nil
}
