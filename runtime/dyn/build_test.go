package dyn_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

var (
	work = dyn.Task[*lab, int]((*lab).work)
	idle = dyn.Halt(dyn.Task[*lab, int]((*lab).idle), (*lab).stop)
	ping = dyn.Act[*lab, int]((*lab).ping)
	walk = dyn.Task[*lab, int](dyn.Struct(Walk{Steps: 2}))

	odd   = dyn.If[*lab, int]((*lab).odd)
	early = dyn.If[*lab, int]((*lab).early)

	number = dyn.NewVar[*lab, int, int]("n")
	walked = dyn.NewVar[*lab, int, Walk]("w")
	found  = dyn.Found(number, (*lab).third)
	tell   = dyn.Act[*lab, int](dyn.ActWith((*lab).tell, number))
)

func (l *lab) third(int) (int, bool)    { return l.tick / 3, l.tick%4 > 0 }
func (l *lab) digits(int) []int         { return []int{l.tick / 10, l.tick % 10} }
func (l *lab) tell(i, n int)            { l.note(i, fmt.Sprint("tell", n)) }
func (l *lab) times(_, a, b int) int    { return a * b }
func (l *lab) walkOf(_, steps int) Walk { return Walk{Steps: steps} }
func (l *lab) paced(_ int, w Walk) bool { return w.Steps == 0 }

// history returns the calls and statuses of an agent over some ticks, with a tree plugged in for part of them.
func history(t *testing.T, p, plug *program) []string {
	t.Helper()
	l, tree := new(lab), dyn.NewTree(p)
	for l.tick = range 40 {
		if l.tick == 20 {
			tree.Plug("Hand", plug.Behavior())
		}
		status, err := tree.Tick(l, 0, time.Duration(l.tick)*time.Second)
		check(t, err)
		l.note(0, status.String())
	}
	return l.calls
}

