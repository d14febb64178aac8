package importer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	walk = leaf("action", "Walk", "speed", 1)
	near = leaf("condition", "Near", "metres", 2)
)

func guard(children ...node) string { return project(sequence("g", "Guard", children...)) }

// started returns a workspace in which a guard has been imported.
func started(t *testing.T) workspace {
	w := newWorkspace(t)
	w.expect("p.json", guard(near, walk), "wrote agent.go", "wrote guard.bt")
	return w
}

const notWritten = `errors.New("Walk is not written yet")`

func TestWhatNobodyHasEditedFollowsTheEditor(t *testing.T) {
	w := started(t)
	w.expect("p.json", guard(near, walk))
	for _, name := range []string{"agent.go", "guard.bt"} {
		w.write(name, "\ufeff"+strings.ReplaceAll(w.read(name), "\n", "\r\n"))
	}
	w.expect("p.json", guard(near, walk))

	w.expect("p.json", guard(leaf("action", "Walk", "speed", 1.5, "Speed", "fast"), leaf("action", "Sit")), "updated agent.go", "updated guard.bt")
	w.has("guard.bt", `task(Walk{Speed: 1.5, Speed2: "fast"})`, "task(Sit{})")
	w.has("agent.go", "Speed  float64", "type Sit struct", "func Near(", "type Agent struct", "//go:generate")
}

func TestEditedStubsStayAndMissingOnesAreAdded(t *testing.T) {
	w := started(t)
	w.edit("agent.go", notWritten, "nil")
	edited := w.read("agent.go")
	w.expect("p.json", guard(near, walk))
	w.expect("p.json", guard(near, walk, leaf("action", "walk")), "wrote agent2.go", "updated guard.bt")
	w.expect("p.json", guard(near, walk, leaf("action", "walk"), leaf("action", "Sit")), "updated agent2.go", "updated guard.bt")
	w.has("guard.bt", "task(Walk{Speed: 1})", "task(Walk2{})")
	if added := w.read("agent2.go"); w.read("agent.go") != edited || strings.Count(added, "\ntype ") != 2 || strings.Contains(added, "go:generate") {
		t.Errorf("agent.go is\n%s\nand agent2.go\n%s", w.read("agent.go"), added)
	}
}

func TestTreesFollowWhatAPersonMakesOfAStub(t *testing.T) {
	w := started(t)
	w.write("agent.go", `package ai

//btgen:import agent
type Monster struct{ Sit bool }

//btgen:import action="Walk" pace="speed"
func (m *Monster) stroll(t bt.Task, unused string, pace float32) bt.Status { return bt.Success }

func Near(m *Monster, Metres int) bool { return true }

func Shout(monsters []*Monster, out []bool) {}

func Sit() {}
`)
	w.expect("p.json", guard(near, walk, leaf("action", "Shout"), leaf("action", "Sit")), "wrote agent2.go", "updated guard.bt")
	w.has("guard.bt", "tree Guard(*Monster)", "cond(Near(2))", `task(stroll("", 1))`, "act(Shout)", "task(Sit2{})")
	w.has("agent2.go", "Tick(a *Monster,", "//go:generate")
}

func TestAPropertyThatAnEditedStubCannotTake(t *testing.T) {
	w := started(t)
	w.edit("agent.go", ", metres int", "")
	changed := guard(near, leaf("action", "Walk", "speed", 1, "goal", "inn"))
	w.expect("p.json", changed, "updated guard.bt", "guard.bt:8: the property \"goal\" is not passed: add `Goal string` to Walk, and import again")
	w.edit("agent.go", "Speed int", "Speed int\nGoal string")
	w.expect("p.json", changed, "updated guard.bt")
	w.has("guard.bt", "cond(Near)", `task(Walk{Speed: 1, Goal: "inn"})`)

	_, err := w.try("p.json", guard(leaf("action", "Walk", "speed", 0.5)))
	if want := `has "0.5" for "speed", but Walk takes that as int: change its type to float64`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v", err)
	}
}

