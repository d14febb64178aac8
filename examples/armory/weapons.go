package main

import (
	_ "embed"
	"os"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// A weapon is a tree, generated or loaded.
type weapon = bt.Behavior[*keep, *guard]

var crossbow, sword = CrossbowBehavior(), SwordBehavior()

// modNames is all that a loaded weapon can reach.
var modNames = dyn.Registry[*keep, *guard]{
	"say": func(what string) func(*keep, *guard) {
		return func(k *keep, g *guard) { k.say(g, what) }
	},
	"hit": func(how string, damage int) func(*keep, *guard) {
		return func(k *keep, g *guard) { k.hit(g, how, damage) }
	},
}

//go:embed mods/sling.bt
var sling []byte

// loadWeapon reads a weapon from a file or, with no path, from the built-in copy of mods/sling.bt.
func loadWeapon(path string) (weapon, error) {
	name, text := "sling.bt", sling
	if path != "" {
		file, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		name, text = path, file
	}
	program, err := modNames.Load(name, text)
	if err != nil {
		return nil, err
	}
	return program.Behavior(), nil
}
