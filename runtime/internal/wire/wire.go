// Package wire reads and writes the part of CBOR (RFC 8949) that snapshots use, and the envelope around one.
package wire

import (
	"encoding/binary"
	"math"
	"time"
	"unicode/utf8"
)

// The first byte of an item has its major type in the top three bits.
const (
	unsigned byte = iota << 5
	negative
	byteString
	textString
	array
	mapping
	_ // a tag
	simple
	majorBits = simple
)

// The other five bits hold a small number, or say how many bytes of a larger one follow.
const (
	oneByte = 24 + iota
	twoBytes
	fourBytes
	eightBytes
)

// First bytes with a meaning of their own.
const (
	falseByte   = simple | 20
	trueByte    = simple | 21
	nullByte    = simple | 22
	float32Byte = simple | fourBytes
	float64Byte = simple | eightBytes
	openByte    = array | 31 // of an array whose length is not given
	closeByte   = simple | 31
)

// Never is the time before any clock's reading, which a cooldown has until it is first set.
const Never time.Duration = math.MinInt64

func appendHead(b []byte, major byte, n uint64) []byte {
	if n < oneByte {
		return append(b, major|byte(n))
	}
	return appendLongHead(b, major, n)
}

func appendLongHead(b []byte, major byte, n uint64) []byte {
	switch {
	case n <= math.MaxUint8:
		return append(b, major|oneByte, byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(b, major|twoBytes), uint16(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(b, major|fourBytes), uint32(n))
	}
	return binary.BigEndian.AppendUint64(append(b, major|eightBytes), n)
}

// AppendUint appends an integer that is not negative.
func AppendUint(b []byte, n uint64) []byte { return appendHead(b, unsigned, n) }

// AppendInt appends any integer.
func AppendInt(b []byte, n int64) []byte {
	if n < 0 {
		return appendHead(b, negative, uint64(^n))
	}
	return appendHead(b, unsigned, uint64(n))
}

// AppendFloat appends a number of 32 or 64 bits.
func AppendFloat(b []byte, x float64, bits int) []byte {
	if bits == 32 {
		return binary.BigEndian.AppendUint32(append(b, float32Byte), math.Float32bits(float32(x)))
	}
	return binary.BigEndian.AppendUint64(append(b, float64Byte), math.Float64bits(x))
}

// AppendBool appends true or false.
func AppendBool(b []byte, on bool) []byte {
	if on {
		return append(b, trueByte)
	}
	return append(b, falseByte)
}

// AppendNull appends null.
func AppendNull(b []byte) []byte { return append(b, nullByte) }

// AppendTime appends a moment in nanoseconds, or null for Never.
func AppendTime(b []byte, t time.Duration) []byte {
	if t == Never {
		return AppendNull(b)
	}
	return AppendInt(b, int64(t))
}

// AppendBytes appends a byte string.
func AppendBytes(b, data []byte) []byte { return append(BeginBytes(b, len(data)), data...) }

// BeginBytes begins a byte string. Its n bytes must follow.
func BeginBytes(b []byte, n int) []byte { return appendHead(b, byteString, uint64(n)) }

// AppendText appends a text string, or a byte string if the text is not UTF-8.
func AppendText(b []byte, text string) []byte {
	major := textString
	if !utf8.ValidString(text) {
		major = byteString
	}
	return append(appendHead(b, major, uint64(len(text))), text...)
}

// AppendArray begins an array of n items.
func AppendArray(b []byte, n int) []byte { return appendHead(b, array, uint64(n)) }

// AppendMap begins a map of n keys, each followed by its value.
func AppendMap(b []byte, n int) []byte { return appendHead(b, mapping, uint64(n)) }

// AppendEnter begins an array that lasts until AppendLeave.
func AppendEnter(b []byte) []byte { return append(b, openByte) }

// AppendLeave ends the array that AppendEnter began.
func AppendLeave(b []byte) []byte { return append(b, closeByte) }
