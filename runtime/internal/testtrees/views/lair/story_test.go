package lair

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

var update = flag.Bool("update", false, "record what the stories tell anew")

// stage has the words of one tick: a condition that passes, x=ok or x=fail for a task that ends, x=err, x=panic, v=value, or a call.
type stage struct{ words []string }

func (s *stage) has(word string) bool { return slices.Contains(s.words, word) }

func (s *stage) asks(name string) (bool, error) {
	if s.has(name + "=panic") {
		panic("oh no")
	}
	if s.has(name + "=err") {
		return false, errors.New("it broke")
	}
	return s.has(name), nil
}

func (s *stage) works(name string) (bt.Status, error) {
	_, err := s.asks(name)
	switch {
	case s.has(name + "=ok"):
		return bt.Success, err
	case s.has(name + "=fail"):
		return bt.Failure, err
	}
	return bt.Running, err
}

// first is a custom node that ticks its first child, or on "second" cancels that and ticks the other.
type first struct{}

func (first) Tick(s *stage, _ int, c bt.Children) bt.Status {
	if s.has("second") {
		c.Cancel(0)
		return c.Tick(1)
	}
	return c.Tick(0)
}

func stageRegistry() dyn.Registry[*stage, int] {
	r := dyn.Registry[*stage, int]{
		"first": dyn.Struct(first{}),
		"pick": func(s *stage, _ int) (string, bool) {
			for _, word := range s.words {
				if value, ok := strings.CutPrefix(word, "v="); ok {
					return value, true
				}
			}
			return "", false
		},
		"crowd": func(s *stage, agents []int, out []bool) error {
			passes, err := s.asks("crowd")
			for k := range agents {
				out[k] = passes
			}
			return err
		},
	}
	for _, name := range []string{"a", "b", "c"} {
		r[name] = func(s *stage, _ int) (bool, error) { return s.asks(name) }
	}
	for _, name := range []string{"x", "y", "z"} {
		r[name] = func(s *stage, _ int) (bt.Status, error) { return s.works(name) }
	}
	return r
}

// teller is one agent, by itself or in a batch.
type teller struct {
	tick   func(now time.Duration)
	why    func() bt.Why
	plug   func(bt.Behavior[*stage, int])
	signal func(bt.Signal)
}

func alone(s *stage, p *dyn.Program[*stage, int], logger *slog.Logger) teller {
	t := dyn.NewTree(p)
	t.LogChanges(logger)
	return teller{
		tick: func(now time.Duration) { _, _ = t.Tick(s, 0, now) }, why: t.Why, signal: t.Signal,
		plug: func(b bt.Behavior[*stage, int]) { t.Plug("Hand", b) },
	}
}

func inBatch(s *stage, p *dyn.Program[*stage, int], logger *slog.Logger) teller {
	b := dyn.NewBatch(p)
	b.Spawn(3)
	b.LogChanges(1, logger)
	return teller{
		tick: func(now time.Duration) { _ = b.Tick(s, 3, now) }, why: func() bt.Why { return b.Why(1) }, signal: b.Broadcast,
		plug: func(behavior bt.Behavior[*stage, int]) { b.Plug(1, "Hand", behavior) },
	}
}

// TestStories plays each story of testdata/stories.txt, which has trees and then a line for each tick that begins with "==".
// What follows such a line is the log of that tick, and its Why.
func TestStories(t *testing.T) {
	const path = "testdata/stories.txt"
	archive, err := txtar.ParseFile(path)
	must(t, err)
	for k, story := range archive.Files {
		t.Run(story.Name, func(t *testing.T) {
			if *update {
				story.Data = []byte(tell(t, string(story.Data), alone))
				archive.Files[k] = story
			}
			expect(t, tell(t, string(story.Data), alone), string(story.Data))
			expect(t, tell(t, string(story.Data), inBatch), string(story.Data))
		})
	}
	if *update {
		must(t, os.WriteFile(path, txtar.Format(archive), 0o600))
	}
}

func tell(t *testing.T, story string, start func(*stage, *dyn.Program[*stage, int], *slog.Logger) teller) string {
	parts := strings.Split(story, "\n==")
	programs := map[string]*dyn.Program[*stage, int]{}
	for line := range strings.Lines(parts[0]) {
		name, body, _ := strings.Cut(line, " ")
		p, err := stageRegistry().Load("t.bt", []byte("tree "+name+"(*stage, int) "+body))
		must(t, err)
		programs[name] = p
	}
	var told strings.Builder
	told.WriteString(parts[0] + "\n")
	s := new(stage)
	agent := start(s, programs["T"], slog.New(slog.NewTextHandler(&told, &slog.HandlerOptions{ReplaceAttr: onlyNews})))
	for second, part := range parts[1:] {
		line, _, _ := strings.Cut(part, "\n")
		fmt.Fprintf(&told, "==%s\n", line)
		s.words = strings.Fields(line)
		for _, word := range s.words {
			if name, ok := strings.CutPrefix(word, "plug="); ok {
				agent.plug(programs[name].Behavior())
			} else if name, ok := strings.CutPrefix(word, "send="); ok {
				agent.signal(bt.Signal(name))
			}
		}
		func() {
			defer func() { _ = recover() }() // which Why then tells
			agent.tick(time.Duration(second) * time.Second)
		}()
		told.WriteString(agent.why().String())
	}
	return told.String()
}

func onlyNews(_ []string, a slog.Attr) slog.Attr {
	if slices.Contains([]string{slog.TimeKey, "tree", "agent", "now", "line"}, a.Key) {
		return slog.Attr{}
	}
	return a
}
