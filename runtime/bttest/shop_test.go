package bttest_test

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/bttest"
)

const Bell bt.Signal = "bell"

type Buyer int

// Shop logs what its real leaves do.
type Shop struct {
	alarm, buyers bool
	log           []string
}

func (s *Shop) did(what string) { s.log = append(s.log, what) }

func (s *Shop) alarmed(int) bool            { return s.alarm }
func (s *Shop) hide(int) bt.Status          { return bt.Running }
func (s *Shop) emerge(int)                  { s.did("emerge") }
func (s *Shop) nextBuyer(int) (Buyer, bool) { return 1, s.buyers }
func (s *Shop) price(int, Buyer) float32    { return 5 }
func (s *Shop) patience(int) time.Duration  { return time.Minute }
func (s *Shop) greet(int, Buyer, ...string) { s.did("greet") }
func (s *Shop) charge(_, sum int) error     { s.did(fmt.Sprint("charge ", sum)); return nil }
func (s *Shop) dusty([]int, []bool, int)    {}
func (s *Shop) rest([]int)                  { s.did("rest") }

type Hiding struct{}

func (Hiding) Enter(s *Shop, _ int) { s.did("enter") }
func (Hiding) Exit(s *Shop, _ int)  { s.did("exit") }

type Tally struct{ Items, Sum int }

func (*Tally) Start(s *Shop, _ int)             { s.did("start") }
func (*Tally) End(s *Shop, _ int, _ bt.Outcome) { s.did("end") }

func (t *Tally) Tick(*Shop, int) bt.Status {
	if t.Sum++; t.Sum < t.Items {
		return bt.Running
	}
	return bt.Success
}

type Sweep struct{ bt.Job }

type Pet struct{ purrs int }

func (p *Pet) purr() { p.purrs++ }

type Scale struct{}

func (*Scale) show(int, float64, string) {}

func larger[T cmp.Ordered](a, b T) T { return max(a, b) }

type clerk = *bttest.Run[*Shop, int]

func newClerk(t testing.TB) (clerk, *Shop) {
	shop := new(Shop)
	return bttest.New(t, ClerkRegistry(), shop, 0), shop
}

func (s *Shop) wantLog(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(s.log, want) {
		t.Errorf("the real leaves did %q, want %q", s.log, want)
	}
}

// failing is the t of a test that is meant to fail.
type failing struct {
	testing.TB
	output   strings.Builder
	failed   bool
	cleanups []func()
}

func (f *failing) Failed() bool                      { return f.failed }
func (f *failing) Cleanup(cleanup func())            { f.cleanups = append(f.cleanups, cleanup) }
func (f *failing) Log(args ...any)                   { fmt.Fprintln(&f.output, args...) }
func (f *failing) Error(args ...any)                 { f.failed = true; f.Log(args...) }
func (f *failing) Errorf(format string, args ...any) { f.Error(fmt.Sprintf(format, args...)) }
func (f *failing) Fatal(args ...any)                 { f.Error(args...); runtime.Goexit() }
func (f *failing) Fatalf(format string, args ...any) { f.Fatal(fmt.Sprintf(format, args...)) }

// wantFailure runs a test that must fail, and print each of some texts once.
func wantFailure(t *testing.T, test func(t testing.TB), want ...string) {
	t.Helper()
	f, done := &failing{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(f)
	}()
	<-done
	for _, cleanup := range slices.Backward(f.cleanups) {
		cleanup()
	}
	for _, text := range want {
		if !f.failed || strings.Count(f.output.String(), text) != 1 {
			t.Errorf("want a failure with %q once, got:\n%s", text, &f.output)
		}
	}
}
