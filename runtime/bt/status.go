package bt

import "strconv"

// Status is what a tick of a node gives. The zero value is no status.
type Status uint8

// The statuses.
const (
	Success Status = iota + 1
	Failure
	Running
)

// Valid reports whether s is Success, Failure or Running.
func (s Status) Valid() bool { return s-Success <= Running-Success }

// String returns "success", "failure" or "running".
func (s Status) String() string {
	switch s {
	case Success:
		return "success"
	case Failure:
		return "failure"
	case Running:
		return "running"
	}
	return "Status(" + strconv.Itoa(int(s)) + ")"
}

// StatusOf returns Success if ok, and Failure if not.
func StatusOf(ok bool) Status {
	if ok {
		return Success
	}
	return Failure
}

// Outcome is how a run ended. It is zero while the run has not ended.
type Outcome uint8

// The outcomes. Succeeded and Failed are Success and Failure, converted.
const (
	Succeeded Outcome = iota + 1
	Failed
	Canceled
)

// String returns "succeeded", "failed", "canceled" or, for zero, "not ended".
func (o Outcome) String() string {
	switch o {
	case 0:
		return "not ended"
	case Succeeded:
		return "succeeded"
	case Failed:
		return "failed"
	case Canceled:
		return "canceled"
	}
	return "Outcome(" + strconv.Itoa(int(o)) + ")"
}
