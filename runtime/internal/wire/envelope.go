package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// Version is the format that this release writes. It reads every earlier one too.
const Version = 2

// The envelope is the same in every version: 55799(["btgen", version, body, checksum]).
// The tag says only that CBOR follows.
const (
	magic       = "\xd9\xd9\xf7\x84\x65btgen"
	trailerSize = 1 + crc32.Size
)

// The errors of reading.
var (
	ErrDamaged = errors.New("bt: the snapshot is damaged")
	ErrVersion = errors.New("bt: the snapshot is in a format that this release cannot read")
)

// trailer returns the item that ends an envelope: the CRC-32C of all that is before it.
func trailer(data []byte) (item [trailerSize]byte) {
	item[0] = byteString | crc32.Size
	binary.BigEndian.PutUint32(item[1:], crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
	return item
}

// Begin appends the start of an envelope. One item, the body, must follow.
func Begin(b []byte) []byte { return AppendUint(append(b, magic...), Version) }

// Seal appends the end of the envelope that begins at b[start].
func Seal(b []byte, start int) []byte {
	item := trailer(b[start:])
	return append(b, item[:]...)
}

// Open checks an envelope and returns a reader of its body.
func Open(data []byte) (Reader, error) {
	end := len(data) - trailerSize
	switch {
	case end < len(magic) || !bytes.HasPrefix(data, []byte(magic)):
		return Reader{}, fmt.Errorf("%w: it does not begin as a snapshot does", ErrDamaged)
	case trailer(data[:end]) != [trailerSize]byte(data[end:]):
		return Reader{}, fmt.Errorf("%w: its checksum is wrong, so it was cut short or changed", ErrDamaged)
	}
	r := NewReader(data[len(magic):end])
	version := r.Uint()
	if r.err == nil && (version < 1 || version > Version) {
		return Reader{}, fmt.Errorf("%w: it has version %d, and this release reads versions 1 to %d", ErrVersion, version, Version)
	}
	r.Version = int(version)
	return r, r.err
}
