package dyn_test

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"weak"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// Camp has a field of each kind that text may, or may not, read.
type Camp struct {
	Spot
	*Walk
	Name   string
	Posts  []Spot
	Stock  map[string]int
	Signs  [2]string
	Chief  fmt.Stringer
	secret int
}

func (c Camp) Greeting(to string) string { return c.Name + " greets " + to }
func (c *Camp) Secret() int              { return c.secret }
func (l *lab) Camp(int) *Camp            { return &theCamp }

var theCamp = Camp{
	Spot: Spot{3, 4}, Name: "base", Posts: []Spot{{1, 2}, {5, 6}}, Stock: map[string]int{"rope": 2},
	Signs: [2]string{"in", "out"}, Chief: time.Second, secret: 7,
}

// valueNames adds leaves that give and take values to fullNames. Agent 0 has no foe.
func valueNames() registry {
	names := fullNames()
	for name, v := range (registry{
		"id":     func(_ *lab, i int) int { return i },
		"health": func(*lab, int) float32 { return 0.25 },
		"grade":  func(*lab, int) level { return 200 },
		"pause":  func(*lab, int) time.Duration { return time.Second },
		"name":   func(*lab, int) string { return "rex" },
		"foe":    func(_ *lab, i int) (int, bool) { return i + 10, i != 0 },
		"half":   func(_ *lab, _, n int) (int, bool) { return n / 2, n%2 == 0 },
		"broken": func(*lab, int) (int, error) { return 1, errJam },
		"camp":   func(*lab, int) Camp { return theCamp },
		"posts":  func(*lab, int) []Spot { return theCamp.Posts },
		"next":   func(l *lab, _ int) int { l.tick++; return l.tick },
		"show":   func(l *lab, i int, x any) { noting(x)(l, i) },
		"sum":    func(_ *lab, _, a, b int) int { return a + b },
		"count":  func(_ *lab, _ int, words ...string) int { return len(words) },
		"upper":  strings.ToUpper,
		"timed":  func(_ *lab, _ int, t bt.Task, n int) bt.Status { return bt.StatusOf(t.First() && n == 1) },
		"each":   func(l *lab, agents, numbers []int, word string) { l.note(agents[0], fmt.Sprint(numbers, word)) },
		"Place":  reflect.TypeFor[Spot](),
		"lib": dyn.Library(fstest.MapFS{"l.bt": {Data: []byte(`
			subtree Twice(word string = Word, @body) { Repeat(2) => { act(say(word)), @ body } }
			subtree hidden() { Fail }`)}}, "*.bt"),
		"lib.Word": "howl",
	}) {
		names[name] = v
	}
	return names
}

func valueFile(body string) []byte {
	return []byte("import \"example.com/lib\"\nimport \"time\"\ntree T(w *lab, i int) {\n" + body + "\n}" + `
subtree doubt(c bool) { cond(!c), act(ping) }
subtree minus(n int) { act(show(n - n)) }`)
}

// tickOnce returns the calls that agent 1 makes on its first tick.
func tickOnce(t *testing.T, names registry, body string) (calls string, status bt.Status, err error) {
	t.Helper()
	p, err := names.Load("t.bt", valueFile(body))
	check(t, err)
	l, tree := new(lab), dyn.NewTree(p)
	status, err = tree.Tick(l, 1, 0)
	return strings.ReplaceAll(strings.Join(l.calls, ", "), "1:", ""), status, err
}

func expectCalls(t *testing.T, names registry, wants map[string]string) {
	for body, want := range wants {
		t.Run(body, func(t *testing.T) {
			if got, _, err := tickOnce(t, names, body); got != want || err != nil {
				t.Errorf("got %q and %v, want %q", got, err, want)
			}
		})
	}
}

