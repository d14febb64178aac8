package town

import (
	"math"
	"testing"

	"github.com/btgen/btgen/bench/internal/measure"
)

// So small a batch never puts sleep off, and Awake is exact.
const citizens = 4000

// awakeAfter returns the share of the citizens that the last tick of a case visits.
func awakeAfter(t *testing.T, ticks int, wrap func(implementation) measure.Case) float64 {
	t.Helper()
	b := new(CitizenBatch)
	if err := measure.Play(wrap(func(t *Town) tick { return drive(b, t) }), ticks, 0, true); err != nil {
		t.Fatal(err)
	}
	return float64(b.Awake()) / citizens
}

func TestAsManyAreAwakeAsEachPaceSays(t *testing.T) {
	for k, want := range []float64{0.1, 0.5, 1, 1} {
		got := awakeAfter(t, 400/(1+Paces[k].Lull), func(attach implementation) measure.Case { return Paces[k].of(citizens, "", attach) })
		if math.Abs(got-want) > want/5 {
			t.Errorf("%s: %.3f are awake, want about %v", Paces[k].Name, got, want)
		}
	}
}

func TestAllSleepAtNight(t *testing.T) {
	got := awakeAfter(t, Nightfall, func(attach implementation) measure.Case {
		return timed(night(citizens), "", func(t *Town) tick { return slowly(attach(t)) })
	})
	if got != 0 {
		t.Errorf("%.3f are awake", got)
	}
}
