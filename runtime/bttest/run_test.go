package bttest_test

import (
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/bttest"
	"github.com/btgen/btgen/runtime/dyn"
)

func TestAFailurePrintsWhyOnce(t *testing.T) {
	const why = "price(buyer) < 10.5: no, 12"
	for want, fail := range map[string]func(testing.TB, clerk){
		"serve is not running":                      func(_ testing.TB, c clerk) { c.WantRunning("serve", "task(hide)") },
		"Idle is running":                           func(_ testing.TB, c clerk) { c.WantNotRunning("Idle") },
		"status is running, want success":           func(_ testing.TB, c clerk) { c.WantStatus(bt.Success) },
		"calls were none\n          want greet ×2":  func(_ testing.TB, c clerk) { c.WantCalls("greet", "greet") },
		"the number of calls of price is 1, want 2": func(_ testing.TB, c clerk) { c.WantCalled("price", 2) },
		"the test's own":                            func(t testing.TB, _ clerk) { t.Error("the test's own") },
		`no node "Idel": did you mean "Idle"?`:      func(_ testing.TB, c clerk) { c.WantNotRunning("Idel") },
	} {
		wantFailure(t, func(t testing.TB) {
			c, shop := newClerk(t)
			shop.buyers = true
			c.Stub("price", 12)
			c.Tick()
			fail(t, c)
		}, want, why)
	}
}

func TestANameIsNoMerePrefix(t *testing.T) {
	wantFailure(t, func(t testing.TB) {
		c, shop := newClerk(t)
		shop.buyers = true
		c.Tick()
		c.WantCalls("greet", "Tally", "Tally")
		c.WantRunning("task(Tal)")
	}, "the calls were", `no node "task(Tal)"`)
}

func TestAForgottenSignalFailsTheTest(t *testing.T) {
	alarm := func(t testing.TB, signal bt.Signal) {
		c, _ := newClerk(t)
		c.Tick()
		c.Stub("alarmed", true)
		c.Signal(signal)
		c.Tick()
		c.WantRunning("task(hide)")
	}
	alarm(t, Bell)
	wantFailure(t, func(t testing.TB) { alarm(t, "another") }, "the tick returned an error: shop_test.bt:5", bt.ErrMissedSignal.Error())
}

func TestNewNeedsAGeneratedRegistry(t *testing.T) {
	wantFailure(t, func(t testing.TB) { bttest.New(t, dyn.Registry[int, int]{}, 0, 0) }, "write loadable after the tree's header")
}

func TestTreesAgree(t *testing.T) {
	runs := 0
	bttest.Agree(t, func(t testing.TB) []any {
		c, shop := newClerk(t)
		shop.buyers = true
		c.Tick()
		shop.alarm = true
		c.Signal(Bell)
		c.Advance(time.Second)
		c.Cancel()
		c.WantCalls("greet", "Tally.Start", "Tally", "Tally.End(canceled)", "Hiding.Enter", "hide", "emerge", "Hiding.Exit")

		pet := new(Pet)
		cat := bttest.New(t, CatRegistry(), bt.NoWorld{}, pet)
		cat.Play(2*time.Second, time.Second)
		cat.WantStatus(bt.Success)
		if _, generated := cat.Tree.(*CatTree); generated != (runs == 1) {
			t.Errorf("run %d has a %T", runs, cat.Tree)
		}
		runs++
		return []any{shop, pet}
	})
	if runs != 2 {
		t.Errorf("the test ran %d times", runs)
	}
}

// A name that is replaced in the registry changes the loaded tree alone.
func TestTreesThatDifferDoNotAgree(t *testing.T) {
	differing := func(name string, leaf any) func(testing.TB) {
		return func(t testing.TB) {
			bttest.Agree(t, func(t testing.TB) *Shop {
				names, shop := ClerkRegistry(), &Shop{buyers: true}
				names[name] = leaf
				bttest.New(t, names, shop, 0).Tick()
				return shop
			})
		}
	}
	wantFailure(t, differing("price", func(*Shop, int, Buyer) float32 { return 6 }), "does not agree", "yes, 6", "yes, 5")
	wantFailure(t, differing("greet", func(*Shop, int, Buyer, ...string) {}), "log:[start]", "log:[greet start]")
}

func TestAgreeRefusesWhatItCannotCompare(t *testing.T) {
	runs := 0
	for want, test := range map[string]func(testing.TB){
		"cannot stub greet under Agree": func(t testing.TB) { c, _ := newClerk(t); c.Stub("greet") },
		"made no Run":                   func(testing.TB) {},
		"ended sooner": func(t testing.TB) {
			c, _ := newClerk(t)
			if runs++; runs == 1 {
				c.Tick()
			}
		},
	} {
		wantFailure(t, func(t testing.TB) { bttest.Agree(t, func(t testing.TB) int { test(t); return 0 }) }, want)
	}
}
