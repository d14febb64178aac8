package main

import (
	"slices"
	"testing"
	"time"
)

// A scene ticks a guard who stands at 20, with the intruder wherever the test puts it.
type scene struct {
	*guard
	t   *testing.T
	now time.Duration
}

const crate, inRange = 24, 25

func newScene(t *testing.T, ammo, intruderAt int) *scene {
	return &scene{t: t, guard: &guard{intruder: &intruder{x: intruderAt, health: 9}, x: 20, from: 18, to: 22, heading: 1, ammo: ammo}}
}

// expect ticks for a while, and checks what the guard does in that time.
func (s *scene) expect(d time.Duration, want ...string) {
	s.t.Helper()
	var got []string
	for end := s.now + d; s.now < end; s.now += step {
		if _, err := s.tree.Tick(s.guard, s.now); err != nil {
			s.t.Fatal(err)
		}
		got = append(got, s.doing)
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		s.t.Errorf("by %v the guard did %q, want %q", s.now, got, want)
	}
}

func TestShotIsFiredThoughTheIntruderHides(t *testing.T) {
	s := newScene(t, magazine, inRange)
	s.expect(step, "takes aim")
	s.intruder.x = crate
	s.expect(aimTime, "takes aim", "reloads")
	if s.ammo != magazine-1 || s.intruder.health != 9 {
		t.Errorf("got %d rounds and health %d, want one miss", s.ammo, s.intruder.health)
	}
}

func TestReloadFinishesItsRoundBeforeTheFight(t *testing.T) {
	s := newScene(t, 1, crate)
	s.expect(step, "reloads")
	s.intruder.x = inRange
	s.expect(loadTime, "hurries to finish the round", "takes aim")
	if s.ammo != 2 {
		t.Errorf("got %d rounds, want 2", s.ammo)
	}
}

func TestSearchEndsInPatrol(t *testing.T) {
	s := newScene(t, magazine, 30)
	s.expect(step, "gives chase")
	s.intruder.x = crate
	s.expect(6*time.Second, "searches", "looks around", "gives up", "patrols")
}
