package btimpl

import (
	"math"
	"time"
)

// After returns now + length, or the latest time if that would wrap.
func After(now, length time.Duration) time.Duration {
	if now+length < now {
		return math.MaxInt64
	}
	return now + length
}

// Seconds rounds to the nearest nanosecond and saturates. For a negative number
// or NaN its result is negative.
func Seconds(seconds float64) time.Duration {
	if !(seconds >= 0) {
		return -1
	}
	if seconds >= math.MaxInt64/1e9 {
		return math.MaxInt64
	}
	whole, fraction := math.Modf(seconds) // apart, so that long lengths keep their nanoseconds
	return After(time.Duration(whole)*time.Second, time.Duration(math.Round(fraction*1e9)))
}

// Saturate converts an unsigned length or count without wrapping.
func Saturate(n uint64) int64 { return int64(min(n, math.MaxInt64)) }

// NextBeat returns the first of beat and its successors that is after now, given that beat is not. With no period that is now.
func NextBeat(beat, period, now time.Duration) time.Duration {
	if period == 0 {
		return now
	}
	return After(now, period-time.Duration((uint64(now)-uint64(beat))%uint64(period)))
}
