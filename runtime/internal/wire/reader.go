package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"time"
)

// Reader reads untrusted bytes. After its first error it returns zeros, so callers
// need check only once. A copy of a Reader reads the same bytes again.
type Reader struct {
	// Shift is added to each moment that Time reads.
	Shift time.Duration
	// Version is that of the format being read.
	Version int

	data      []byte
	at        int
	unclaimed int // bytes that no Array or Map has spoken for
	err       error
}

// NewReader returns a reader of data in the current version.
func NewReader(data []byte) Reader { return Reader{Version: Version, data: data, unclaimed: len(data)} }

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Fail ends the reading with err, unless it has ended already.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err, r.at = err, len(r.data)
	}
}

// Damaged ends the reading with ErrDamaged and a reason.
func (r *Reader) Damaged(reason string) {
	if r.err == nil {
		r.Fail(fmt.Errorf("%w: %s", ErrDamaged, reason))
	}
}

// Len returns the number of bytes left.
func (r *Reader) Len() int { return len(r.data) - r.at }

// Close returns the first error, or one if bytes are left over.
func (r *Reader) Close() error {
	if r.Len() > 0 {
		r.Damaged("bytes are left over")
	}
	return r.err
}

const (
	cutShort   = "it is cut short"
	wrongType  = "an item has the wrong type"
	outOfRange = "a number is out of range"
)

func (r *Reader) take(n uint64) []byte {
	if n > uint64(r.Len()) {
		r.Damaged(cutShort)
		return nil
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at : r.at]
}

// peek returns the next byte, or at the end one that no item begins with.
func (r *Reader) peek() byte {
	if r.at < len(r.data) {
		return r.data[r.at]
	}
	return simple | eightBytes + 1
}

// accept reads the next byte if it is the one given.
func (r *Reader) accept(b byte) bool {
	if r.peek() != b {
		return false
	}
	r.at++
	return true
}

// head reads the start of an item of this major type, and returns the number in it.
func (r *Reader) head(major byte) (n uint64) {
	info := r.peek() ^ major
	if info > eightBytes {
		r.Damaged(wrongType)
		return 0
	}
	if r.at++; info < oneByte {
		return uint64(info)
	}
	digits := r.take(1 << (info - oneByte))
	if len(digits) == 8 { // as most times are
		return binary.BigEndian.Uint64(digits)
	}
	for _, b := range digits {
		n = n<<8 | uint64(b)
	}
	return n
}

// Uint reads an integer that is not negative.
func (r *Reader) Uint() uint64 { return r.head(unsigned) }

// Below reads an integer from 0 to limit-1.
func (r *Reader) Below(limit int) int {
	n := r.head(unsigned)
	if n >= uint64(limit) {
		r.Damaged(outOfRange)
		return 0
	}
	return int(n)
}

// Int reads any integer that fits.
func (r *Reader) Int() int64 {
	major := r.peek() & negative
	n := r.head(major)
	switch {
	case n > math.MaxInt64:
		r.Damaged(outOfRange)
		return 0
	case major == negative:
		return ^int64(n)
	}
	return int64(n)
}

// Float reads a number of 32 or 64 bits.
func (r *Reader) Float(bits int) float64 {
	switch first := r.peek(); {
	case bits == 32 && first == float32Byte:
		return float64(math.Float32frombits(uint32(r.head(simple))))
	case bits == 64 && first == float64Byte:
		return math.Float64frombits(r.head(simple))
	}
	r.Damaged(wrongType)
	return 0
}

// Bool reads true or false.
func (r *Reader) Bool() bool {
	on := r.accept(trueByte)
	if !on && !r.accept(falseByte) {
		r.Damaged(wrongType)
	}
	return on
}

// Null reads null if that comes next, and reports whether it did.
func (r *Reader) Null() bool { return r.accept(nullByte) }

// Time reads what AppendTime wrote, and shifts it. The sum saturates, and the two ends of time stay where they are.
func (r *Reader) Time() time.Duration {
	if r.Null() {
		return Never
	}
	t := time.Duration(r.Int())
	switch sum := t + r.Shift; {
	case t == math.MaxInt64 || r.Shift > 0 && sum < t:
		return math.MaxInt64
	case t == Never || r.Shift < 0 && sum > t:
		return Never
	default:
		return sum
	}
}

// Bytes reads a byte string. The result is part of the input.
func (r *Reader) Bytes() []byte { return r.take(r.head(byteString)) }

// Exactly reads a byte string of n bytes, or returns nil.
func (r *Reader) Exactly(n int) []byte {
	if r.head(byteString) != uint64(n) {
		r.Damaged("a byte string has the wrong length")
	}
	return r.take(uint64(n))
}

// Text reads what AppendText wrote.
func (r *Reader) Text() string {
	if r.peek()&majorBits == byteString {
		return string(r.Bytes())
	}
	return string(r.take(r.head(textString)))
}

// Tuple reads the start of an array that must have n items.
func (r *Reader) Tuple(n int) {
	if r.head(array) != uint64(n) {
		r.Damaged("an array has the wrong length")
	}
}

// Array reads the length of an array whose items each take at least size bytes, apart from those of
// any Array or Map inside. All lengths together cannot claim more than the input holds, so it is safe
// to allocate for them.
func (r *Reader) Array(size int) int { return r.claim(r.head(array), size) }

// Map is Array for a map. size is that of a key and its value.
func (r *Reader) Map(size int) int { return r.claim(r.head(mapping), size) }

func (r *Reader) claim(n uint64, size int) int {
	if n > uint64(min(r.unclaimed, r.Len())/size) {
		r.Damaged("a list claims to be longer than the snapshot")
		return 0
	}
	r.unclaimed -= int(n) * size
	return int(n)
}

// Enter reads what AppendEnter wrote.
func (r *Reader) Enter() {
	if !r.accept(openByte) {
		r.Damaged(wrongType)
	}
}

// Leave reads what AppendLeave wrote.
func (r *Reader) Leave() {
	if !r.accept(closeByte) {
		r.Damaged("an array does not end where it should")
	}
}

// Skip reads the next item if it is the one given, and reports whether it did.
func (r *Reader) Skip(item []byte) bool {
	same := bytes.HasPrefix(r.data[r.at:], item)
	if same {
		r.at += len(item)
	}
	return same
}

// Item passes over the next item, in which all lengths are given, and returns a reader of it alone.
func (r *Reader) Item() Reader {
	start := r.at
	for left := uint64(1); left > 0 && r.err == nil; left-- {
		major := r.peek() & majorBits
		switch n := r.head(major); major {
		case byteString, textString:
			r.take(n)
		case array:
			left += uint64(r.claim(n, 1))
		case mapping:
			left += 2 * uint64(r.claim(n, 2))
		}
	}
	item := NewReader(r.data[start:r.at])
	item.Shift, item.Version = r.Shift, r.Version
	return item
}

// AtArray reports whether the next item is an array.
func (r *Reader) AtArray() bool { return r.peek()^array <= eightBytes }
