// Package conformance tests that every way of running a tree does what docs/nodes.md says.
//
// The evidence is the cases in testdata/conformance, and a naive model that random trees and
// scripts are played to. Each tree is generated, loaded and built, ticked for one agent and in
// batches, and saved, restored and copied between its ticks. Package soak adds a long life.
//
// Generated code is compiled in a temporary module, which takes most of the time: -run Interpreted
// is quick. For a longer search:
//
//	go test ./internal/conformance -run Random -seeds 1000 -first 5000 -timeout 0
//
// A failure prints its tree, its seed and the ticks that led to it. Add -keep DIR to read the generated code.
package conformance
