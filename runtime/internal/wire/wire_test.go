package wire

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// agrees checks that values are written as another implementation writes them, and read back.
func agrees[T comparable](t *testing.T, write func([]byte, T) []byte, read func(*Reader) T, values ...T) {
	t.Helper()
	for _, v := range values {
		want, err := cbor.Marshal(v)
		if got := write(nil, v); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%v is written as %x, want %x (%v)", v, got, want, err)
		}
		r := NewReader(want)
		if got := read(&r); got != v || r.Close() != nil {
			t.Errorf("%v is read as %v (%v)", v, got, r.Err())
		}
		r = NewReader(want[:len(want)-1])
		if read(&r); !errors.Is(r.Err(), ErrDamaged) {
			t.Errorf("%v without its last byte gives %v", v, r.Err())
		}
	}
}

func TestItemsAreCBOR(t *testing.T) {
	for _, edge := range []int64{1, 24, 1 << 8, 1 << 16, 1 << 32, math.MaxInt64} {
		agrees(t, AppendUint, (*Reader).Uint, uint64(edge-1), uint64(edge), uint64(edge)*2+1)
		agrees(t, AppendInt, (*Reader).Int, edge-1, edge, -edge, -edge-1)
	}
	agrees(t, AppendBool, (*Reader).Bool, false, true)
	agrees(t, AppendText, (*Reader).Text, "", "見張り", strings.Repeat("a", 300))
	agrees(t, func(b []byte, x float64) []byte { return AppendFloat(b, x, 64) }, func(r *Reader) float64 { return r.Float(64) }, 0, -0.1)
	agrees(t, func(b []byte, x float32) []byte { return AppendFloat(b, float64(x), 32) },
		func(r *Reader) float32 { return float32(r.Float(32)) }, 0, -0.1)
}

func TestIntegersThatDoNotFitAreRefused(t *testing.T) {
	for _, major := range []byte{unsigned, negative} {
		r := NewReader(appendHead(nil, major, math.MaxInt64+1))
		if n := r.Int(); r.Err() == nil {
			t.Errorf("got %d and no error", n)
		}
	}
}

func TestShiftingSaturates(t *testing.T) {
	const end = math.MaxInt64
	for _, c := range []struct{ saved, shift, want time.Duration }{
		{5, -7, -2}, {end - 1, 5, end}, {Never + 1, -5, Never}, {end, -5, end}, {Never, 5, Never},
	} {
		r := NewReader(AppendTime(nil, c.saved))
		r.Shift = c.shift
		if got := r.Time(); got != c.want {
			t.Errorf("%d shifted by %d is %d, want %d", c.saved, c.shift, got, c.want)
		}
	}
}

func TestNestedListsCannotClaimTheSameBytes(t *testing.T) {
	r := NewReader(append(AppendArray(AppendArray(nil, 20), 20), make([]byte, 20)...))
	if outer, inner := r.Array(1), r.Array(1); outer != 20 || inner != 0 || r.Err() == nil {
		t.Errorf("got the lengths %d and %d, and %v", outer, inner, r.Err())
	}
}

func TestItemTakesOneWholeItem(t *testing.T) {
	data, err := cbor.Marshal([]any{map[string]any{"a": []any{1.5, nil, []byte{0xff}}}, -1000, true})
	if err != nil {
		t.Fatal(err)
	}
	r := NewReader(AppendUint(data, 7))
	if item := r.Item(); item.Len() != len(data) || r.Uint() != 7 || r.Close() != nil {
		t.Errorf("it took %d of %d bytes: %v", item.Len(), len(data), r.Err())
	}
}
