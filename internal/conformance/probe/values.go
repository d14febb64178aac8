package probe

import (
	"strconv"
	"strings"
)

// These leaves give values to variables and expressions. They log nothing.

// Pick returns an input, and whether it is set.
func (w *World) Pick(i int, _, input string) (string, bool) {
	value, ok := w.Inputs[i][input]
	return value, ok
}

// Letter returns an input.
func (w *World) Letter(i int, _, input string) string { return w.Inputs[i][input] }

// Letters returns the input of its name, letter by letter. The agent's next event wipes the slice.
func (w *World) Letters(i int, name string) []string {
	w.lists[i] = strings.Split(w.script(i, name), "")
	return w.lists[i]
}

// Level returns the input of its name as a number.
func (w *World) Level(i int, name string) float64 {
	level, _ := strconv.ParseFloat(w.script(i, name), 64) // 0 when absent
	return level
}

// Digits writes a number.
func (w *World) Digits(_, n int) string { return strconv.Itoa(n) }

// LetterErr is Letter with an error result.
func (w *World) LetterErr(i int, name, input string) (string, error) {
	return w.Letter(i, name, input), w.err(i, name)
}

// LettersErr is Letters with an error result.
func (w *World) LettersErr(i int, name string) ([]string, error) {
	return w.Letters(i, name), w.err(i, name)
}

// LevelErr is Level with an error result.
func (w *World) LevelErr(i int, name string) (float64, error) {
	return w.Level(i, name), w.err(i, name)
}
