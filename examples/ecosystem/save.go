package main

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"

	"github.com/natefinch/atomic"

	"github.com/btgen/btgen/examples/ecosystem/wild"
)

// A savedGame is all that another process needs to go on. Gob saves the world by its
// exported fields, and the batch by its MarshalBinary.
type savedGame struct {
	World *wild.World
	Minds *wild.AnimalBatch
}

// save replaces the file only once all of it is written.
func save(path string, w *wild.World, minds *wild.AnimalBatch) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(savedGame{w, minds}); err != nil {
		return err
	}
	return atomic.WriteFile(path, &data)
}

// resume replaces the world and the batch with those in a file.
func resume(path string, w *wild.World, minds *wild.AnimalBatch) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	*w = wild.World{} // gob leaves out fields that are zero
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&savedGame{w, minds}); err != nil {
		return fmt.Errorf("%s is no saved game: %w", path, err)
	}
	return nil
}
