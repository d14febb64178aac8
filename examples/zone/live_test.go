package main

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"
)

// ownFiles returns a copy of the .bt files.
func ownFiles(t *testing.T) fstest.MapFS {
	t.Helper()
	files := fstest.MapFS{}
	for _, name := range []string{"zone.bt", "ailib/ailib.bt"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: text}
	}
	return files
}

func TestTheLoadedTreesPlayTheSameGameAgainAndAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var generated, live strings.Builder
		ctx, stop := context.WithTimeout(t.Context(), limit)
		defer stop()
		if err := errors.Join(run(&generated), runLive(ctx, ownFiles(t), &live)); err != nil {
			t.Fatal(err)
		}
		later, same := strings.CutPrefix(live.String(), " 0.0 the trees are loaded\n"+generated.String())
		if !same || !strings.Contains(later, "Ada kills sentry") {
			t.Errorf("the generated trees log\n%s\nand the loaded ones\n%s", &generated, &live)
		}
	})
}

func TestAWitchGoesOnWithHerSpellThroughEdits(t *testing.T) {
	files := ownFiles(t)
	inScene(t, witch, func(s scene) {
		e := editor{files: files}
		save := func(name, old, edited string) {
			files[name].Data = []byte(strings.Replace(string(files[name].Data), old, edited, 1))
			e.look(s.Zone)
			s.pass(3 * step)
		}
		save("zone.bt", "", "")
		save("zone.bt", "act(drink)", `act(sai("Cheers!")), act(drink)`)
		save("zone.bt", "sai", "say")
		save("ailib/ailib.bt", "act(Respawn)", "act(Respawn), Wait(1s)")
		save("zone.bt", string(files["zone.bt"].Data), "") // as an editor leaves it halfway through saving
		s.pass(time.Second)

		_, message, _ := strings.Cut(s.out.String(), "Ada\n")
		message, _, _ = strings.Cut(message, " 0.6")
		if !strings.Contains(message, `unknown leaf "sai": did you mean "say"?`) {
			s.t.Errorf("the mistake is reported as %q", message)
		}
		s.wantLog(" 0.0 the trees are loaded\n 0.1 witch begins fire on Ada\n" + message +
			" 0.6 the trees are loaded\n 0.9 the trees are loaded\n 1.1 witch casts fire on Ada\nthere is no tree Boss\n" +
			" 2.2 witch says \"Cheers!\"\n 2.2 witch drinks a potion\n 2.3 witch begins fire on Ada\n")
	})
}
