package lsp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/sourcegraph/jsonrpc2"

	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/usermodule"
)

func (c *client) labels(text string) string {
	before, after, _ := strings.Cut(text, "‸")
	c.set(tried, before+after)
	var labels []string
	for _, item := range ask[completionList](c, "textDocument/completion", c.at(tried, positionAfter(before))).Items {
		labels = append(labels, item.Label)
	}
	return strings.Join(labels, " ")
}

func (c *client) changedOnDisk(name, text string) {
	c.write(name, text)
	c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": c.uri(name), "type": 2}}})
}

func TestProblemsFollowOtherFiles(t *testing.T) {
	t.Parallel()
	c := start(t, game(t))
	c.write("rules/rules.go", "package rules\n\nconst Open = 1\n")
	c.set(tried, `import ("example.com/game/lib"; "example.com/game/rules")
		tree T(*World, int) { act(drink), cond(rules.Open), @ lib.Nap() }`)
	c.expect(tried, "drink", "Open does not fit", "Nap")

	const drink = "package game\n\nfunc drink(*World, int) {}\n"
	c.set("drink.go", drink) // which has never been saved
	c.expect(tried, "Open does not fit", "Nap")
	c.close("drink.go")
	c.expect(tried, "drink", "Open does not fit", "Nap")
	c.write("drink.go", drink) // and the editor says nothing
	c.expect(tried, "Open does not fit", "Nap")

	c.set("lib/nap.bt", "subtree Nap() { act(doze) }")
	c.expect(tried, "Open does not fit", "in nap.bt: unknown leaf")
	c.expect("lib/nap.bt", "doze")
	c.set("lib/nap.bt", "subtree Nap() { Wait(1s) }")
	c.expect("lib/nap.bt")
	c.expect(tried, "Open does not fit")

	// This package comes compiled, until it has unsaved text.
	c.changedOnDisk("rules/rules.go", "package rules\n\nconst Open = true\n")
	c.expect(tried)
	c.set("rules/rules.go", "package rules\n\nconst Shut = true\n")
	c.expect(tried, "undefined: rules.Open")
	c.changedOnDisk("rules/rules.go", c.texts["rules/rules.go"])
	c.close("rules/rules.go")
	if got := c.labels(`import "example.com/game/rules"` + "\ntree T(int) { cond(rules.‸) }"); got != "Shut" {
		t.Errorf("after saving, the package has %q", got)
	}
	c.expect(tried, "expected selector")
	c.close(tried)
	c.expect(tried)
}

func TestAPackageThatDoesNotCompile(t *testing.T) {
	t.Parallel()
	c := start(t, game(t))
	c.write("wrong.go", "package game\n\nfunc hunt(w *World, i int) bool { return missing }\n\nfunc odd(w *World, i int) Absent\n")
	c.set(tried, "tree T(*World, int) { cond(hunt), cond(odd) }")
	c.expect(tried, "the type of odd is unknown")

	// A syntax error may hide any leaf, so none is reported, and all that can be seen is still offered.
	c.set("wrong.go", "package game\n\nvar 😀 = 1\nfunc hunt(")
	c.expect(tried)
	if got := c.problems("wrong.go"); len(got) != 1 || marked(c.texts["wrong.go"], got[0].Range) != "var «😀» = 1" {
		t.Errorf("the Go file has %+v", got)
	}
	if got := c.labels("tree T(*World, int) { task(ch‸) }"); got != "chase" {
		t.Errorf("completion gives %q", got)
	}
}