func TestBuildersMakeWhatTextSays(t *testing.T) {
	plug := load(t, "act(ping), task(work)")
	names := labNames()
	names["plug"] = plug.Behavior()
	maps.Copy(names, registry{"third": (*lab).third, "digits": (*lab).digits, "tell": (*lab).tell})
	seen := map[string]string{}
	for text, built := range map[string]node{
		"task(work)":               work,
		"act(ping)":                ping,
		"task(Walk)":               walk,
		"Wait(2s)":                 dyn.Wait[*lab, int](2 * time.Second),
		"cond(odd)":                dyn.Cond[*lab, int]((*lab).odd),
		"cond(crowded)":            dyn.Cond[*lab, int](dyn.Untyped{Form: (*lab).crowded}),
		"cond(early && !odd)":      dyn.Cond[*lab, int](dyn.And(early, dyn.Not(odd))),
		"cond(!(odd || early))":    dyn.Cond[*lab, int](dyn.Not(dyn.Or(odd, early))),
		`is_kind("b")`:             dyn.Cond[*lab, int](dyn.IsKind[*lab, int]((*lab).kind, 1, "b")),
		"Socket(Hand)":             dyn.Socket[*lab, int]("Hand"),
		"Custom(plug)":             dyn.Embed(plug.Behavior()),
		"Succeed":                  dyn.Succeed[*lab, int](),
		"Fail => { task(work) }":   dyn.Fail(work),
		"Invert => { task(work) }": dyn.Invert(work),

		"Sequence => { task(work), task(Walk) }":                                dyn.Sequence(work, walk),
		"Fallback => { task(work), task(Walk) }":                                dyn.Fallback(work, walk),
		"ReactiveSequence => { cond(early), task(work) }":                       dyn.ReactiveSequence(dyn.Cond[*lab, int](early), work),
		"ReactiveFallback => { cond(early), task(work) }":                       dyn.ReactiveFallback(dyn.Cond[*lab, int](early), work),
		"All => { task(work), task(Walk) }":                                     dyn.All(work, walk),
		"Any => { task(work), task(idle, halt: stop) }":                         dyn.Any(work, idle),
		"Race => { task(work), task(idle, halt: stop) }":                        dyn.Race(work, idle),
		"Random(roll) => { task(work), task(Walk) }":                            dyn.Random((*lab).roll, work, walk),
		"Custom(Last) => { task(work), Sequence => { act(ping), task(Walk) } }": dyn.Custom(dyn.Struct(Last{}), work, dyn.Sequence(ping, walk)),

		"Forever => { act(ping), task(work) }":      dyn.Forever(ping, work),
		"RepeatWhile(early) => { task(work) }":      dyn.RepeatWhile((*lab).early, work),
		"RepeatUntilFailure => { task(work) }":      dyn.RepeatUntilFailure(work),
		"Repeat(3) => { task(Walk) }":               dyn.Repeat(3, walk),
		"Retry(twice) => { task(work) }":            dyn.Retry((*lab).twice, work),
		"Timeout(2s) => { task(idle, halt: stop) }": dyn.Timeout(2*time.Second, idle),
		"State(Lamp) => { task(work) }":             dyn.State(dyn.Struct(Lamp{}), work),

		"Scored => { score(roll) => task(work), score(0.5) => act(ping) }": dyn.Scored(dyn.Score((*lab).roll, work), dyn.Score(0.5, ping)),
		"Select => { when(odd) => act(ping), task(work) }":                 dyn.Select(dyn.When(odd, ping), work),
		"Select => { when(odd) => act(ping), task(work, Graceful) }":       dyn.Select(dyn.When(odd, ping), dyn.Graceful(work)),
		"Select => { when(odd) => act(ping), Commit => { task(Walk) } }":   dyn.Select(dyn.When(odd, ping), dyn.Commit(walk)),
		"Select => { when(plugged(Hand)) => Socket(Hand), task(work) }": dyn.Select(
			dyn.When(dyn.Plugged[*lab, int]("Hand"), dyn.Socket[*lab, int]("Hand")), work),
		"Select => { when(cooldown(3s)) => act(ping), task(work) }": dyn.Select(
			dyn.When(dyn.Cooldown[*lab, int](3*time.Second), ping), work),
		"Select => { when(cooldown(3s, shared: k)) => act(ping), when(cooldown(1s, shared: k)) => task(work) }": dyn.Select(
			dyn.When(dyn.SharedCooldown[*lab, int](3*time.Second, "k"), ping), dyn.When(dyn.SharedCooldown[*lab, int](time.Second, "k"), work)),

		"Idle":                                                                        dyn.Idle[*lab, int](),
		"WaitUntil(odd)":                                                              dyn.WaitUntil[*lab, int](odd),
		"Every(3s) => { act(ping) }":                                                  dyn.Every(3*time.Second, ping),
		"RepeatUntilSuccess => { task(work) }":                                        dyn.RepeatUntilSuccess(work),
		"Retry(2, delay: 2s) => { task(work) }":                                       dyn.Delay(dyn.Retry(2, work), 2*time.Second),
		"Switch => { when(early) => task(work), act(ping) }":                          dyn.Switch(dyn.When(early, work), ping),
		"If => { when(odd) => task(Walk), task(work) }":                               dyn.Choose(dyn.When(odd, walk), work),
		"Random(roll) => { weight(0.5) => task(work), task(Walk) }":                   dyn.Random((*lab).roll, dyn.Weight(0.5, work), walk),
		"Select => { when(odd, times: 2) => act(ping), Idle }":                        dyn.Select(dyn.Times(2, dyn.When(odd, ping)), dyn.Idle[*lab, int]()),
		"Select => { when(odd, force: true) => act(ping), Commit => { task(Walk) } }": dyn.Select(dyn.Force(dyn.When(odd, ping)), dyn.Commit(walk)),
		"Select => { when(cooldown(3s, after: success)) => task(work) }": dyn.Select(
			dyn.When(dyn.AfterSuccess(dyn.Cooldown[*lab, int](3*time.Second)), work)),

		"n := third, act(tell(n))":                 dyn.Sequence(dyn.Let(number, (*lab).third), tell),
		"ForEach(n := digits) => { act(tell(n)) }": dyn.ForEach(number, (*lab).digits, tell),
		"ForEach(n := 3) => { act(tell(n)) }":      dyn.ForRange(number, 3, tell),
		"ForEach(n := twice) => { task(Walk{Steps: n * twice}) }": dyn.ForRange(number, (*lab).twice,
			dyn.Task[*lab, int](dyn.StructOf(dyn.With((*lab).walkOf, dyn.With2((*lab).times, number, (*lab).twice))))),
		"Select => { when(n := third, odd) => act(tell(n)) }": dyn.Select(dyn.When(dyn.And(found, odd), tell)),
		"w := Commit => { task(Walk) }, cond(w.Steps == 0), act(ping)": dyn.Sequence(
			dyn.LetResult(walked, dyn.Commit(walk)), dyn.Cond[*lab, int](dyn.With((*lab).paced, walked)), ping),
	} {
		t.Run(text, func(t *testing.T) {
			loaded, err := names.Load("t.bt", []byte("kinds K(kind) { a, b } tree T(*lab, int) restarts { "+text+" }"))
			check(t, err)
			p, err := dyn.BuildRestarting("T", built)
			check(t, err)
			got, want := history(t, p, plug), history(t, loaded, plug)
			if !slices.Equal(got, want) {
				t.Errorf("got  %v\nwant %v", got, want)
			}
			// Otherwise one builder could pass for another.
			if other := seen[fmt.Sprint(want)]; other != "" {
				t.Errorf("the ticks do not tell it from %s", other)
			}
			seen[fmt.Sprint(want)] = text
		})
	}
}

