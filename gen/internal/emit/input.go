package emit

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// Package is one Go package's checked .bt files.
type Package struct {
	Name, Path string
	// Declared holds every package-level name in the user's own files, tests and
	// other build tags included, and Imported the name of every import there.
	Declared, Imported map[string]bool
	Files              []File
}

// File is one .bt file.
type File struct {
	Name       string   // the base name: guard.bt
	Constraint string   // its //go:build line, or ""
	Kept       []string // the paths that it imports even if no code names them
	Kinds      []Kinds
	Trees      []Tree
}

// Kinds is a kinds declaration.
type Kinds struct {
	Name   string
	Source dsl.Source
	Names  []string
}

// Tree is a checked tree whose operands' Ref are all *gocode.Operand.
type Tree struct {
	*dsl.Tree
	World   gocode.Code // nil without one
	Agent   gocode.Code
	Indexed bool   // the agent's type is int
	Doc     string // the comment above it, as plain lines

	Checks []gocode.Code // statements that compile only while Go's constants suit the tree

	Registry *Registry // if it is loadable
}
