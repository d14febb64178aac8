package state

import (
	"encoding/binary"
	"time"
)

// Time is a moment on the game's clock. It is bytes so that states need no padding,
// and its zero value is earlier than any clock's reading.
type Time [8]byte

// Get returns the moment.
func (t *Time) Get() time.Duration { return time.Duration(binary.LittleEndian.Uint64(t[:]) ^ 1<<63) }

// Set stores a moment.
func (t *Time) Set(d time.Duration) { binary.LittleEndian.PutUint64(t[:], Rank(d)) }

// Rank returns the number that a Time holds for a moment. Later moments have larger ones.
func Rank(d time.Duration) uint64 { return uint64(d) ^ 1<<63 }
