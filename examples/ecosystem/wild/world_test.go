package wild

import (
	"slices"
	"strings"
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
		if _, err := tree.Tick(w, 0, time.Duration(step)*StepTime); err != nil {
			t.Fatal(err)
		}
		nests = append(nests, w.Nest[0])
	}
	if !slices.Equal(nests, []uint8{1, 2, 0}) || w.Abandoned != 1 {
		t.Errorf("the nest went %v with %d abandoned, want [1 2 0] and 1", nests, w.Abandoned)
	}
}

func TestAnAnimalCrossesWithItsNest(t *testing.T) {
	here, there := NewWorld(0, 1), NewWorld(0, 2)
	var left, arrived AnimalBatch
	here.add(SpeciesPrey, here.Side-1, 3, 100)
	for range nestSteps - 1 {
		if err := here.Step(&left); err != nil {
			t.Fatal(err)
		}
	}
	migrants, err := here.Depart(&left, East)
	if err != nil {
		t.Fatal(err)
	}
	if here.Len() != 0 || left.Len() != 0 || here.Abandoned != 0 {
		t.Errorf("%d animals and %d trees stayed, and %d nests were abandoned", here.Len(), left.Len(), here.Abandoned)
	}
	there.Steps = here.Steps
	if err := there.Arrive(&arrived, West, migrants); err != nil {
		t.Fatal(err)
	}
	if trace := arrived.Trace(0); !strings.Contains(trace, ">         task(nest") {
		t.Errorf("it is not nesting:\n%s", trace)
	}
	if err := there.Step(&arrived); err != nil || there.Births != 1 || there.X[0] != 0 {
		t.Errorf("got %d births at column %d and error %v, want one at 0", there.Births, there.X[0], err)
	}
}
