package dyn_test

import (
	"regexp"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/runtime/dyn"
)

var (
	counted      = regexp.MustCompile(`(Repeat|Retry|ForEach)\b`)
	countedSmall = regexp.MustCompile(`(Repeat|Retry|ForEach)\((\w := )?([0-3]|twice|posts)(\)|, delay)`)
)

// Any text gives problems or a program. A program does the same alone and in a batch,
// goes on the same from a snapshot, and ends all that it starts.
func FuzzLoad(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/errors.txtar")
	check(f, err)
	for k := 0; k < len(archive.Files); k += 2 {
		f.Add(archive.Files[k].Data)
	}
	for _, text := range []string{
		file(busy),
		file("Forever => { Random(roll) => { task(work, Graceful), Retry(twice) => { act(jam) }, Fail } }"),
		file("Any => { ReactiveSequence => { cond(!odd || crowded), task(Stroll) }, RepeatWhile(early) => { task(Haul{Load: 2}) } }"),
		file(`act(words(1<<3, "a" + Word)), act(spot(Spot{1, 2})), act(anything('x')), Wait(Recoil * 2) as "x", task(NewWalk(len(Word)))`),
		file("@ s(High, 2 * time.Second, home)") + "subtree s(l level, d time.Duration, p *Spot) { act(rank(l / 2)), Wait(d), act(visit(p)) }",
		`kinds K(kind) { a, b } tree T(*lab, int) restarts { Fallback => { when(is_kind("a"), plugged(Hand)) => Socket(Hand), Wait(roll) } }`,
		string(valueFile("Select => { when(x := foe, x%2 == 1, times: 2, force: true) => Sequence => { task(work), act(each(x, Word)) }, Idle }")),
		string(valueFile("ForEach(p := posts) => { s := Timeout(2 * pause) => { task(Walk{Steps: p.X / id}) }, WaitUntil(s.Steps < min(id, 2)) }")),
		string(valueFile("Every(2s) => { Switch => { when(cooldown(1, after: success)) => @ lib.Twice(word: name + `s`) => { task(work) } } }")),
		string(valueFile("Retry(2, delay: health) => { Random(roll) => { weight(grade >> 6) => @ doubt(crowded), If => { when(odd) => Fail } } }")),
		string(valueFile(`a := w.Camp(i).Posts[i], RepeatUntilSuccess => { cond(camp.Stock[name] < a.Y && []Place{{id, 1}}[0] != *home) }`)),
	} {
		f.Add([]byte(text))
	}
	names := valueNames().Trusted()
	delete(names, "next") // it changes the world, which the trees and the batch share
	plug := load(f, "Commit => { task(Walk) }")
	f.Fuzz(func(t *testing.T, text []byte) {
		p, err := names.Load("t.bt", text)
		if err != nil {
			_ = problems(t, err).Error()
			return
		}
		// A sound tree may loop for as long as its counts say.
		if loops := len(counted.FindAll(text, -1)); loops < 5 && loops == len(countedSmall.FindAll(text, -1)) {
			exercise(t, p, plug)
		}
	})
}

func exercise(t *testing.T, p, plug *program) {
	const n = 5
	l, batch, trees := new(lab), dyn.NewBatch(p), make([]dyn.Tree[*lab, int], n)
	batch.Spawn(n)
	for i := range trees {
		trees[i] = dyn.NewTree(p)
		trees[i].Plug("Hand", plug.Behavior())
		batch.Plug(i, "Hand", plug.Behavior())
	}
	for l.tick = range 8 {
		now := time.Duration(l.tick) * time.Second
		failed := batch.Tick(l, n, now) != nil
		for i := range trees {
			status, err := trees[i].Tick(l, i, now)
			if status != batch.Status(i) || trees[i].String() != batch.Trace(i) || err != nil && !failed {
				t.Fatalf("tick %d, agent %d: alone %v, %v\n%v\nin a batch %v\n%v", l.tick, i, status, err, trees[i], batch.Status(i), batch.Trace(i))
			}
		}
		batch = restored(t, batch, p, plug.Behavior())
	}
	for i := range trees {
		trees[i].Cancel(l, i)
	}
	check(t, batch.Reload(plug, l))
	if l.open != 0 {
		t.Errorf("%d more starts than ends", l.open)
	}
}