func TestFilesWithoutAPackage(t *testing.T) {
	t.Parallel()
	c := start(t, t.TempDir())
	c.write("game.go", "package game\n")
	c.write("other.bt", "subtree rest() { Fail }")
	const text = "tree T(int) { act(eat), Race, @ rest(), @ lib.Nap() }"
	c.set(tried, text)
	c.expect(tried, "Race needs a child", "not in a Go module")
	if got := c.labels("tree T(int) { @ ‸ }"); got != "rest" {
		t.Errorf("completion gives %q", got)
	}

	c.set(tried, "tree T(int) { act(eat) }")
	c.changedOnDisk("go.mod", "module example.com/game\n\ngo 1.26.0\n")
	c.expect(tried, "generated code needs")
	if err := usermodule.Create(t.Context(), c.root, nil); err != nil {
		t.Fatal(err)
	}
	c.expect(tried, `unknown leaf "eat"`)

	c.set("mods/mod.bt", text)
	c.expect("mods/mod.bt", "Race needs a child", "no Go file")
	c.set("untitled:Untitled-1", text)
	c.expect("untitled:Untitled-1", "Race needs a child", `unknown subtree "rest"`, "not a saved .bt file")
	c.close("untitled:Untitled-1")
	c.expect("untitled:Untitled-1")
	c.set("never.bt", "//go:build never\n"+text)
	c.expect("never.bt", "Race needs a child", "not in the build")
}