func TestBuiltNodesAreNamedAsWritten(t *testing.T) {
	p, err := dyn.Build("T", dyn.Select(
		dyn.When(dyn.And(dyn.Or(odd, early), dyn.Not(odd)), walk),
		dyn.Timeout(time.Second, work.As("toil"), work),
	))
	check(t, err)
	var got []string
	for _, line := range new(dyn.NewTree(p)).Outline() {
		got = append(got, line.When+line.Name)
	}
	if want := []string{"Select", "when((odd || early) && !odd)task(Walk)", "Timeout(1s)", "toil", "task(work)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBuildReportsMistakes(t *testing.T) {
	deep, doubled, negated, joined := work, work, odd, odd
	for range 300 {
		deep, doubled, negated = dyn.Invert(deep), dyn.All(doubled, doubled), dyn.Not(negated)
	}
	for range 60 {
		joined = dyn.And(joined, joined)
	}
	for want, mistake := range map[string]node{
		"a Node is the zero value":      dyn.Sequence(node{}),
		"a Condition is the zero value": dyn.Cond[*lab, int](dyn.Condition[*lab, int]{}),
		"it is nil":                     dyn.Act[*lab, int]((func(*lab, int))(nil)),
		"it holds no struct":            dyn.Task[*lab, int](dyn.Value{}),
		"is not a struct":               dyn.Task[*lab, int](dyn.Struct(&Walk{})),
		"needs a method Tick":           dyn.Task[*lab, int](dyn.Struct(Lamp{})),
		"needs the methods Enter":       dyn.State(dyn.Struct(Walk{}), work),
		"give it as dyn.Struct":         dyn.Task[*lab, int](dyn.Untyped{Form: Walk{}}),
		"found func(int) bt.Status":     dyn.Task[*lab, int](func(int) bt.Status { return bt.Success }),
		"cannot be negative":            dyn.Wait[*lab, int](-time.Second),
		"a key is a bare name":          dyn.Socket[*lab, int]("left hand"),
		"name cannot be empty":          work.As(" "),
		"has a when already":            dyn.Select(dyn.When(odd, dyn.When(early, work))),
		"has a score already":           dyn.Scored(dyn.Score(1.0, dyn.Score(2.0, work))),
		"cannot be given a halt hook":   dyn.Halt(ping, (*lab).stop),
		"only a task can be Graceful":   dyn.Graceful(ping),
		"when":                          dyn.Sequence(dyn.When(odd, work)),
		"cooldown":                      dyn.Cond[*lab, int](dyn.Cooldown[*lab, int](time.Second)),
		"Forever":                       dyn.Forever[*lab, int](),
		"the limit is 127":              dyn.All(slices.Repeat([]node{work}, 128)...),
		"T is nested more than 200":     deep,
		"more than":                     doubled,
		"a condition is nested":         dyn.Cond[*lab, int](negated),
		"50000 operators":               dyn.Cond[*lab, int](joined),

		"n is not in scope":                 dyn.Sequence(tell, dyn.ForRange(number, 1, tell)),
		"n is declared already":             dyn.ForRange(number, 1, dyn.ForRange(number, 1, tell)),
		"belongs in a Sequence":             dyn.All(dyn.Let(number, (*lab).third), work),
		"a Var is the zero value":           dyn.Let(dyn.Var[*lab, int, int]{}, (*lab).third),
		"an Expr is the zero value":         dyn.Task[*lab, int](dyn.StructOf(dyn.Expr[*lab, int, Walk]{})),
		`and "a b" is none`:                 dyn.Let(dyn.NewVar[*lab, int, int]("a b"), (*lab).third),
		"does not give a value of type int": dyn.Let(number, dyn.Untyped{Form: (*lab).odd}),
		"it has no second result":           dyn.Select(dyn.When(dyn.Found(number, (*lab).twice), tell)),
		"come first under its And":          dyn.Select(dyn.When(dyn.And(odd, found), tell)),
		"Found must be":                     dyn.Cond[*lab, int](found),
		"gives a dyn_test.Walk, and n is a": dyn.LetResult(number, walk),
		"w gets no value":                   dyn.LetResult(walked, work),
		"does not fit as argument 1":        dyn.Act[*lab, int](dyn.Call[*lab, int]((*lab).tell, "one")),
		"with 2 written arguments":          dyn.Act[*lab, int](dyn.Call[*lab, int]((*lab).tell, 1, 2)),
		"third() cannot be an argument":     dyn.Act[*lab, int](dyn.ActWith((*lab).tell, dyn.Call[*lab, int]((*lab).third))),
		"for a tree with other parameters":  dyn.Task[*lab, int](dyn.StructOf(dyn.With(func(string, int, int) Walk { return Walk{} }, dyn.Untyped{Form: 1}))),
		"give it one with When first":       dyn.Select(dyn.Force(work)),
		"AfterSuccess takes a cooldown":     dyn.Select(dyn.When(dyn.AfterSuccess(odd), work)),
		"cannot be given a delay":           dyn.Delay(dyn.Repeat(2, work), time.Second),
		"has a weight already":              dyn.Random(0.5, dyn.Weight(1, dyn.Weight(2, work))),
	} {
		p, err := dyn.Build("T", mistake)
		if got := problems(t, err).Error(); p != nil || !strings.Contains(got, want) {
			t.Errorf("got %q, want it to have %q", got, want)
		}
	}
}
