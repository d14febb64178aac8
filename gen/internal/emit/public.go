package emit

import (
	"unicode"
	"unicode/utf8"
)

// TreeType names the type that ticks one agent of a tree.
func TreeType(tree string) string { return tree + "Tree" }

// BatchType names the type that ticks a population.
func BatchType(tree string) string { return tree + "Batch" }

// BehaviorFunc names the function that returns a tree as a bt.Behavior.
func BehaviorFunc(tree string) string { return tree + "Behavior" }

// KindConst names the constant for one name of a kinds declaration.
func KindConst(kinds, name string) string { return kinds + upperFirst(name) }

// Predeclared lists the names of Go's universe that generated code uses.
// A package that declares one of them for itself cannot hold generated code.
var Predeclared = []string{
	"any", "bool", "error", "false", "float64", "int", "int64", "iota", "len", "new", "nil", "recover", "string",
	"true", "uint8", "uint16", "uint32", "uint64",
}

func upperFirst(s string) string {
	r, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(r)) + s[size:]
}

func lowerFirst(s string) string {
	r, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToLower(r)) + s[size:]
}
