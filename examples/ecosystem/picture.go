package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"

	"github.com/btgen/btgen/examples/ecosystem/wild"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/overlay"
)

// The picture shows this many cells from the world's top left corner. A smaller world wraps around.
const (
	columns, rows = 90, 42
	cellPixels    = 10
	spritePixels  = 5
)

var (
	grassColors  = [...]color.RGBA{{0x33, 0x4d, 0x2e, 0xff}, {0x35, 0x59, 0x31, 0xff}, {0x37, 0x65, 0x35, 0xff}, {0x3a, 0x72, 0x39, 0xff}}
	animalColors = [...]color.RGBA{wild.SpeciesPrey: {0xd5, 0xdc, 0xb8, 0xff}, wild.SpeciesPredator: {0xff, 0x8c, 0x50, 0xff}}

	// Prey are squares and predators are crosses.
	sprites = [...][]image.Point{
		wild.SpeciesPrey:     {{1, 1}, {2, 1}, {3, 1}, {1, 2}, {2, 2}, {3, 2}, {1, 3}, {2, 3}, {3, 3}},
		wild.SpeciesPredator: {{2, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}, {3, 2}, {4, 2}, {2, 3}, {2, 4}},
	}
)

// writePicture writes a PNG of the world with the overlay panel on it.
func writePicture(path string, w *wild.World, counts []bt.Count) error {
	picture := paint(w)
	panel := overlay.Panel{Title: fmt.Sprintf("Animal, step %d", w.Steps)}
	panel.Draw(picture, image.Pt(16, 16), counts)

	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

func paint(w *wild.World) *image.RGBA {
	picture, side := image.NewRGBA(image.Rect(0, 0, columns*cellPixels, rows*cellPixels)), int(w.Side)
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			grass := int(w.Grass[y/cellPixels%side*side+x/cellPixels%side])
			picture.SetRGBA(x, y, grassColors[grass*len(grassColors)/(wild.TallGrass+1)])
		}
	}
	for i, species := range w.Species {
		// Each stands somewhere in its cell, so that those who share one all show.
		const room = cellPixels - spritePixels + 1
		spot := new(wild.Rand(i)).Next()
		offset := image.Pt(int(spot%room), int(spot/room%room))
		for y := int(w.Y[i]); y < rows; y += side {
			for x := int(w.X[i]); x < columns; x += side {
				for _, p := range sprites[species] {
					picture.SetRGBA(x*cellPixels+offset.X+p.X, y*cellPixels+offset.Y+p.Y, animalColors[species])
				}
			}
		}
	}
	return picture
}
