package main

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/btgen/btgen/runtime/dyn"
)

// An editor reloads a zone's trees whenever one of their files is saved.
type editor struct {
	files fs.FS             // this directory
	seen  map[string]string // their text at the last look
}

// look reloads the trees if their text has changed. After a mistake in it, the creatures go on as they were.
func (e *editor) look(z *Zone) {
	texts := map[string]string{}
	for _, name := range []string{"zone.bt", "ailib/ailib.bt"} {
		text, _ := fs.ReadFile(e.files, name) // loading says what is wrong
		texts[name] = string(text)
	}
	if maps.Equal(texts, e.seen) {
		return
	}
	e.seen = texts
	if err := z.reload(e.files); err != nil {
		fmt.Fprintln(z.log, err)
	} else {
		fmt.Fprintf(z.log, "%4.1f the trees are loaded\n", z.now.Seconds())
	}
}

// reload gives every creature the trees in some files. The first call, which replaces the generated trees, comes before any tick.
func (z *Zone) reload(files fs.FS) error {
	names := BossRegistry()
	names["ailib"] = dyn.Library(files, "ailib/*.bt") // in place of the copy that the registry has
	programs, err := names.LoadFS(files, "*.bt")
	if err != nil {
		return err
	}
	trees := slices.Sorted(maps.Keys(z.minds))
	if k := slices.IndexFunc(trees, func(tree string) bool { return programs[tree] == nil }); k >= 0 {
		return fmt.Errorf("there is no tree %s", trees[k])
	}
	for _, tree := range trees {
		m := z.minds[tree]
		if loaded, ok := m.batch.(*dyn.AgentBatch[*Zone, *Unit]); !ok {
			m.batch = dyn.NewAgentBatch(programs[tree])
		} else if err := loaded.Reload(programs[tree], z, dyn.Migrate); err != nil {
			return err
		}
	}
	return nil
}
