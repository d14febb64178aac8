//go:build unix

package lsp

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/btgen/btgen/internal/usermodule"
)

// largePackage has five leaves in each Go file, and a tree that names a different one in each node.
// The ‸ in the tree is in the name of its first task.
func largePackage(goFiles, nodes int) (files map[string]string, tree string) {
	files = map[string]string{"world.go": "package game\n\ntype World struct{ Health []float64 }\n"}
	for k := range goFiles - 1 {
		files[fmt.Sprintf("leaves%d.go", k)] = strings.ReplaceAll(`package game

import "github.com/btgen/btgen/runtime/bt"

func (w *World) hurt#(i int) bool { return w.Health[i] < 0.5 }
func (w *World) range#(i int, scale float64) float64 { return w.Health[i] * scale }
func (w *World) heal#(i int) { w.Health[i]++ }
func (w *World) chase#(i int) bt.Status { return bt.Running }

type Walk# struct{ Speed float64 }

func (s *Walk#) Tick(w *World, i int) bt.Status {
`+strings.Repeat("\tif w.Health[i] > s.Speed {\n\t\tw.Health[i]--\n\t}\n", 30)+"\treturn bt.Running\n}\n", "#", fmt.Sprint(k))
	}
	var b strings.Builder
	b.WriteString("tree T(w *World, i int) {\n")
	for k := range nodes / 5 {
		if k%50 == 0 {
			b.WriteString("    Select => {\n")
		}
		fmt.Fprintf(&b, "        when(hurt%d && range%[1]d(2) < w.Health[i]) => Sequence => {\n"+
			"            task(chase%[1]d), act(heal%[1]d), Wait(800ms), task(Walk%[1]d{Speed: 2}),\n        },\n", k)
		if k%50 == 49 {
			b.WriteString("    },\n")
		}
	}
	return files, strings.Replace(b.String()+"}\n", "task(chase0", "task(‸chase0", 1)
}

// cpuTime is that of the whole process, with the client and the garbage collector. Other programs disturb it less than the clock.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkEditor times whole exchanges over the protocol, in a tree of 500 nodes beside 200 Go files and at ten times that.
func BenchmarkEditor(b *testing.B) {
	b.Run("nodes=500", func(b *testing.B) { benchmarkEditor(b, 1) })
	b.Run("nodes=5000", func(b *testing.B) { benchmarkEditor(b, 10) })
}

func benchmarkEditor(b *testing.B, scale int) {
	files, tree := largePackage(200*scale, 500*scale)
	root := b.TempDir()
	if err := usermodule.Create(b.Context(), root, files); err != nil {
		b.Fatal(err)
	}
	c := start(b, root)
	before, after, _ := strings.Cut(tree, "‸")
	c.set(tried, before+after)
	c.expect(tried)

	// toggle types a letter at a position, and the next time deletes it.
	toggle := func(name string, at position) func() {
		typed := false
		return func() {
			if typed = !typed; typed {
				c.change(name, object{"range": span{at, at}, "text": "x"})
			} else {
				c.change(name, object{"range": span{at, position{at.Line, at.Character + 1}}, "text": ""})
			}
		}
	}
	run := func(name string, do func()) {
		b.Run(name, func(b *testing.B) {
			c.set(tried, before+after)
			c.expect(tried)
			b.ReportAllocs()
			began := cpuTime(b)
			for b.Loop() {
				do()
			}
			b.ReportMetric((cpuTime(b)-began).Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
	complete := func() {
		if len(ask[completionList](c, "textDocument/completion", c.at(tried, positionAfter(before))).Items) != maxItems {
			b.Fatal("too few items")
		}
	}
	inLeaf := toggle(tried, positionAfter(before))
	run("keystroke", func() { inLeaf(); c.problems(tried) })
	run("completion", complete)
	inLeaf = toggle(tried, positionAfter(before))
	run("keystroke+completion", func() { inLeaf(); complete() })
	inHeader := toggle(tried, positionAfter("tree T"))
	run("header", func() { inHeader(); c.problems(tried) })
}