func TestAWorkspaceOfModules(t *testing.T) {
	t.Parallel()
	c := start(t, t.TempDir())
	if err := usermodule.Create(t.Context(), c.path("game"), map[string]string{"game.go": "package game\n"}); err != nil {
		t.Fatal(err)
	}
	c.write("go.work", "go 1.26.0\n\nuse (\n\t./game\n\t./ai\n)\n")
	c.write("ai/go.mod", "module example.com/ai\n\ngo 1.26.0\n")
	c.write("ai/v2/ai.go", "package ai\n")
	c.write("ai/v2/ai.bt", "subtree Nap() { Wait(1s) }")
	const text = "import \"example.com/ai/v2\"\ntree T(int) { @ ai.Nap() }"
	c.set("game/t.bt", text)
	c.expect("game/t.bt")

	at := c.at("game/t.bt", positionAfter(strings.TrimSuffix(text, "p() }")))
	want := []string{"ai/v2/ai.bt: subtree «Nap»() { Wait(1s) }", "game/t.bt: tree T(int) { @ ai.«Nap»() }"}
	if diff := cmp.Diff(want, c.places(ask[[]location](c, "textDocument/references", at)...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	c.changedOnDisk("ai/v2/ai.bt", "subtree Doze() { Wait(1s) }")
	c.expect("game/t.bt", `unknown subtree "Nap"`)
}

// Each text is checked with what the ones before it have left in the cache, and by the command afresh.
func TestProblemsAreThoseOfCheck(t *testing.T) {
	t.Parallel()
	c := start(t, game(t))
	c.write("t_test.bt", "tree Tested(*World, int) { cond(Limit) }")
	for _, text := range []string{
		"tree T(*World, int) { Wait(800ms), cond(health > 1 +), task(hungry), @ rest() }",
		"tree T(*World, int) { x := health, cond(within(800ms, Point{})), cond(health > true) }",
		"kinds Size(sizeOf) { small }\ntree U(*Unit) { cond(is_kind(\"small\")), Custom(TBehavior()) }",
		"tree T(w *World, i int) loadable { cond(len(append(w.Units, Unit{})) > 1) }",
		"tree T(*World, int) { x := health }",
	} {
		c.set(tried, text)
		var got, want []string
		for _, name := range []string{tried, "t_test.bt"} {
			if name == tried || strings.HasSuffix(text, "health }") { // the tests are checked once the package is sound
				for _, d := range c.await(name, func(found []diagnostic) bool { return len(found) > 0 }) {
					got = append(got, fmt.Sprintf("%s:%d:%d: %s", name, d.Range.Start.Line+1, d.Range.Start.Character+1, d.Message))
				}
			}
		}
		c.write(tried, text)
		result, err := gen.Generate(t.Context(), gen.Config{Dir: c.root})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range result.Diagnostics {
			want = append(want, strings.TrimSuffix(fmt.Sprintf("%s: %s\nfix: %s", p.Place, p.Message, p.Fix), "\nfix: "))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-check +server):\n%s", text, diff)
		}
	}
}

func TestRenamingATreeRenamesItsGo(t *testing.T) {
	t.Parallel()
	c := start(t, game(t))
	c.set("shared.bt", c.textOf(c.uri("shared.bt")))
	at := c.at("shared.bt", position{5, len("tree G")})
	at["newName"] = "Sentry"
	edit := ask[workspaceEdit](c, "textDocument/rename", at)
	for _, name := range []string{"main.go", "user/user.go"} {
		old := c.textOf(c.uri(name))
		want := strings.Replace(strings.ReplaceAll(old, "Guard", "Sentry"), "type SentryTree", "type GuardTree", 1)
		if diff := cmp.Diff(want, applied(old, edit.Changes[c.uri(name)])); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestEditsDoNotRunTheGoCommand(t *testing.T) {
	c := start(t, game(t))
	c.set(tried, "tree T(*World, int) { act(drink) }")
	c.expect(tried, "drink")
	t.Setenv("PATH", "")
	c.set(tried, "tree U(*World, int) { act(drink), act(sip) }")
	c.set("drink.go", "package game\n\nfunc drink(*World, int) {}\n")
	c.expect(tried, "sip")
}

func codeOf(err error) int64 {
	if failure, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return failure.Code
	}
	return 0
}

func TestCanceledRequests(t *testing.T) {
	t.Parallel()
	c := start(t, game(t))
	c.set(tried, "tree T(*World, int) { act(drink) }")
	// These are sent while Go is loaded, which takes far longer. The first may be what loads it.
	var waiters []jsonrpc2.Waiter
	for id := range uint64(3) {
		waiter, err := c.conn.DispatchCall(t.Context(), "textDocument/hover", c.at(tried, position{}), jsonrpc2.PickID(jsonrpc2.ID{Num: 100 + id}))
		if err != nil {
			t.Fatal(err)
		}
		waiters = append(waiters, waiter)
	}
	for _, id := range []any{101, 100, 7, "other"} {
		c.notify("$/cancelRequest", object{"id": id})
	}
	for k, want := range []int64{codeCanceled, codeCanceled, 0} {
		if err := waiters[k].Wait(t.Context(), new(hover)); codeOf(err) != want {
			t.Errorf("request %d ends with %v, want code %d", k, err, want)
		}
	}
	c.expect(tried, "drink")
}

func TestLifeOfAServer(t *testing.T) {
	t.Parallel()
	c := connect(t, os.TempDir())
	fails := func(method string, params any, want int64) {
		t.Helper()
		if _, err := try[any](c, method, params); codeOf(err) != want || want == 0 && err != nil {
			t.Errorf("%s ends with %v, want code %d", method, err, want)
		}
	}
	fails("textDocument/hover", c.at(tried, position{}), codeNotInitialized)
	fails("initialize", object{}, 0)
	fails("textDocument/hover", c.at("not open.bt", position{}), 0)
	fails("textDocument/hover", object{"position": "first"}, jsonrpc2.CodeInvalidParams)
	fails("textDocument/moniker", nil, jsonrpc2.CodeMethodNotFound)
	c.set("untitled:1", "tree T(int) { Idle }")
	fails("textDocument/completion", c.at("untitled:1", position{-1, -1}), 0)
	fails("textDocument/completion", c.at("untitled:1", position{99, 99}), 0)
	fails("shutdown", nil, 0)
	fails("textDocument/hover", c.at(tried, position{}), jsonrpc2.CodeInvalidRequest)
	if c.notify("exit", nil); <-c.done != nil {
		t.Error("an exit after a shutdown is an error")
	}
	if Serve(context.Background(), strings.NewReader(""), new(strings.Builder), Config{Log: t.Output()}) == nil {
		t.Error("hanging up is no error")
	}
}
