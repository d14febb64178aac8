package bttest_test

import (
	"errors"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/bttest"
)

var errTill = errors.New("the till is stuck")

func TestLeavesAreRealUntilTheyAreStubbed(t *testing.T) {
	c, shop := newClerk(t)
	shop.buyers = true
	c.Tick()
	c.WantRunning("serve", "task(Tally)", "bill := task(Tally{Items: 2})", "when(buyer := nextBuyer)")
	c.Advance(time.Second)
	c.WantStatus(bt.Success)
	c.WantCalls(`greet(1, "hello", "there")`, "Tally.Start", "Tally", "Tally", "Tally.End(succeeded)", "charge(2)")
	c.WantCalls()
	shop.wantLog(t, "greet", "start", "end", "charge 2")
}

func TestAScriptGivesItsAnswersInTurn(t *testing.T) {
	c, shop := newClerk(t)
	c.Stub("nextBuyer", bttest.NotFound, 7)
	c.Stub("price", 11, 10.25)
	c.Stub("greet")
	c.Stub("Tally", bt.Running, Tally{Sum: 40})
	c.Tick()
	c.Tick()
	c.WantRunning("Idle")
	c.Tick()
	c.WantNotRunning("Idle")
	c.Tick()
	c.WantCalls("greet(7)", "Tally.Start", "Tally", "Tally", "Tally.End", "charge(40)")
	c.WantCalled("nextBuyer", 4)
	if calls := c.Calls("price"); len(calls) != 3 || calls[0].Args[0] != Buyer(7) {
		t.Errorf("the calls of price are %v", calls)
	}
	shop.wantLog(t, "charge 40")
}

func TestAFunctionStandsInUntilUnstub(t *testing.T) {
	c, shop := newClerk(t)
	shop.buyers = true
	c.Stub("patience", 0)
	c.Stub("charge", func(s *Shop, _, _ int) error { s.did("free"); return nil })
	c.Stub("Tally")
	c.Tick()
	c.Unstub("charge")
	c.Restart()
	c.Tick()
	shop.wantLog(t, "greet", "free", "greet", "charge 0")
}

func TestErrorsAreAnswers(t *testing.T) {
	for _, leaf := range []string{"charge", "Tally"} {
		c, shop := newClerk(t)
		shop.buyers = true
		c.Stub("Tally")
		c.Stub(leaf, errTill)
		if _, err := c.Try(); !errors.Is(err, errTill) {
			t.Errorf("with %s stubbed, got %v", leaf, err)
		}
	}
}

func TestAStructEndsAsItStarted(t *testing.T) {
	c, shop := newClerk(t)
	shop.buyers = true
	c.Stub("patience", 0)
	c.Stub("greet")
	c.Tick()
	c.Stub("Tally", bt.Running)
	c.Restart()
	shop.wantLog(t, "start", "end")

	c.Tick()
	c.Unstub("Tally")
	c.Play(3*time.Second, time.Second)
	c.WantRunning("task(Tally)")
	c.Cancel()
	shop.wantLog(t, "start", "end")
}

func TestAStateAndAHookAreStubbed(t *testing.T) {
	c, shop := newClerk(t)
	shop.alarm = true
	c.Stub("Hiding")
	c.Stub("emerge")
	c.Tick()
	c.Cancel()
	c.WantCalls("Hiding.Enter", "hide", "emerge", "Hiding.Exit")
	shop.wantLog(t)
}

func TestBatchLeavesJobsAndCustomNodesAreStubbed(t *testing.T) {
	c, shop := newClerk(t)
	c.Stub("dusty", true)
	c.Stub("Sweep", bt.Running, bt.Running, bt.Success)
	c.Play(2*time.Second, time.Second)
	c.WantRunning("task(Sweep)")
	c.Tick()
	c.WantStatus(bt.Success)
	if calls := c.Calls("dusty"); calls[0].String() != "dusty(3)" {
		t.Errorf("the calls of dusty are %v", calls)
	}

	c.Restart()
	c.ForgetCalls()
	c.Stub("ailib.InTurn", bt.Running)
	c.Tick()
	c.WantRunning("Custom")
	c.WantCalls()
	shop.wantLog(t)
}

func TestARealJobWaitsForTheTestsSystem(t *testing.T) {
	c, _ := newClerk(t)
	c.Stub("dusty")
	c.Play(2500*time.Millisecond, time.Second)
	for job := range bt.TreeJobs[Sweep](c) {
		job.Succeed()
	}
	if status := c.Tick(); status != bt.Success || c.Now() != 2500*time.Millisecond {
		t.Errorf("got %v at %v", status, c.Now())
	}
}

func TestAnswersThatDoNotFitAreRefused(t *testing.T) {
	for want, stub := range map[string]func(clerk){
		`no leaf "gret": did you mean "greet"?`: func(c clerk) { c.Stub("gret") },
		"price: it needs an answer":             func(c clerk) { c.Stub("price") },
		"5 (int) is no answer":                  func(c clerk) { c.Stub("patience", 5) },
		"3 (int) is no answer":                  func(c clerk) { c.Stub("hide", 3) },
		"1.5 (float64) is no answer":            func(c clerk) { c.Stub("nextBuyer", 1.5) },
		"NotFound is no answer":                 func(c clerk) { c.Stub("alarmed", bttest.NotFound) },
		"stuck (*errors.errorString) is no":     func(c clerk) { c.Stub("alarmed", errTill) },
		"(func() bool) is no answer":            func(c clerk) { c.Stub("alarmed", func() bool { return true }) },
		"true (bool) is no answer, for a func(": func(c clerk) { c.Stub("emerge", true) },
		"give a bt.Status, a bttest_test.Tally": func(c clerk) { c.Stub("Tally", true) },
		"unless that is a job":                  func(c clerk) { c.Stub("Sweep", errTill) },
		"a State takes no answer":               func(c clerk) { c.Stub("Hiding", bt.Success) },
		"Tally.Start alone":                     func(c clerk) { c.Stub("Tally.Start") },
	} {
		wantFailure(t, func(t testing.TB) { c, _ := newClerk(t); stub(c) }, want)
	}
}

func TestAGenericFunctionIsStubbedWhereTheAnswerFits(t *testing.T) {
	s := bttest.New(t, ScalesRegistry(), bt.NoWorld{}, new(Scale))
	s.Stub("larger", 7, 8, 9)
	s.Tick()
	s.WantCalls(`show(7, 8, "b")`)
	s.WantCalled("larger", 3)
	wantFailure(t, func(t testing.TB) {
		bttest.New(t, ScalesRegistry(), bt.NoWorld{}, new(Scale)).Stub("larger", true)
	}, "true (bool) is no answer")
}
