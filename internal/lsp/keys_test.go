package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/internal/usermodule"
)

func TestRenamingKeys(t *testing.T) {
	t.Parallel()
	c := start(t, game(t))
	const tree = `tree T(*World, int) {
    Select => { when(plugged(Weapon), cooldown(1s, shared: Weapon)) => Socket(Weapon), when(cooldown(2s, shared: Weapon)) => Socket(Shield) }
}`
	want := func(after, name, want string) {
		t.Helper()
		got := c.answers(requests["rename"], name, strings.Replace(tree, after, after+"‸", 1))
		if _, got, _ = strings.Cut(got, "\n"); strings.Join(strings.Fields(got), " ") != strings.Join(strings.Fields(want), " ") {
			t.Errorf("after %s (-want +got):\n%s", after, cmp.Diff(want, got))
		}
	}
	c.changedOnDisk("lib/arms.bt", "subtree Armed() { Socket(Weapon) }\n")
	c.changedOnDisk("user/keys.go", "package user\n\nconst Hand = `Weapon`\n\nconst title = \"Weapon\"\n")
	const arm = "package user\n\nfunc arm(key string) {\n\tguards.Plug(0, \"Weapon\", nil)\n\tguards.Unplug(1, Hand)\n\tguards.Unplug(2, Hand)\n\tguards.Unplug(0, \"Hat\")\n}\n"
	c.changedOnDisk("user/arm.go", arm)

	want("plugged(", "Tool", `lib/arms.bt: subtree Armed() { Socket(Tool) }
		shared.bt: subtree rest(pause float64, count int = 2) { Repeat(count) => { Wait(pause), Socket(Tool) } }
		t.bt: Select => { when(plugged(Tool), cooldown(1s, shared: Weapon)) => Socket(Tool), when(cooldown(2s, shared: Weapon)) => Socket(Shield) }
		user/arm.go: guards.Plug(0, "Tool", nil)
		user/keys.go: const Hand = `+"`Tool`")
	want("shared: ", "Shield",
		`t.bt: Select => { when(plugged(Weapon), cooldown(1s, shared: Shield)) => Socket(Weapon), when(cooldown(2s, shared: Shield)) => Socket(Shield) }`)
	want("plugged(", "Shield", "refused: Shield is another key at t.bt:2")
	want("plugged(", "Hat", "refused: Hat is another key at arm.go:7")

	c.changedOnDisk("user/arm.go", strings.Replace(arm, `"Hat"`, "key", 1))
	want("plugged(", "Tool", "refused: the key at arm.go:7 is not a constant string, and may be Weapon")

	other := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module example.com/far\n", "far.go": "package far\n", "far.bt": "subtree Far() { Socket(Weapon) }\n"} {
		if err := os.WriteFile(filepath.Join(other, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := usermodule.Go(t.Context(), c.root, "mod", "edit", "-require=example.com/far@v0.0.0", "-replace=example.com/far="+other); err != nil {
		t.Fatal(err)
	}
	c.changedOnDisk("user/arm.go", "package user\n\nimport _ \"example.com/far\"\n")
	want("plugged(", "Tool", "refused: Weapon is also a key at far.bt:1, outside this workspace")
}
