package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/examples/ecosystem/wild"
)

func TestThePictureHasTheWorldAndThePanel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.png")
	if err := run(io.Discard, options{animals: 1000, steps: 5, seed: 1, views: views{picture: path}}); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	colorsIn := func(r image.Rectangle) map[color.Color]bool {
		colors := map[color.Color]bool{}
		for k := range r.Dx() * r.Dy() {
			colors[picture.At(r.Min.X+k%r.Dx(), r.Min.Y+k/r.Dx())] = true
		}
		return colors
	}
	world, panel := colorsIn(image.Rect(0, 300, 900, 420)), colorsIn(image.Rect(20, 200, 500, 220))
	if len(world) != len(grassColors)+len(animalColors) {
		t.Errorf("the world has the colours %v", world)
	}
	runningBar := color.RGBA{0x5a, 0xb0, 0xff, 0xff}
	if !panel[runningBar] || panel[animalColors[wild.SpeciesPrey]] {
		t.Error("the row of the grazing animals has no bar, or does not cover the world")
	}
}

func TestTheInspectorIsServedOnLoopback(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	served := make(chan error, 1)
	go func() {
		served <- views{inspect: true}.show(ctx, out, wild.NewWorld(500, 1), new(wild.AnimalBatch))
		out.Close()
	}()
	line, _ := bufio.NewReader(printed).ReadString(')')
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line)
	if address == "" {
		t.Fatalf("no address on loopback in %q", line)
	}

	var state struct {
		Trees         []string
		Ticks, Agents int
		Counts        [][3]int
	}
	for tries := 0; state.Ticks == 0; tries++ {
		if time.Sleep(wild.StepTime); tries == 300 {
			t.Fatalf("no tick was counted: %+v", state)
		}
		response, err := http.Get(address + "?state&page=test&tree=" + strings.Join(state.Trees, ""))
		if err != nil {
			t.Fatal(err)
		}
		err = json.NewDecoder(response.Body).Decode(&state)
		response.Body.Close()
		if err != nil {
			t.Fatal(err)
		}
	}
	if root := state.Counts[0]; state.Agents == 0 || root[0]+root[1]+root[2] != state.Agents {
		t.Errorf("the root has the counts %v for %d animals", root, state.Agents)
	}
	stop()
	if err := <-served; err != nil {
		t.Error(err)
	}
}

func TestViewsThatCannotBeShownAreErrors(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	for _, v := range []views{
		{picture: filepath.Join(t.TempDir(), "missing", "world.png")},
		{inspect: true, port: other.Listener.Addr().(*net.TCPAddr).Port},
		{inspect: true, port: -1},
	} {
		if err := v.show(t.Context(), io.Discard, wild.NewWorld(10, 1), new(wild.AnimalBatch)); err == nil {
			t.Errorf("no error for %+v", v)
		}
	}
}
