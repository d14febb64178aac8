package main

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode"
)

// The yard is a line of this many paces.
const (
	width    = 28
	rack     = 4
	tooClose = 8 // for anything but a sword
)

// keep is the world.
type keep struct {
	guards []*guard
	minds  GuardBatch
	ogre   ogre
	now    time.Duration
	out    io.Writer
}

type ogre struct{ x, health int }

func (o ogre) present() bool { return o.health > 0 }

// step is one frame: the trees decide, and then the systems act.
func (k *keep) step() error {
	k.moveOgre()
	if err := k.minds.Tick(k, k.guards, k.now); err != nil {
		return err
	}
	k.move()
	k.crank()
	k.arm()
	return nil
}

// moveOgre brings the ogre in, and walks it up to the nearest guard.
func (k *keep) moveOgre() {
	if k.now == ogreComes {
		k.ogre = ogre{x: width - 1, health: 45}
		k.report("an ogre breaks in")
	}
	blocks := func(g *guard) bool { return g.x+1 >= k.ogre.x }
	if k.ogre.present() && !slices.ContainsFunc(k.guards, blocks) {
		k.ogre.x--
	}
}

// report prints the yard beside what has just happened.
func (k *keep) report(event string) {
	yard := bytes.Repeat([]byte{'.'}, width)
	yard[rack] = '#'
	for _, g := range k.guards {
		if unicode.IsLetter(rune(yard[g.x])) {
			yard[g.x] = '&'
		} else {
			yard[g.x] = g.name[0]
		}
	}
	health := ""
	if k.ogre.present() {
		yard[k.ogre.x], health = 'O', fmt.Sprint(k.ogre.health)
	}
	fmt.Fprintf(k.out, "%4.1fs  %s  %2s  %s\n", k.now.Seconds(), yard, health, event)
}
