// Zone runs a game server's creatures: six trees over a library of subtrees, tuned from zone.json.
// It shows variables, subtrees with children, weights, forced branches and blocking work.
package main

import (
	_ "embed"
	"io"
	"log"
	"os"
	"time"
)

const (
	step    = 100 * time.Millisecond // of game time in a tick
	speedUp = 50
	limit   = 2 * time.Minute
)

//go:embed zone.json
var zoneJSON []byte

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// run lets a player go through the zone.
func run(out io.Writer) error {
	z, err := load(zoneJSON, out)
	if err != nil {
		return err
	}
	defer z.close()

	ticker := time.NewTicker(step / speedUp) // searches finish between ticks
	defer ticker.Stop()
	for p := (player{Unit: z.Units[0]}); z.now < limit && p.play(z); <-ticker.C {
		if err := z.tick(); err != nil {
			return err
		}
	}
	return nil
}
