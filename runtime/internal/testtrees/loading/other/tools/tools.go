// Package tools has the name of another package that the same trees use.
package tools

// Spare is not that of the other package.
const Spare = 30
