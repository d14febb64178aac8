// Package conformance tests that every way of running a tree does what docs/nodes.md says.
//
// The evidence is the cases in testdata/conformance, and a naive model that random trees and
// scripts are played to. Generated code is compiled in a temporary module. For a longer search:
//
//	go test ./internal/conformance -run Random -seeds 1000 -first 5000 -timeout 0
//
// A failure prints its tree, its seed and the ticks that led to it. Add -keep DIR to read the generated code.
package conformance
