package ir

// Note names one of the shape.Parts of a node. The zero value names none.
type Note struct{ Node, Part int }

// Noted is the condition X, whose answer goes to whoever explains the tick. So does Value, if it is not nil.
//
// It changes nothing else, so the note is lost where the answer makes no difference.
type Noted struct {
	Note
	X     Expr
	Value *Var
}

func (Noted) expr() {}

// HasNotes reports whether x notes an answer or shows a value.
func HasNotes(x Expr) (has bool) {
	Inspect(x, func(x Expr) {
		_, noted := x.(Noted)
		leaf, _ := x.(Eval)
		has = has || noted || leaf.Shows
	})
	return has
}

// WithoutNotes returns a condition as it would be if nobody could explain it.
func WithoutNotes(x Expr) Expr {
	switch x := x.(type) {
	case Noted:
		return WithoutNotes(x.X)
	case Eval:
		x.Shows = false
		return x
	case Not:
		return Negate(WithoutNotes(x.X))
	case Binary:
		return Binary{X: WithoutNotes(x.X), Op: x.Op, Y: WithoutNotes(x.Y)}
	}
	return x
}
