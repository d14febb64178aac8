//go:build race

package engine

// raceDetector turns on checks that cost too much for an ordinary build.
const raceDetector = true
