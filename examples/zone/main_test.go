package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/examples/zone/ailib"
	"github.com/btgen/btgen/runtime/bttest"
)

func TestMain(m *testing.M) { os.Exit(bttest.Cover(m)) }

// In a bubble the clock waits for every search, so each run is the same.
func TestThePlayerGetsThrough(t *testing.T) {
	const want = ` 3.6 sentry says "Halt, Ada!"
 3.6 sentry calls for help
 4.1 shaman begins mending on sentry
 5.1 shaman casts mending on sentry
 5.1 ogre says "Your boots will be mine!"
 6.0 Ada stuns sentry
 7.0 Ada kills sentry
 9.6 ogre says "Your boots will be mine!"
10.6 witch begins fireball on Ada
12.1 shaman begins mending on shaman
12.6 witch casts fireball on Ada
12.7 witch begins fireball on Ada
13.0 Ada kills shaman
14.1 ogre says "Your boots will be mine!"
14.7 witch casts fireball on Ada
16.0 Ada stuns ogre
17.8 witch drinks a potion
17.9 witch begins fireball on Ada
18.0 Ada kills ogre
19.5 Ada stuns witch
21.0 witch begins fireball on Ada
22.5 Ada kills witch
30.5 Ada stuns king
33.5 Ada stuns king
35.0 king says "Enough! Now you burn."
35.1 king begins inferno on wolf
36.1 king casts inferno on wolf
36.5 Ada stuns king
39.5 Ada stuns king
40.6 wolf kills king
43.0 Ada leaves with 370 health
`
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		if err := run(&out); err != nil || out.String() != want {
			t.Errorf("the error is %v, and the log:\n%s", err, &out)
		}
	})
}

// play plays the game of run, and returns its log and how many ticks each tree's agents were awake for.
func play(t *testing.T, prepare func(*Zone)) (log string, awake map[string]int) {
	t.Helper()
	var out strings.Builder
	awake = map[string]int{}
	synctest.Test(t, func(t *testing.T) {
		z, err := load(zoneJSON, &out)
		if err != nil {
			t.Fatal(err)
		}
		defer z.close()
		prepare(z)
		for p := (player{Unit: z.Units[0]}); p.play(z); {
			scene{z, t, &out}.pass(step)
			for tree, m := range z.minds {
				awake[tree] += m.batch.Awake()
			}
		}
	})
	return out.String(), awake
}

func TestMonstersMostlySleepAndMissNoSignal(t *testing.T) {
	log, awake := play(t, func(*Zone) {})
	audited, ticks := play(t, (*Zone).audit)
	if log != audited {
		t.Errorf("the log is\n%s\nand with the audit\n%s", log, audited)
	}
	for _, tree := range []string{"Melee", "Caster", "Healer", "Boss", "Guard"} {
		if awake[tree] > ticks[tree]/2 || awake[tree] == 0 {
			t.Errorf("%s is awake for %d ticks of %d", tree, awake[tree], ticks[tree])
		}
	}
}

// A scene is a small zone: a player who stands still at 0,0, and the units of a test.
type scene struct {
	*Zone
	t   *testing.T
	out *strings.Builder
}

func inScene(t *testing.T, units string, test func(scene)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		out := new(strings.Builder)
		z, err := load(fmt.Appendf(nil, `{"Map": [".#..", ".#.#", "...#", "###."],
			"Units": [{"Name": "Ada", "Hero": true, "Life": 1000, "Sight": 9}, %s]}`, units), out)
		if err != nil {
			t.Fatal(err)
		}
		defer z.close()
		z.audit()
		test(scene{z, t, out})
	})
}

// audit makes a signal that was not sent an error of the tick.
func (z *Zone) audit() {
	for _, m := range z.minds {
		m.batch.SetAudit(true)
	}
}

func (s scene) pass(length time.Duration) {
	s.t.Helper()
	for range length / step {
		if err := s.tick(); err != nil {
			s.t.Fatal(err)
		}
		synctest.Wait()
	}
}

func (s scene) wantLog(want string) {
	s.t.Helper()
	if s.out.String() != want {
		s.t.Errorf("the log is:\n%swant:\n%s", s.out, want)
	}
}

const witch = `{"Name": "witch", "Tree": "Caster", "Life": 9, "Sight": 5, "Mana": 10, "Rise": 2,
	"Spell": {"Name": "fire", "Effect": -7, "Cost": 10, "Time": 1, "Rest": 1}}`