func TestExpressions(t *testing.T) {
	expectCalls(t, valueNames(), map[string]string{
		"act(show(health < 0.3)), act(show(health * 2))":         "bool true, float32 0.5",
		"act(show(grade + 100)), act(show(int(grade) + 100))":    "dyn_test.level 44, int 300",
		"act(show(2 * pause)), act(show(pause > time.Minute))":   "time.Duration 2s, bool false",
		"act(show(pause > 500ms)), act(show(2s <= pause))":       "bool true, bool false",
		`act(show(name + "!")), act(show(upper(name)))`:          "string rex!, string REX",
		"act(show(min(id, 5, Three))), act(show(len(posts)))":    "int 1, int 2",
		"act(show(1 << id)), act(show(-id)), act(show(id()))":    "int 2, int -1, int 1",
		"act(show(id == 1 || broken > 0))":                       "bool true",
		"act(show(1 / (health - 0.25)))":                         "float32 +Inf",
		`act(show(sum(id, sum(2, id)))), act(show(count(name)))`: "int 4, int 1",
		"act(show(camp.Name)), act(show(camp.Y))":                "string base, int 4",
		"act(show(camp.Spot == Place{3, 4}))":                    "bool true",
		"act(show(camp.Walk == nil)), act(show(home != nil))":    "bool true, bool true",
		"act(show(Spot{X: id})), act(show([]Place{{id, 2}}))":    "dyn_test.Spot {1 5}, []dyn_test.Spot [{1 2}]",
		"task(Walk{Pace: pause})":                                "start{2 1s false}",
		"cond(over(id - 1)), act(say(name))":                     "rex",
		"task(timed(id)), act(ping)":                             "ping",
		"@ minus(next)":                                          "int -1",
		"@ doubt(crowded && odd)":                                "ping",
		"act(each(id + 1, Word))":                                "[2]woof",

		"x := 2s, y := Spot{}, z := foe, act(show(x)), act(show(y.Y + z))":             "time.Duration 2s, int 16",
		"x := next, act(show(x - x))":                                                  "int 0",
		"w2 := task(Walk{Steps: 1}), act(show(w2.Steps))":                              "start{1 0s false}, succeeded, int 0",
		"Select => { when(x := foe, x > 11) => Fail, when(y := foe) => act(show(y)) }": "int 11",
		"ForEach(p := posts) => { act(show(p.X)) }":                                    "int 1, int 5",
		"ForEach(s := camp.Signs) => { act(say(s)) }":                                  "in, out",
		"ForEach(k := level(2)) => { act(show(k)) }":                                   "dyn_test.level 0, dyn_test.level 1",
		"ForEach(n := []int{7, 8}) => { act(show(n)) }":                                "int 7, int 8",

		"@ lib.Twice() => { act(say(Word)) }":                      "howl, woof, howl, woof",
		"x := name, @ lib.Twice(word: x) => { act(say(x + `s`)) }": "rex, rexs, rex, rexs",
	})
}

func TestTrustedText(t *testing.T) {
	wants := map[string]string{
		"act(show(i)), act(show(w.Camp(i).Posts[i].Y))":                  "int 1, int 6",
		`act(show(camp.Stock["rope"])), act(show(camp.Stock[name]))`:     "int 2, int 0",
		"act(show(name[0])), act(show(camp.Signs[id]))":                  "uint8 114, string out",
		"act(show(camp.Greeting(name))), act(show(camp.Chief.String()))": "string base greets rex, string 1s",
		"act(show(w.Camp(i).Secret())), act(show(pause().Seconds()))":    "int 7, float64 1",
		"act(show(*home)), act(show(home.X)), act(show(&Place{1, id}))":  "dyn_test.Spot {1 2}, int 1, *dyn_test.Spot &{1 1}",
	}
	expectCalls(t, valueNames().Trusted(), wants)
	expectCalls(t, valueNames().Trusted(), map[string]string{
		`If => { when(n := camp.Stock[name]) => act(show(n)), when(n := camp.Stock["rope"]) => act(show(n)) }`: "int 2",
	})
	for body := range wants {
		_, err := valueNames().Load("t.bt", valueFile(body))
		if found := problems(t, err); len(found) != strings.Count(body, "show") || strings.Count(err.Error(), "Trusted()") != len(found) {
			t.Errorf("without trust, each of %s should be refused, but got:\n%v", body, err)
		}
	}
}

func TestOnlyTrustedTextCanNameALeafsAgent(t *testing.T) {
	names, text := dyn.Registry[bt.NoWorld, int]{"bark": func(int) {}}, []byte("tree T(int) { act(bark(7)) }")
	if _, err := names.Load("t.bt", text); !strings.Contains(problems(t, err).Error(), "too many arguments") {
		t.Errorf("got %v", err)
	}
	_, err := names.Trusted().Load("t.bt", text)
	check(t, err)
}

func TestAnErrorInAnExpressionFailsItsNode(t *testing.T) {
	for body, want := range map[string]string{
		"act(show(1 / (id - 1)))":             "division by zero",
		"cond(!(5%(id-1) == 0))":              "division by zero",
		"Wait(1 << -id)":                      "negative shift",
		"task(Walk{Steps: broken})":           "jammed",
		"x := half(1/(id-1)), act(show(x))":   "division by zero",
		"x := broken, act(show(x))":           "jammed",
		"act(each(broken, Word))":             "jammed",
		"ForEach(_ := broken) => { Succeed }": "jammed",
		"act(show(posts[id+1]))":              "index 2 is out of range for length 2",
		"act(show(camp.Steps))":               "nil pointer",
		"cond(any(posts()) == any(posts()))":  "cannot be compared",
		"a := name, " + doubling(15) + "Idle": "over the limit of 64 KiB",
	} {
		calls, status, err := tickOnce(t, valueNames().Trusted(), body)
		if e, ok := errors.AsType[*bt.Error](err); !ok || e.Source != "t.bt:4" || !strings.Contains(err.Error(), want) || status != bt.Failure || calls != "" {
			t.Errorf("%s: got %v, %v and the calls %q, want a failure with %q", body, status, err, calls, want)
		}
	}
}

