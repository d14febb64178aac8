// Package tools is a library whose name is not the last element of its path.
package tools

// Spare is a constant that only the library's subtree names.
const Spare = 2

// Wrench is a struct of another package.
type Wrench struct{ Size int }

// Double is a function of another package.
func Double(n int) int { return 2 * n }