func TestAnEditedTreeStays(t *testing.T) {
	w := started(t)
	w.edit("guard.bt", "Near(2)", "Near(9)")
	edited := w.read("guard.bt")
	w.expect("p.json", guard(near, walk), "kept your edits to guard.bt")

	const conflict = `guard.bt is not updated: you have edited it, and tree "Guard" has changed too; `
	changed := project(sequence("g", "Guard", near, walk, walk), sequence("h", "Other"))
	w.expect("p.json", changed, "kept your edits to guard.bt", "wrote guard.bt.new", "wrote other.bt",
		conflict+"make your edits in guard.bt.new, and rename that to guard.bt")
	w.edit("guard.bt.new", "Near(2)", "Near(9)")
	w.expect("p.json", changed, "kept your edits to guard.bt", conflict+"move guard.bt.new away to get the new version")
	if w.has("guard.bt.new", "Near(9)"); w.read("guard.bt") != edited {
		t.Errorf("guard.bt is now\n%s", w.read("guard.bt"))
	}
	w.must(os.Rename(filepath.Join(w.dir, "guard.bt.new"), filepath.Join(w.dir, "guard.bt")))
	w.expect("p.json", changed, "kept your edits to guard.bt")
	w.expect("p.json", project(sequence("h", "Other")), "kept your edits to guard.bt")
}

func TestTreesAreRenamedAndRemovedButKeepTheirNumbers(t *testing.T) {
	w := newWorkspace(t)
	a, b, c := sequence("a", "Same"), sequence("b", "Same"), sequence("c", "Old")
	w.expect("p.json", project(a, b, c), "wrote agent.go", "wrote same.bt", "wrote same2.bt", "wrote old.bt")
	c.Title = "New"
	w.expect("p.json", project(c, b), "wrote new.bt", "removed old.bt", "removed same.bt")
	w.expect("renamed.json", project(b), "updated same2.bt", "removed new.bt")

	w.expect("p.json", project(sequence("d", "Boss2")), "wrote boss2.bt")
	w.expect("p.json", project(sequence("d", "Boss")), "wrote boss.bt", "removed boss2.bt")
}

func TestACopyOfATreeIsNotTakenForIt(t *testing.T) {
	w := started(t)
	for _, name := range []string{"Archer", "Zealot"} {
		w.write(strings.ToLower(name)+".bt", strings.Replace(w.read("guard.bt"), "tree Guard", "tree "+name, 1))
	}
	w.expect("p.json", guard(walk), "updated guard.bt", "kept your edits to archer.bt", "kept your edits to zealot.bt")
}

func TestAPersonsOwnFilesAreWorkedAround(t *testing.T) {
	w := newWorkspace(t)
	w.write("guard.bt", "tree Guard2(*Agent) { Idle }\n")
	w.write("Agent.go", "package ai\n\n//go:generate go tool btgen gen\n\ntype Agent struct{ hp int }\n\nvar Walk, Guard3Batch int\n")
	w.expect("p.json", guard(walk), "wrote agent2.go", "wrote guard4.bt")
	if text := w.read("agent2.go"); strings.Contains(text, "type Agent") || strings.Contains(text, "go:generate") || !strings.Contains(text, "type Walk2") {
		t.Errorf("agent2.go is\n%s", text)
	}
	w.write("half.go", "package ai\nfunc (")
	if _, err := w.try("p.json", guard(walk)); err == nil || !strings.Contains(err.Error(), "half.go:2") {
		t.Errorf("the error is %v", err)
	}
}

func TestSeveralFilesShareADirectory(t *testing.T) {
	w := newWorkspace(t)
	w.expect("wolf.json", asJSON(sequence("copied", "Wolf", near, walk)), "wrote agent.go", "wrote wolf.bt")
	bear := sequence("copied", "Bear", leaf("condition", "Near", "metres", 1, "of", "den"), leaf("action", "Walk", "speed", "slow"))
	w.expect("bear.json", asJSON(bear), "updated agent.go", "wrote bear.bt", "updated wolf.bt")
	w.has("wolf.bt", `cond(Near(2, ""))`, `task(Walk{Speed: "1"})`)
	w.expect("wolf.json", asJSON(sequence("copied", "Wolf", near, walk)))
}

func TestASubtreeThatIsExportedAloneStaysOne(t *testing.T) {
	w := newWorkspace(t)
	w.expect("p.json", project(sequence("a", "Main", leaf("tree", "b")), sequence("b", "Part", walk)), "wrote agent.go", "wrote main.bt", "wrote part.bt")
	w.expect("part.json", asJSON(sequence("b", "Part", walk, walk)), "updated part.bt")
	w.has("part.bt", "subtree Part()")
}
