package eval

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"unsafe"
)

// MaxText is the longest string that an expression may make. Without a limit, a few lines that each
// double a variable would use up all memory.
const MaxText = 64 << 10

var (
	errDivision     = errors.New("integer division by zero")
	errShift        = errors.New("negative shift count")
	errLongText     = fmt.Errorf("a joined string is over the limit of %d KiB", MaxText>>10)
	errIncomparable = errors.New("an interface holds a value that cannot be compared")
)

var boolType = reflect.TypeFor[bool]()

// Unary is op x, or nil if the operator is not defined on its type.
func Unary(op token.Token, x *Expr) *Expr {
	switch t := x.Type; {
	case op == token.NOT && t.Kind() == reflect.Bool:
		return mapped(x, exact[bool](), func(a bool) bool { return !a })
	case op == token.ADD && IsNumber(t):
		return x
	case op == token.SUB && IsFloat(t):
		return mapped(x, numbers[float64](t), func(a float64) float64 { return -a })
	case op == token.SUB && IsInteger(t):
		return mapped(x, numbers[int64](t), func(a int64) int64 { return -a })
	case op == token.XOR && IsInteger(t):
		return mapped(x, numbers[int64](t), func(a int64) int64 { return ^a })
	}
	return nil
}

func mapped[T any](x *Expr, c cell[T], op func(T) T) *Expr {
	return derived(x.Type, x, func(result, p unsafe.Pointer) { c.store(result, op(c.load(p))) })
}

// Binary is x op y, or nil if the operator is not defined on their type. Only a shift may have two types.
func Binary(x *Expr, op token.Token, y *Expr) *Expr {
	switch t := x.Type; {
	case op == token.LAND || op == token.LOR:
		return logical(x, op == token.LOR, y)
	case op == token.EQL || op == token.NEQ:
		return equality(x, op == token.EQL, y)
	case op == token.SHL || op == token.SHR:
		return shift(x, op, y)
	case isUnsigned(t):
		return integerOperation(x, op, y, numbers[uint64](t))
	case IsInteger(t):
		return integerOperation(x, op, y, numbers[int64](t))
	case IsFloat(t):
		return numberOperation(x, op, y, numbers[float64](t))
	case t.Kind() == reflect.String && op == token.ADD:
		return joined(x, y)
	case t.Kind() == reflect.String:
		return ordering(x, op, y, exact[string]())
	}
	return nil
}

// Extreme is max(x, y) or min(x, y), or nil if their type has no order.
func Extreme(largest bool, x, y *Expr) *Expr {
	switch t := x.Type; {
	case isUnsigned(t):
		return extreme(largest, x, y, numbers[uint64](t))
	case IsInteger(t):
		return extreme(largest, x, y, numbers[int64](t))
	case IsFloat(t):
		return extreme(largest, x, y, numbers[float64](t))
	case t.Kind() == reflect.String:
		return extreme(largest, x, y, exact[string]())
	}
	return nil
}

func extreme[T cmp.Ordered](largest bool, x, y *Expr, c cell[T]) *Expr {
	if largest {
		return calculated(x, y, c, func(a, b T) T { return max(a, b) })
	}
	return calculated(x, y, c, func(a, b T) T { return min(a, b) })
}

// combined is a t that compute leaves in result, given the addresses of the values of x and y.
func combined(t reflect.Type, x, y *Expr, compute func(result, x, y unsafe.Pointer) error) *Expr {
	return newExpr(t, func(c *Compiler, parts []Code) Code {
		x, y, temp := parts[0], parts[1], c.temp(t)
		return func(f *Frame) unsafe.Pointer {
			p := x(f)
			if p == nil {
				return nil
			}
			q := y(f)
			if q == nil {
				return nil
			}
			if err := compute(f.temps[temp], p, q); err != nil {
				return f.fail(err)
			}
			return f.temps[temp]
		}
	}, x, y)
}

func calculated[T any](x, y *Expr, c cell[T], op func(a, b T) T) *Expr {
	return combined(x.Type, x, y, func(result, p, q unsafe.Pointer) error {
		c.store(result, op(c.load(p), c.load(q)))
		return nil
	})
}

func integerOperation[T int64 | uint64](x *Expr, op token.Token, y *Expr, c cell[T]) *Expr {
	switch op {
	case token.QUO:
		return divided(x, y, c, func(a, b T) T { return a / b })
	case token.REM:
		return divided(x, y, c, func(a, b T) T { return a % b })
	case token.AND:
		return calculated(x, y, c, func(a, b T) T { return a & b })
	case token.OR:
		return calculated(x, y, c, func(a, b T) T { return a | b })
	case token.XOR:
		return calculated(x, y, c, func(a, b T) T { return a ^ b })
	case token.AND_NOT:
		return calculated(x, y, c, func(a, b T) T { return a &^ b })
	}
	return numberOperation(x, op, y, c)
}

