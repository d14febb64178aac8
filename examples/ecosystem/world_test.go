package main

import (
	"bytes"
	"io"
	"slices"
	"testing"
	"time"
)

func TestPopulationsSurviveAndOscillate(t *testing.T) {
	const animals = 4000
	w := NewWorld(animals, 1)
	var minds AnimalBatch
	booms, booming := 0, true
	for range 800 {
		if err := w.Step(&minds); err != nil {
			t.Fatal(err)
		}
		prey := w.Count(SpeciesPrey)
		if prey == 0 || prey == w.Len() {
			t.Fatalf("a species died out in step %d", w.Steps)
		}
		if !booming && prey > animals {
			booms, booming = booms+1, true
		} else if prey < animals*2/3 {
			booming = false
		}
	}
	if booms < 3 {
		t.Errorf("the prey came back %d times, want at least 3", booms)
	}
	if want := animals + w.Births - w.Deaths; w.Len() != want || minds.Len() != want {
		t.Errorf("the world has %d animals and the batch %d, want %d", w.Len(), minds.Len(), want)
	}
}

func TestFleeingAbandonsTheNest(t *testing.T) {
	w := NewWorld(0, 1)
	w.add(SpeciesPrey, 0, 0, 100)
	var tree AnimalTree
	var nests []uint8
	for step := range 3 {
		if step == 2 {
			w.add(SpeciesPredator, 0, 0, 10)
		}
		w.takeCensus()
		if _, err := tree.Tick(w, 0, time.Duration(step)*stepTime); err != nil {
			t.Fatal(err)
		}
		nests = append(nests, w.Nest[0])
	}
	if !slices.Equal(nests, []uint8{1, 2, 0}) || w.Abandoned != 1 {
		t.Errorf("the nest went %v with %d abandoned, want [1 2 0] and 1", nests, w.Abandoned)
	}
}

func TestTheSeedDecidesTheRun(t *testing.T) {
	output := func(seed uint64) string {
		var out bytes.Buffer
		if err := run(&out, options{animals: 1000, steps: 60, seed: seed}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	if first := output(1); first != output(1) || first == output(2) {
		t.Error("want the same output for the same seed, and only for it")
	}
}

func TestAnEmptyWorldIsRefused(t *testing.T) {
	if err := run(io.Discard, options{steps: 1}); err == nil {
		t.Error("no error for 0 animals")
	}
}
