// Armory plays a short scene: two guards patrol a keep, and fight an ogre with weapons that are
// plugged in and swapped mid-fight. It shows sockets, a tree loaded from a file, a custom node,
// and jobs that systems carry out.
//
// To try a weapon of your own, with no rebuild, edit a copy of mods/sling.bt and pass it to -weapon.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"time"
)

const (
	frame     = 500 * time.Millisecond
	ogreComes = 9 * time.Second
	length    = 27 * time.Second
)

func main() {
	path := flag.String("weapon", "", "a .bt `file` with Bram's weapon, in place of the sling")
	flag.Parse()
	log.SetFlags(0)
	if err := play(os.Stdout, *path); err != nil {
		log.Fatal(err)
	}
}

func play(out io.Writer, weaponPath string) error {
	loaded, err := loadWeapon(weaponPath)
	if err != nil {
		return err
	}
	k := &keep{out: out, guards: []*guard{
		{name: "Ada", x: 6, ranged: crossbow},
		{name: "Bram", x: 2, ranged: loaded, rounds: 1},
	}}

	fmt.Fprint(out, "A Ada   B Bram   & both   # weapon rack   O ogre, with its health\n\n")
	for ; k.now < length; k.now += frame {
		if err := k.step(); err != nil {
			return err
		}
	}
	return nil
}
