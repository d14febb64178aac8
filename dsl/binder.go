package dsl

import (
	"go/ast"
	"go/constant"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// Binder says what the Go in a tree means. The generator answers from go/types,
// the run-time loader from registered leaves.
type Binder interface {
	// Tree returns the scope of a tree's body, or nil if its header is wrong.
	Tree(file *syntax.File, tree *syntax.Tree, report Report) Scope

	// Library returns the package that a file imports under a name, for "@ name.Subtree", or nil after
	// reporting why not. The file may be a library's. Libraries are told apart by their Path.
	Library(file *syntax.File, name *ast.Ident, report Report) *Library
}

// Library is the .bt files of another package.
type Library struct {
	Path  string // the import path
	Name  string // the package's own name
	Files []*syntax.File
}

// Scope resolves the arguments in one body: a tree's, or a subtree's at one use.
// A method that returns nil has reported why.
type Scope interface {
	// Bind resolves an argument. The checker has already taken a condition apart
	// at its &&, || and !, and handles is_kind, plugged, cooldown and Graceful itself.
	Bind(role Role, expr ast.Expr, report Report) *Operand

	// Constant returns the value of a constant, such as the argument of is_kind or force. For anything else it is nil.
	Constant(expr ast.Expr) constant.Value

	// Kind returns the leaf that tells an agent's kind, and the constant for kinds.Names[index].
	// at is the is_kind that asks.
	Kind(file *syntax.File, kinds *syntax.Kinds, index int, at ast.Expr, report Report) (leaf, value *Operand)

	// Enter returns the scope of a subtree's body, with args, which are written in
	// this scope and are as many as the subtree has parameters, standing for those.
	// A nil among them stands for the parameter's default, which is written in the subtree's file.
	Enter(file *syntax.File, subtree *syntax.Subtree, args []ast.Expr, report Report) Scope

	// Deferred reports whether the argument for a parameter holds what cannot be part of an expression,
	// such as a batch leaf. Where such a parameter is a whole operand, the checker binds the argument
	// in its place, in the scope where that was written.
	Deferred(parameter string) bool

	// Declare returns this scope with one more variable, whose Type is from one of its operands.
	// The checker has made sure that no visible variable or parameter has its name.
	Declare(v *Variable) Scope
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
	WeightRole // gives a Float or an Integer
	ValueRole  // x := expr gives Data, and may be Optional or Fallible
	FoundRole  // when(x := expr) gives Data, and must be one of the two
	ListRole   // ForEach(x := expr) gives a List, or an Integer that is bound like a count
)
