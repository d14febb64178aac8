package measure

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"
)

type counter struct {
	sum  uint64
	kept []byte
}

func (c *counter) Stir(tick int)    { c.sum += uint64(tick) }
func (c *counter) Checksum() uint64 { return c.sum }

var (
	plan     = Plan{Warmup: 3, Rounds: 4, AgentTicks: 100_000}
	counting = Workload[*counter]{"counting", 10_000, func(int) *counter { return new(counter) }}
)

func adding(name string, step uint64) Case {
	return counting.Case(name, func(c *counter) Steps {
		return Steps{Timed: func(time.Duration) error { c.sum += step; return nil }}
	})
}

func TestChecksumsMustAgree(t *testing.T) {
	if _, err := Compare(plan, adding("one", 1), adding("same", 1)); err != nil {
		t.Error(err)
	}
	_, err := Compare(plan, adding("one", 1), adding("two", 2))
	if err == nil || !strings.Contains(err.Error(), "two has checksum") {
		t.Errorf("got %v, want a checksum error", err)
	}
}

func TestErrorOfUntimedStepIsReturned(t *testing.T) {
	broken := errors.New("broken")
	_, err := Compare(plan, counting.Case("broken", func(*counter) Steps {
		return Steps{
			Timed: func(time.Duration) error { return nil },
			After: func(time.Duration) error { return broken },
		}
	}))
	if !errors.Is(err, broken) {
		t.Errorf("got %v, want %v", err, broken)
	}
}

func TestMemoryIsCounted(t *testing.T) {
	results, err := Compare(plan, counting.Case("wasteful", func(c *counter) Steps {
		return Steps{Timed: func(time.Duration) error { c.kept = make([]byte, 100*counting.Agents); return nil }}
	}))
	if err != nil {
		t.Fatal(err)
	}
	if r := results[0]; math.Round(r.Allocs) != 1 || math.Abs(r.Bytes-100) > 5 {
		t.Errorf("got %v allocations and %v bytes, want 1 and 100", r.Allocs, r.Bytes)
	}
}