func TestOnlyAStunOrDeathCutsACastShort(t *testing.T) {
	for name, c := range map[string]struct {
		disturb func(z *Zone, ada, witch *Unit)
		want    string
	}{
		"out of sight": {func(_ *Zone, ada, _ *Unit) { ada.At.X = 99 }, " 1.1 witch casts fire on Ada\n 2.2 witch drinks a potion\n"},
		"stun":         {func(z *Zone, ada, witch *Unit) { z.stun(ada, witch, 2*time.Second) }, " 0.5 Ada stuns witch\n 2.5 witch begins fire on Ada\n"},
		"death":        {func(z *Zone, ada, witch *Unit) { z.affect(ada, witch, -9) }, " 0.5 Ada kills witch\n 2.6 witch rises again\n 2.7 witch begins fire on Ada\n"},
	} {
		t.Run(name, func(t *testing.T) {
			inScene(t, witch, func(s scene) {
				s.pass(500 * time.Millisecond)
				c.disturb(s.Zone, s.Units[0], s.Units[1])
				s.pass(2500 * time.Millisecond)
				s.wantLog(" 0.1 witch begins fire on Ada\n" + c.want)
			})
		})
	}
}

func TestAHitWakesAMonsterBetweenGlances(t *testing.T) {
	for hit, want := range map[bool]string{false: " 0.6", true: " 0.2"} {
		inScene(t, witch, func(s scene) {
			ada := s.Units[0]
			ada.At.X = 99
			s.pass(step)
			if ada.At.X = 0; hit {
				s.affect(ada, s.Units[1], -1)
			}
			s.pass(glance)
			s.wantLog(want + " witch begins fire on Ada\n")
		})
	}
}

func TestAnOgreThatSeesNothingRunsToACallForHelp(t *testing.T) {
	inScene(t, `{"Tree": "Guard", "At": {"Y": 1}, "Life": 1, "Sight": 1, "Swing": 9}, {"Tree": "Melee", "At": {"X": 3}, "Life": 1}`, func(s scene) {
		s.pass(2 * time.Second)
		if guard, ogre := s.Units[1], s.Units[2]; ogre.At != guard.At {
			s.t.Errorf("the ogre is at %v, and the guard at %v", ogre.At, guard.At)
		}
	})
}

func TestTauntsFollowTheirWeights(t *testing.T) {
	inScene(t, `{"Tree": "Melee", "Life": 1, "Sight": 1, "Taunts": {"Boast": 3, "Grunt": 1}}`, func(s scene) {
		s.pass(1000 * step)
		said := func(word string) int { return strings.Count(s.out.String(), word) }
		if boasts := said("heroes"); boasts < 700 || boasts > 800 || said("Hrrm") != 1000-boasts {
			s.t.Errorf("%d boasts, %d threats and %d grunts, want about 750, 0 and 250", boasts, said("boots"), said("Hrrm"))
		}
	})
}

func TestThePetGoesAroundWallsAndFightsForItsOwner(t *testing.T) {
	inScene(t, `{"Name": "wolf", "Tree": "Pet", "Hero": true, "At": {"X": 3}, "Life": 1, "Damage": 1, "Stride": 0.2, "Swing": 1},
		{"Name": "rat", "At": {"Y": 2}, "Life": 2}`, func(s scene) {
		s.pass(9 * time.Second)
		s.wantLog(" 3.2 wolf kills rat\n")
		if at := s.Units[1].At; at != (ailib.Tile{Y: 2}) {
			s.t.Errorf("the wolf is at %v, want it two steps from its owner", at)
		}
	})
}

func TestAPostOutOfReachIsReported(t *testing.T) {
	inScene(t, `{"Tree": "Guard", "At": {"X": 3}, "Life": 1, "Route": [{"X": 3, "Y": 3}]}`, func(s scene) {
		err := s.tick()
		synctest.Wait()
		if err = errors.Join(err, s.tick()); !errors.Is(err, errNoRoute) {
			s.t.Errorf("got %v, want %v", err, errNoRoute)
		}
	})
}

func TestAGuardIsSavedHalfwayAlongItsRoute(t *testing.T) {
	inScene(t, `{"Tree": "Guard", "At": {"X": 3}, "Life": 1, "Stride": 0.5, "Route": [{"Y": 2}, {"X": 3}]}`, func(s scene) {
		s.pass(time.Second)
		guards, restored := s.minds["Guard"], new(GuardBatch)
		data, err := guards.batch.(*GuardBatch).MarshalBinary()
		if err := errors.Join(err, restored.UnmarshalBinary(data), restored.RebindInOrder(guards.units)); err != nil {
			s.t.Fatal(err)
		}
		if trace := restored.Trace(0); !strings.Contains(trace, "[post = {X: 0, Y: 2}]") {
			s.t.Errorf("the trace does not show the post:\n%s", trace)
		}
		guards.batch = restored
		s.pass(2 * time.Second)
		if at := s.Units[1].At; at != (ailib.Tile{Y: 2}) {
			s.t.Errorf("the guard is at %v, want it at its first post", at)
		}
	})
}

func TestAnUnknownTreeIsRefused(t *testing.T) {
	const want = `ogre: there is no tree "Mele"`
	if _, err := load([]byte(`{"Units": [{"Name": "ogre", "Tree": "Mele"}]}`), nil); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