func divided[T int64 | uint64](x, y *Expr, c cell[T], op func(a, b T) T) *Expr {
	if y.fixed != nil && c.load(y.fixed) != 0 {
		return calculated(x, y, c, op)
	}
	return combined(x.Type, x, y, func(result, p, q unsafe.Pointer) error {
		divisor := c.load(q)
		if divisor == 0 {
			return errDivision
		}
		c.store(result, op(c.load(p), divisor))
		return nil
	}).failing()
}

func numberOperation[T int64 | uint64 | float64](x *Expr, op token.Token, y *Expr, c cell[T]) *Expr {
	switch op {
	case token.ADD:
		return calculated(x, y, c, func(a, b T) T { return a + b })
	case token.SUB:
		return calculated(x, y, c, func(a, b T) T { return a - b })
	case token.MUL:
		return calculated(x, y, c, func(a, b T) T { return a * b })
	case token.QUO:
		return calculated(x, y, c, func(a, b T) T { return a / b })
	}
	return ordering(x, op, y, c)
}

func ordering[T cmp.Ordered](x *Expr, op token.Token, y *Expr, c cell[T]) *Expr {
	var holds func(a, b T) bool
	switch op {
	case token.LSS:
		holds = func(a, b T) bool { return a < b }
	case token.LEQ:
		holds = func(a, b T) bool { return a <= b }
	case token.GTR:
		holds = func(a, b T) bool { return a > b }
	case token.GEQ:
		holds = func(a, b T) bool { return a >= b }
	default:
		return nil
	}
	return combined(boolType, x, y, func(result, p, q unsafe.Pointer) error {
		*(*bool)(result) = holds(c.load(p), c.load(q))
		return nil
	})
}

func shift(x *Expr, op token.Token, y *Expr) *Expr {
	if !IsInteger(x.Type) || !IsInteger(y.Type) {
		return nil
	}
	c, count, unsigned := numbers[int64](x.Type), IntegerReader(y.Type), isUnsigned(x.Type)
	e := combined(x.Type, x, y, func(result, p, q unsafe.Pointer) error {
		switch a, n := c.load(p), count(q); {
		case n < 0:
			return errShift
		case op == token.SHL:
			c.store(result, a<<n)
		case unsigned:
			c.store(result, int64(uint64(a)>>n))
		default:
			c.store(result, a>>n)
		}
		return nil
	})
	if isUnsigned(y.Type) || y.fixed != nil && count(y.fixed) >= 0 {
		return e
	}
	return e.failing()
}

func joined(x, y *Expr) *Expr {
	return combined(x.Type, x, y, func(result, p, q unsafe.Pointer) error {
		a, b := *(*string)(p), *(*string)(q)
		if len(a)+len(b) > MaxText {
			return errLongText
		}
		*(*string)(result) = a + b
		return nil
	}).failing()
}

// logical evaluates y unless x has the decisive value.
func logical(x *Expr, decisive bool, y *Expr) *Expr {
	if x.Type.Kind() != reflect.Bool {
		return nil
	}
	return newExpr(x.Type, func(_ *Compiler, parts []Code) Code {
		x, y := parts[0], parts[1]
		return func(f *Frame) unsafe.Pointer {
			if p := x(f); p == nil || *(*bool)(p) == decisive {
				return p
			}
			return y(f)
		}
	}, x, y)
}

func equality(x *Expr, want bool, y *Expr) *Expr {
	t := x.Type
	if !t.Comparable() {
		return nil
	}
	if Incomparable(t) == nil {
		equal := comparer(t, false)
		return combined(boolType, x, y, func(result, p, q unsafe.Pointer) error {
			*(*bool)(result) = equal(p, q) == want
			return nil
		})
	}
	return combined(boolType, x, y, func(result, p, q unsafe.Pointer) error {
		a, b := at(t, p), at(t, q)
		if !a.Comparable() || !b.Comparable() {
			return errIncomparable
		}
		*(*bool)(result) = a.Equal(b) == want
		return nil
	}).failing()
}

// IsNil is x == nil.
func IsNil(x *Expr) *Expr {
	// Whatever can be nil begins with a word that then is.
	return derived(boolType, x, func(result, p unsafe.Pointer) { *(*bool)(result) = *(*unsafe.Pointer)(p) == nil })
}
