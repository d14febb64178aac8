package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/overlay"
)

// The picture shows this many cells from the world's top left corner. A smaller world wraps around.
const (
	columns, rows = 150, 70
	cellPixels    = 6
)

var (
	grassColors  = [...]color.RGBA{{0x2b, 0x2c, 0x20, 0xff}, {0x2b, 0x3c, 0x25, 0xff}, {0x2b, 0x4d, 0x2a, 0xff}, {0x2c, 0x5f, 0x30, 0xff}}
	animalColors = [...]color.RGBA{SpeciesPrey: {0xe9, 0xe4, 0xc8, 0xff}, SpeciesPredator: {0xff, 0x7a, 0x45, 0xff}}

	// Prey are dots and predators are crosses.
	sprites = [...][]image.Point{
		SpeciesPrey:     {{2, 2}, {3, 2}, {2, 3}, {3, 3}},
		SpeciesPredator: {{2, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}, {3, 2}, {4, 2}, {2, 3}, {2, 4}},
	}
)

// writePicture writes a PNG of the world with the overlay panel on it.
func writePicture(path string, w *World, counts []bt.Count) error {
	picture := paint(w)
	panel := overlay.Panel{Title: fmt.Sprintf("Animal, step %d", w.Steps)}
	panel.Draw(picture, image.Pt(16, 16), counts)

	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

func paint(w *World) *image.RGBA {
	picture, side := image.NewRGBA(image.Rect(0, 0, columns*cellPixels, rows*cellPixels)), int(w.Side)
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			grass := int(w.Grass[y/cellPixels%side*side+x/cellPixels%side])
			picture.SetRGBA(x, y, grassColors[grass*len(grassColors)/(tallGrass+1)])
		}
	}
	for i, species := range w.Species {
		for y := int(w.Y[i]); y < rows; y += side {
			for x := int(w.X[i]); x < columns; x += side {
				for _, p := range sprites[species] {
					picture.SetRGBA(x*cellPixels+p.X, y*cellPixels+p.Y, animalColors[species])
				}
			}
		}
	}
	return picture
}
