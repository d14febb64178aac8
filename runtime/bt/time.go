package bt

import (
	"encoding/binary"
	"math"
	"time"
)

// Time is a moment on the game's clock, as generated code stores it. It is bytes so that
// states need no padding, and its zero value is earlier than any clock's reading.
type Time [8]byte

// Get returns the moment.
func (t *Time) Get() time.Duration { return time.Duration(binary.LittleEndian.Uint64(t[:]) ^ 1<<63) }

// Set stores a moment.
func (t *Time) Set(d time.Duration) { binary.LittleEndian.PutUint64(t[:], uint64(d)^1<<63) }

// After returns now + length, or the latest time if that would wrap. It is for generated code.
func After(now, length time.Duration) time.Duration {
	if now+length < now {
		return math.MaxInt64
	}
	return now + length
}

// Seconds rounds to the nearest nanosecond and saturates. For a negative number
// or NaN its result is negative. It is for generated code.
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

// Saturate converts an unsigned length or count without wrapping. It is for generated code.
func Saturate(n uint64) int64 { return int64(min(n, math.MaxInt64)) }
