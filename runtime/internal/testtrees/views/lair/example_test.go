package lair

import (
	"fmt"
	"log/slog"
	"os"
	"time"
)

func Example() {
	smaug := &Dragon{Name: "Smaug", Health: 90, Mana: 7, Angry: true, Intruder: "Bilbo"}
	var boss BossTree
	boss.Explain(true)
	for _, now := range []time.Duration{0, time.Second} {
		_, _ = boss.Tick(smaug, now)
	}
	fmt.Print(boss.Why())

	smaug.Mana, smaug.Blind, smaug.Intruder = 50, true, ""
	for _, now := range []time.Duration{3 * time.Second, 4 * time.Second} {
		_, _ = boss.Tick(smaug, now)
		fmt.Print(boss.Why())
	}
	// Output:
	// Boss at 1s: running
	// > Select: running
	//     when(d.Health < 20) => task(flee): not ticked
	//       ? d.Health < 20: no, 90
	//     when(aggro, d.Mana >= 20, los) => Sequence: not ticked
	//       ? aggro: yes
	//       ? d.Mana >= 20: no, 7
	// >   when(foe := nearest, every: 2s) => task(chase(foe)): running [foe = "Bilbo"]
	//       ? foe := nearest: yes, "Bilbo" (remembered)
	// Boss at 3s: running
	// > Select: running
	//     when(d.Health < 20) => task(flee): not ticked
	//       ? d.Health < 20: no, 90
	//     when(aggro, d.Mana >= 20, los) => Sequence: failure; out since 3s, when task(aim) failed: too dark to aim
	//       ? aggro: yes
	//       ? d.Mana >= 20: yes, 50
	//       ? los: yes
	//       ? again, the same
	//       task(aim): failure; error: too dark to aim
	//     when(foe := nearest, every: 2s) => task(chase(foe)): stopped because of when(aggro, d.Mana >= 20, los) => Sequence
	//       ? foe := nearest: no
	// >   task(prowl): running
	// Boss at 4s: running
	// > Select: running
	//     when(d.Health < 20) => task(flee): not ticked
	//       ? d.Health < 20: no, 90
	//     when(aggro, d.Mana >= 20, los) => Sequence: out since 3s, when task(aim) failed: too dark to aim
	//       ? aggro: yes
	//       ? d.Mana >= 20: yes, 50
	//       ? los: yes
	//     when(foe := nearest, every: 2s) => task(chase(foe)): not ticked
	//       ? foe := nearest: no (remembered)
	// >   task(prowl): running
}

func Example_data() {
	var boss BossTree
	boss.Explain(true)
	_, _ = boss.Tick(&Dragon{Health: 90, Mana: 7, Angry: true}, 0)
	for _, step := range boss.Why().Steps {
		for _, answer := range step.Answers {
			if last := len(answer.Parts) - 1; !answer.Yes && last >= 0 {
				fmt.Println(step.Source, answer.Parts[last].Text, answer.Parts[last].Values)
			}
		}
	}
	// Output:
	// boss.bt:3 d.Health < 20 [90]
	// boss.bt:4 d.Mana >= 20 [7]
	// boss.bt:5 foe := nearest []
}

func Example_log() {
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime}))
	smaug := &Dragon{Name: "Smaug", Health: 90}
	var boss BossTree
	boss.LogChanges(logger)
	for second := range time.Duration(60) {
		if second == 30 {
			smaug.Health = 5
		}
		_, _ = boss.Tick(smaug, second*time.Second)
	}
	// Output:
	// level=INFO msg=answered tree=Boss now=0s node="when(d.Health < 20)" line=boss.bt:3 passes=false parts="d.Health < 20: no, 90"
	// level=INFO msg=answered tree=Boss now=0s node="when(aggro, d.Mana >= 20, los)" line=boss.bt:4 passes=false parts="aggro: no"
	// level=INFO msg=answered tree=Boss now=0s node="when(foe := nearest, every: 2s)" line=boss.bt:5 passes=false parts="foe := nearest: no"
	// level=INFO msg=started tree=Boss now=0s node=task(prowl) line=boss.bt:6
	// level=INFO msg=answered tree=Boss now=30s node="when(d.Health < 20)" line=boss.bt:3 passes=true parts="d.Health < 20: yes, 5"
	// level=INFO msg=stopped tree=Boss now=30s node=task(prowl) line=boss.bt:6 cause="when(d.Health < 20) => task(flee)"
	// level=INFO msg=started tree=Boss now=30s node=task(flee) line=boss.bt:3
}

func withoutTime(_ []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return a
}
