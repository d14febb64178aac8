package interp

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// Word is any value that a program computes with: an integer as itself,
// true as 1, and a floating-point number as FloatWord gives it.
type Word = int64

// FloatWord returns the Word for a floating-point number.
func FloatWord(x float64) Word { return Word(math.Float64bits(x)) }

func float(w Word) float64 { return math.Float64frombits(uint64(w)) }

// BoolWord returns the Word for a condition.
func BoolWord(b bool) Word {
	if b {
		return 1
	}
	return 0
}

// Leaf is what an operand refers to. One of Call, Expr, Batch, Gathering, Behavior and Struct is set,
// but for a Behavior beside an Expr, which is the one that the Expr is known to give.
type Leaf[W, A any] struct {
	Text string

	Call func(W, A, bt.Task) (Word, error)
	// Batch is given eight cleared bytes at room for each agent, which it may use for its out slice.
	Batch     func(room unsafe.Pointer, w W, agents []A, tasks []bt.Task, results []Word) error
	Expr      *eval.Expr
	Gathering *Gathering[W, A]
	Behavior  bt.Behavior[W, A]
	Struct    *Struct[W, A]

	// Test, Tick and Act, if set, do what Call or Expr does, with fewer calls.
	Test func(W, A) bool
	Tick func(W, A) bt.Status
	Act  func(W, A)
	// With, if set, is the leaf that Expr calls with just Variable. It takes that by address, and gives a bool or a status.
	With     func(W, A, unsafe.Pointer) uint8
	Variable *dsl.Variable
}

func (l *Leaf[W, A]) String() string { return l.Text }

func leafOf[W, A any](op *dsl.Operand) *Leaf[W, A] { return op.Ref.(*Leaf[W, A]) }

// Gathering is a batch leaf that takes the values of some variables for each agent.
type Gathering[W, A any] struct {
	Variables []*dsl.Variable
	// Call is given the address of a slice for each of the variables.
	Call func(w W, agents []A, tasks []bt.Task, columns []unsafe.Pointer, results []Word) error
}

// Struct is a value of the user's that lives in an agent's state.
type Struct[W, A any] struct {
	At      func(unsafe.Pointer) any // gives an address the type of a pointer to it
	Renew   func(pointer any)        // gives it the value with which a run starts
	Make    *eval.Expr               // if not nil, it is that value, and Renew is nil
	Methods map[ir.Method]Method[W, A]
}

// Method calls a method of a Struct.
type Method[W, A any] func(address unsafe.Pointer, w W, agent A, extra Extra) (Word, error)

// Extra has whichever of these a leaf or a method takes after the tree's parameters.
type Extra struct {
	bt.Children // or only its Task
	Outcome     bt.Outcome
}

// WordReader returns a function that reads a value of type t, which is nil for dsl.Nothing, as a Word.
func WordReader(t reflect.Type, result dsl.Result) func(unsafe.Pointer) Word {
	switch result {
	case dsl.Nothing:
		return func(unsafe.Pointer) Word { return 0 }
	case dsl.Float:
		read := eval.FloatReader(t)
		return func(p unsafe.Pointer) Word { return FloatWord(read(p)) }
	}
	return eval.IntegerReader(t)
}
