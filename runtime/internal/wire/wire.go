// Package wire reads and writes the primitives of a snapshot, and the envelope around it.
// Numbers are the varints of encoding/binary, and the checksum is CRC-32C.
package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"time"
)

// Version is the format that this release writes. The envelope is the same in every version.
const Version = 1

const magic = "btgs"

// The errors of reading.
var (
	ErrDamaged = errors.New("bt: the snapshot is damaged")
	ErrVersion = errors.New("bt: the snapshot is in a format that this release cannot read")
)

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// Begin appends the start of an envelope.
func Begin(b []byte) []byte { return binary.AppendUvarint(append(b, magic...), Version) }

// Seal appends the end of the envelope that begins at b[start].
func Seal(b []byte, start int) []byte {
	return binary.LittleEndian.AppendUint32(b, checksum(b[start:]))
}

// Open checks an envelope and returns a reader of its contents.
func Open(data []byte) (Reader, error) {
	end := len(data) - crc32.Size
	switch {
	case end < len(magic) || !bytes.HasPrefix(data, []byte(magic)):
		return Reader{}, fmt.Errorf("%w: it does not begin as a snapshot does", ErrDamaged)
	case checksum(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return Reader{}, fmt.Errorf("%w: its checksum is wrong, so it was cut short or changed", ErrDamaged)
	}
	r := NewReader(data[len(magic):end])
	if version := r.Uint(); r.err == nil && version != Version {
		return Reader{}, fmt.Errorf("%w: it has version %d, and this release reads version %d", ErrVersion, version, Version)
	}
	return r, r.err
}

// AppendInt appends a count or an index, for Reader.Below or Reader.Count.
func AppendInt(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

// AppendBool appends 1 or 0.
func AppendBool(b []byte, on bool) []byte {
	if on {
		return append(b, 1)
	}
	return append(b, 0)
}

// AppendBytes appends a length and that many bytes.
func AppendBytes[T string | []byte](b []byte, data T) []byte {
	return append(AppendInt(b, len(data)), data...)
}

// Never is the time before any clock's reading, which a cooldown has until it is first set.
const Never time.Duration = math.MinInt64

// AppendTime appends a moment as its zigzag form plus one, which makes Never a single zero.
func AppendTime(b []byte, t time.Duration) []byte {
	return binary.AppendUvarint(b, uint64(t<<1^t>>63)+1)
}

// shifted saturates, and leaves the two ends of time where they are.
func shifted(t, shift time.Duration) time.Duration {
	switch sum := t + shift; {
	case t == Never || t == math.MaxInt64:
		return t
	case shift > 0 && sum < t:
		return math.MaxInt64
	case shift < 0 && sum > t:
		return Never
	default:
		return sum
	}
}
