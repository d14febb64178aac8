package dsl

import (
	"go/ast"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// Binder says what the Go in a tree means. The generator answers from go/types,
// the run-time loader from registered leaves.
type Binder interface {
	// Tree returns the scope of a tree's body, or nil if its header is wrong.
	Tree(file *syntax.File, tree *syntax.Tree, report Report) Scope
}

// Scope resolves the arguments in one body: a tree's, or a subtree's at one use.
// A method that returns nil has reported why.
type Scope interface {
	// Bind resolves an argument. The checker has already taken a condition apart
	// at its &&, || and !, and handles is_kind, plugged, cooldown and Graceful itself.
	Bind(role Role, expr ast.Expr, report Report) *Operand

	// Text returns the value of a constant string, such as the argument of is_kind.
	Text(expr ast.Expr) (string, bool)

	// Kind returns the leaf that tells an agent's kind, and the constant for kinds.Names[index].
	// at is the is_kind that asks.
	Kind(file *syntax.File, kinds *syntax.Kinds, index int, at ast.Expr, report Report) (leaf, value *Operand)

	// Enter returns the scope of a subtree's body, with args, which are written in
	// this scope and are as many as the subtree has parameters, standing for those.
	Enter(file *syntax.File, subtree *syntax.Subtree, args []ast.Expr, report Report) Scope
}

// Report takes a diagnostic. The checker adds the chain of "@" that led to it.
type Report func(diag.Diagnostic)

// Role is the job that an argument has in its node.
type Role uint8

// The roles.
const (
	ConditionRole Role = iota + 1
	ActRole
	TaskRole
	HookRole
	StateRole
	ScoreRole // score and Random
	LengthRole
	CountRole
	CustomRole
)
