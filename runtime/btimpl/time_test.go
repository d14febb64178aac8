package btimpl

import (
	"math"
	"testing"
	"time"
)

func TestSeconds(t *testing.T) {
	for seconds, want := range map[float64]time.Duration{
		0: 0, 0.8: 800 * time.Millisecond, 1.4e-9: 1, 1.6e-9: 2,
		9e9 + 0.5: 9e9*time.Second + time.Second/2,
		1e10:      math.MaxInt64, math.Inf(1): math.MaxInt64,
		-1e-30: -1, math.NaN(): -1,
	} {
		if got := Seconds(seconds); got != want {
			t.Errorf("Seconds(%v) = %d, want %d", seconds, got, want)
		}
	}
}

func TestDeadlinesSaturate(t *testing.T) {
	for _, c := range [][3]time.Duration{{1, 2, 3}, {-5, 2, -3}, {1, math.MaxInt64, math.MaxInt64}, {-1, math.MaxInt64, math.MaxInt64 - 1}} {
		if got := After(c[0], c[1]); got != c[2] {
			t.Errorf("After(%d, %d) = %d, want %d", c[0], c[1], got, c[2])
		}
	}
}

func TestTheZeroTimeIsTheEarliest(t *testing.T) {
	var stored Time
	if stored.Get() != math.MinInt64 {
		t.Errorf("the zero Time is %d", stored.Get())
	}
	for _, d := range []time.Duration{-time.Hour, 0, math.MaxInt64} {
		if stored.Set(d); stored.Get() != d {
			t.Errorf("stored %d, got %d", d, stored.Get())
		}
	}
}

func TestNextBeat(t *testing.T) {
	for _, c := range []struct{ beat, period, now, want time.Duration }{
		{0, 2, 0, 2}, {2, 2, 9, 10}, {-7, 3, -1, 2}, {4, 0, 9, 9},
		{math.MinInt64, 2, math.MaxInt64 - 2, math.MaxInt64 - 1}, {1, math.MaxInt64, 1, math.MaxInt64},
	} {
		if got := NextBeat(c.beat, c.period, c.now); got != c.want {
			t.Errorf("NextBeat(%d, %d, %d) is %d, want %d", c.beat, c.period, c.now, got, c.want)
		}
	}
}
