package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// happens checks that a scene has these events, in this order.
func happens(t *testing.T, scene string, events ...string) {
	t.Helper()
	rest := scene
	for _, event := range events {
		var found bool
		if _, rest, found = strings.Cut(rest, event+"\n"); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", event, scene)
		}
	}
}

func TestScene(t *testing.T) {
	var out strings.Builder
	if err := play(&out, ""); err != nil {
		t.Fatal(err)
	}
	happens(t, out.String(),
		"Ada patrols the west wall", "Ada patrols the east wall",
		"an ogre breaks in", "Ada runs to the rack", "Ada is handed a Crossbow", "Ada shoots a bolt",
		"Ada is handed a Sword", "Ada eases the string off", // the swap waits for the graceful job
		"Ada swings the sword", "the ogre falls", "Ada patrols the west wall")
	happens(t, out.String(),
		"Bram patrols the east wall", "Bram patrols the west wall",
		"Bram is handed a Sling", "Bram whirls the sling",
		"Bram is handed a Sword", "Bram slings a stone", // and for the loaded tree's Commit
		"Bram swings the sword", "the ogre falls")
}

func playWith(t *testing.T, weapon string) (scene string, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mod.bt")
	if err := os.WriteFile(path, []byte(weapon), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err = play(&out, path)
	return out.String(), err
}

func TestAWeaponFromAFile(t *testing.T) {
	scene, err := playWith(t, `tree Cannon(*keep, *guard) { act(hit("fires the cannon", 100)) }`)
	if err != nil {
		t.Fatal(err)
	}
	happens(t, scene, "Bram is handed a Cannon", "Bram fires the cannon", "the ogre falls")
}

func TestAMistakeInAWeaponIsReported(t *testing.T) {
	_, err := playWith(t, `tree Cannon(*keep, *guard) { act(hti("fires", 1)) }`)
	if err == nil || !strings.Contains(err.Error(), `mod.bt:1:34: unknown leaf "hti"`) {
		t.Errorf("the error is %v", err)
	}
}
