// Guard plays a short scene: a guard patrols a yard, and an intruder slips in.
// It shows a tree that ticks one object at a time. The tree is in guard.bt, and
// its leaves are in guard.go.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"
)

const (
	step   = 250 * time.Millisecond
	length = 40 * time.Second
)

func main() {
	if err := play(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// play prints the yard whenever the guard does something new.
func play(out io.Writer) error {
	in := &intruder{x: len(yard), health: 3, plan: []move{{32, 6}, {22, 4}, {24, 2}, {23, 6}, {32, 40}, {27, 1}}}
	g := &guard{intruder: in, x: 2, from: 2, to: 16, ammo: magazine}

	fmt.Fprint(out, "G guard   i intruder   # crate   | round\n\n")
	for now := time.Duration(0); now < length; now += step {
		before := g.doing
		in.step()
		if _, err := g.tree.Tick(g, now); err != nil {
			return err
		}
		if g.doing != before {
			fmt.Fprintf(out, "%5.2fs  %s  %-*s  %s\n", now.Seconds(), draw(g), magazine, strings.Repeat("|", g.ammo), g.doing)
		}
	}
	return nil
}

func draw(g *guard) []byte {
	cells := []byte(yard)
	if g.intruder.visible() {
		cells[g.intruder.x] = 'i'
	}
	cells[g.x] = 'G'
	return cells
}