// doubling declares n variables, each twice as long as the one before it, after a.
func doubling(n int) (text string) {
	for name := "a"; len(name) <= n; name += "a" {
		text += fmt.Sprintf("%sa := %[1]s + %[1]s, ", name)
	}
	return text
}

func TestABatchLeafGetsAValueForEachAgent(t *testing.T) {
	p, err := valueNames().Load("t.bt", valueFile("x := foe, act(each(x, Word))"))
	check(t, err)
	l := new(lab)
	check(t, dyn.NewBatch(p).Tick(l, 4, 0))
	l.expect(t, "1:[11 12 13]woof")
}

func TestABareLeafForAnyStaysAFunction(t *testing.T) {
	p, err := valueNames().Load("t.bt", valueFile("act(show(id))"))
	check(t, err)
	l, tree := new(lab), dyn.NewTree(p)
	_, err = tree.Tick(l, 0, 0)
	if warnings := p.Warnings(); err != nil || !strings.HasPrefix(l.calls[0], "0:func(") || len(warnings) != 1 || !strings.Contains(warnings.Error(), "write id()") {
		t.Errorf("got %v, the calls %q and the warnings:\n%v", err, l.calls, warnings)
	}
}

// Tries is a custom node for any tree, which starts only twice.
type Tries struct {
	Started int `bt:"keep"`
	log     *[]string
}

func (n *Tries) Start() bool                  { n.Started++; return n.Started <= 2 }
func (n *Tries) Tick(c bt.Children) bt.Status { return c.Tick(0) }
func (n *Tries) End(o bt.Outcome)             { *n.log = append(*n.log, fmt.Sprint(n.Started, " ", o)) }

func TestACustomNodeForAnyTreeKeepsAField(t *testing.T) {
	l := new(lab)
	p, err := dyn.Build("T", dyn.Repeat(5, dyn.Custom(dyn.Struct(Tries{Started: 9, log: &l.calls}), dyn.Succeed[*lab, int]())))
	check(t, err)
	tree := dyn.NewTree(p)
	if status, err := tree.Tick(l, 0, 0); status != bt.Failure || err != nil {
		t.Errorf("got %v and %v, want a failure without an error", status, err)
	}
	l.expect(t, "1 succeeded", "2 succeeded")
}

func TestAnEditKeepsAgentsWhoseVariablesStillFit(t *testing.T) {
	loadValues := func(body string) *program {
		p, err := valueNames().Load("t.bt", valueFile(body))
		check(t, err)
		return p
	}
	const rest = ", Wait(1s), act(show(x))"
	l, old := new(lab), dyn.NewBatch(loadValues("x := next"+rest))
	check(t, old.Tick(l, 1, 0))
	if trace := old.Trace(0); !strings.Contains(trace, "x = 1") {
		t.Errorf("the trace does not show x:\n%s", trace)
	}
	saved, err := old.MarshalBinary()
	check(t, err)
	for body, want := range map[string][]string{"x := next" + rest + ", Fail": {"0:int 1"}, "x := name" + rest: nil} {
		edited := dyn.NewBatch(loadValues(body))
		_, err := edited.Restore(saved, bt.RestoreOptions{Migrate: true})
		check(t, err)
		check(t, edited.Tick(l, 1, time.Second))
		l.expect(t, want...)
	}
}

func TestAVariableIsLetGoOfWhenItsScopeEnds(t *testing.T) {
	var given weak.Pointer[Camp]
	names := valueNames()
	names["fresh"] = func(l *lab, _ int) (*Camp, bool) {
		if l.tick > 0 {
			return nil, false
		}
		camp := new(Camp)
		given = weak.Make(camp)
		return camp, true
	}
	p, err := names.Load("t.bt", valueFile("Select => { when(c := fresh) => ForEach(d := []any{c}) => { WaitUntil(d == nil) }, Idle }"))
	check(t, err)
	tree, batch := dyn.NewTree(p), dyn.NewBatch(p)
	for _, tick := range []func(*lab) error{
		func(l *lab) error { _, err := tree.Tick(l, 0, 0); return err },
		func(l *lab) error { return batch.Tick(l, 1, 0) },
	} {
		for _, now := range []int{0, 0, 1} {
			check(t, tick(&lab{tick: now}))
		}
		if runtime.GC(); given.Value() != nil {
			t.Error("the value is still reachable")
		}
	}
	runtime.KeepAlive(&tree)
	runtime.KeepAlive(batch)
}
