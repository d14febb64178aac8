package main

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// newRun returns a robot on the usual floor, and its log.
func newRun() (*robot, *strings.Builder) {
	f, log := newFloor(), new(strings.Builder)
	return newRobot(f, newLogger(log, f)), log
}

func TestItGetsThereAndSaysWhy(t *testing.T) {
	r, log := newRun()
	if status, err := navigate(r); status != bt.Success || err != nil || r.at != r.goal {
		t.Fatalf("%v, %v at %v\n%s", status, err, r.at, log)
	}
	rest := log.String()
	for _, want := range []string{
		`time=1s .*"new path"`, // round the crate, without stopping
		`time=2s .*succeeded.*act\(plan\)`,
		`time=3s .*succeeded.*act\(plan\)`,
		`time=3.1s .*stopped.*follow.*personNear`,
		`time=5s .*started.*follow`,
		`time=8s .*failed.*act\(plan\)`, // the door is shut
		`time=8s .*forgetObstacles`,
		`time=8s .*started.*spin`,
		`time=9s .*started.*Wait`,
		`time=11s .*started.*backUp`,
		`time=11.3s .*started.*follow`,
	} {
		at := regexp.MustCompile(want).FindStringIndex(rest)
		if at == nil {
			t.Fatalf("the log lacks %s in its place:\n%s", want, log)
		}
		rest = rest[at[1]:]
	}
	if plans := regexp.MustCompile(`time=[0-3][.s].*act\(plan\)`).FindAllString(log.String(), -1); len(plans) != 4 {
		t.Errorf("in its first four seconds it planned %d times:\n%s", len(plans), log)
	}
}

func TestABrokenScannerStopsItAtOnce(t *testing.T) {
	r, log := newRun()
	r.scannerFails = 1500 * time.Millisecond
	status, err := navigate(r)
	if status != bt.Failure || !errors.Is(err, errScanner) || r.driving || r.floor.now != r.scannerFails {
		t.Fatalf("%v, %v at %v, driving %v\n%s", status, err, r.floor.now, r.driving, log)
	}
}

func TestItGivesUpAtADoorThatStaysShut(t *testing.T) {
	r, log := newRun()
	r.floor.doorOpens = time.Hour
	if status, err := navigate(r); status != bt.Failure || err != nil || r.driving || r.floor.now > time.Minute {
		t.Fatalf("%v, %v at %v, driving %v\n%s", status, err, r.floor.now, r.driving, log)
	}
}
