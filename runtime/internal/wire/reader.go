package wire

import (
	"encoding/binary"
	"fmt"
	"time"
)

// Reader reads untrusted bytes. After its first error it returns zeros, so callers
// need check only once. A copy of a Reader reads the same bytes again.
type Reader struct {
	// Shift is added to each moment that Time reads.
	Shift time.Duration

	data      []byte
	at        int
	unclaimed int // bytes that no Count has spoken for
	err       error
}

// NewReader returns a reader of data.
func NewReader(data []byte) Reader { return Reader{data: data, unclaimed: len(data)} }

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

// Uint reads an unsigned varint.
func (r *Reader) Uint() uint64 {
	n, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 {
		r.Damaged("a number is cut short or too long")
		return 0
	}
	r.at += size
	return n
}

// Uints reads n unsigned varints. n must come from Count.
func (r *Reader) Uints(n int) []uint64 {
	list := make([]uint64, n)
	for k := range list {
		list[k] = r.Uint()
	}
	return list
}

// Int reads a signed varint.
func (r *Reader) Int() int64 { return unzigzag(r.Uint()) }

func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }

// Time reads what AppendTime wrote, and shifts it.
func (r *Reader) Time() time.Duration { return shifted(time.Duration(unzigzag(r.Uint()-1)), r.Shift) }

// Below reads a number that must be less than limit.
func (r *Reader) Below(limit int) int {
	n := r.Uint()
	if n >= uint64(limit) {
		r.Damaged("a number is out of range")
		return 0
	}
	return int(n)
}

// Bool reads what AppendBool wrote.
func (r *Reader) Bool() bool { return r.Below(2) == 1 }

// Count reads the length of a list whose items each take at least size bytes, apart from the items
// of lists inside them. All counts together cannot claim more than the input holds, so it is safe
// to allocate for them.
func (r *Reader) Count(size int) int {
	n := r.Uint()
	if n > uint64(min(r.unclaimed, r.Len())/size) {
		r.Damaged("a list claims to be longer than the snapshot")
		return 0
	}
	r.unclaimed -= int(n) * size
	return int(n)
}

// Take returns the next n bytes, or nil if there are fewer. They are part of the input.
func (r *Reader) Take(n int) []byte {
	if n > r.Len() {
		r.Damaged("it is cut short")
		return nil
	}
	r.at += n
	return r.data[r.at-n : r.at : r.at]
}

// Bytes reads what AppendBytes wrote. The result is part of the input.
func (r *Reader) Bytes() []byte { return r.Take(r.Below(r.Len() + 1)) }

// Text is Bytes as a string.
func (r *Reader) Text() string { return string(r.Bytes()) }
