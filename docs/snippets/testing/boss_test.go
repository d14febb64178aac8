package boss

import (
	"os"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/bttest"
)

func TestMain(m *testing.M) { os.Exit(bttest.Cover(m)) }

func TestTheBossCastsAndThenCoolsDown(t *testing.T) {
	boss := bttest.New(t, BossRegistry(), &Arena{Health: 100, Mana: 50}, 0)
	boss.Stub("nearestFoe", "Ada")
	boss.Stub("Cast", bt.Running, bt.Success)

	boss.Tick()
	boss.WantRunning("task(Cast)")
	boss.WantCalls(`say("Burn!")`, "Cast")

	boss.Play(8*time.Second, time.Second)
	boss.WantRunning("task(patrol)")
	boss.WantCalled("say", 1)
}

func TestGeneratedAndLoadedBossesAgree(t *testing.T) {
	bttest.Agree(t, func(t testing.TB) *Arena {
		arena := &Arena{Health: 100, Mana: 50, Foes: []string{"Ada"}}
		boss := bttest.New(t, BossRegistry(), arena, 0)
		boss.Play(time.Minute, time.Second)
		return arena
	})
}
