// Zone runs a game server's creatures: six trees over a library of subtrees, tuned from zone.json.
// It shows variables, subtrees with children, weights, forced branches, blocking work, and signals
// that let idle monsters sleep.
//
// With -live it plays in real time until it is interrupted, and reloads the trees whenever you save them:
//
//	go run ./examples/zone -live examples/zone
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"io"
	"io/fs"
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
	dir := flag.String("live", "", "play in real time, and reload the .bt files in this `directory` when they are saved")
	flag.Parse()
	var err error
	if *dir == "" {
		err = run(os.Stdout)
	} else {
		err = runLive(context.Background(), os.DirFS(*dir), os.Stdout)
	}
	if err != nil {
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

// runLive lets a player go through the zone again and again, with the trees that are in some files at the time.
func runLive(ctx context.Context, files fs.FS, out io.Writer) error {
	z, err := load(zoneJSON, out)
	if err != nil {
		return err
	}
	defer z.close()
	if err := z.reload(files); err != nil {
		return err
	}

	ticker := time.NewTicker(step)
	defer ticker.Stop()
	e, p, entering := editor{files: files}, player{Unit: z.Units[0]}, *z.Units[0]
	for ; ctx.Err() == nil; <-ticker.C {
		if e.look(z); !p.play(z) {
			*p.Unit = entering
			z.refill()
		}
		if err := z.tick(); err != nil {
			fmt.Fprintln(out, err) // the next edit may put it right
		}
	}
	return nil
}
