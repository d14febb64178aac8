package eval_test

import (
	"fmt"
	"go/token"
	"math"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/btgen/btgen/runtime/internal/eval"
)

func fixed[T any](v T) *eval.Expr { return eval.Fixed(reflect.ValueOf(&v).Elem()) }

// expect evaluates e, and compares it with what Go gives. An error stands for a panic.
func expect[T any](t *testing.T, title string, e *eval.Expr, inGo func() T) {
	t.Helper()
	want := "panic"
	func() {
		defer func() { _ = recover() }()
		want = fmt.Sprintf("%T %#[1]v", inGo())
	}()
	var c eval.Compiler
	var f eval.Frame
	code := c.Compile(e, nil)
	c.Prepare(&f)
	got := "panic"
	if p := code(&f); p != nil {
		got = fmt.Sprintf("%T %#[1]v", reflect.NewAt(e.Type, p).Elem().Interface())
	} else if f.TakeErr() == nil || !e.Fallible {
		t.Errorf("%s gave no value, but has no error or is not Fallible", title)
	}
	if got != want {
		t.Errorf("%s: got %s, want %s", title, got, want)
	}
}

type integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
}

func checkNumbers[T integer | float32 | float64](t *testing.T, a, b T) {
	x, y, title := fixed(a), fixed(b), fmt.Sprintf("%T %[1]v and %v: ", a, b)
	for op, inGo := range map[token.Token]func() T{
		token.ADD: func() T { return a + b }, token.SUB: func() T { return a - b },
		token.MUL: func() T { return a * b }, token.QUO: func() T { return a / b },
	} {
		expect(t, title+op.String(), eval.Binary(x, op, y), inGo)
	}
	for op, want := range map[token.Token]bool{
		token.EQL: a == b, token.NEQ: a != b, token.LSS: a < b, token.LEQ: a <= b, token.GTR: a > b, token.GEQ: a >= b,
	} {
		expect(t, title+op.String(), eval.Binary(x, op, y), func() bool { return want })
	}
	expect(t, title+"negated", eval.Unary(token.SUB, x), func() T { return -a })
	expect(t, title+"min", eval.Extreme(false, x, y), func() T { return min(a, b) })
	expect(t, title+"max", eval.Extreme(true, x, y), func() T { return max(a, b) })
	expect(t, title+"float64", eval.Convert(reflect.TypeFor[float64](), x), func() float64 { return float64(a) })
}

func checkIntegers[T integer](t *testing.T) {
	var values []T
	for _, n := range []int64{0, 1, 3, -1, -7, 64, 127, -128, 1 << 15, 1 << 31, math.MaxInt64, math.MinInt64} {
		values = append(values, T(n))
	}
	for _, a := range values {
		x := fixed(a)
		expect(t, "^", eval.Unary(token.XOR, x), func() T { return ^a })
		expect(t, "int16", eval.Convert(reflect.TypeFor[int16](), x), func() int16 { return int16(a) })
		expect(t, "uint64", eval.Convert(reflect.TypeFor[uint64](), x), func() uint64 { return uint64(a) })
		for _, b := range values {
			checkNumbers(t, a, b)
			for op, inGo := range map[token.Token]func() T{
				token.REM: func() T { return a % b }, token.AND: func() T { return a & b }, token.OR: func() T { return a | b },
				token.XOR: func() T { return a ^ b }, token.AND_NOT: func() T { return a &^ b },
				token.SHL: func() T { return a << b }, token.SHR: func() T { return a >> b },
			} {
				expect(t, fmt.Sprintf("%T %[1]v %v %v", a, op, b), eval.Binary(x, op, fixed(b)), inGo)
			}
		}
	}
}

func TestArithmeticIsGos(t *testing.T) {
	for _, check := range []func(*testing.T){
		checkIntegers[int], checkIntegers[int8], checkIntegers[int16], checkIntegers[int32], checkIntegers[int64],
		checkIntegers[uint], checkIntegers[uint8], checkIntegers[uint16], checkIntegers[uint32], checkIntegers[uint64],
	} {
		check(t)
	}
	values := []float64{0, math.Copysign(0, -1), 0.1, -3, 1.0 / 3, 1e38, math.Inf(1), math.NaN()}
	for _, a := range values {
		for _, b := range values {
			checkNumbers(t, a, b)
			checkNumbers(t, float32(a), float32(b))
		}
	}
}

type mixed struct {
	Flag  bool
	Where [2]float32
	Name  string
	Next  *int
	Phase complex128
}

func TestMatcherTakesANaNForItself(t *testing.T) {
	nan := float32(math.NaN())
	values := []mixed{{}, {Flag: true}, {Where: [2]float32{0, nan}}, {Where: [2]float32{nan, 0}}, {Name: "a"}, {Next: new(1)}, {Phase: 1i}}
	same := eval.Matcher(reflect.TypeFor[mixed]())
	for j, a := range values {
		for k, b := range values {
			if got := same(unsafe.Pointer(&a), unsafe.Pointer(&b)); got != (j == k) {
				t.Errorf("%v and %v: got %t", a, b, got)
			}
			expect(t, "==", eval.Binary(fixed(a), token.EQL, fixed(b)), func() bool { return a == b })
		}
	}
}

func TestListKeepsItsRoomAndNothingElse(t *testing.T) {
	var list []mixed
	l, p := eval.ListOf(reflect.TypeOf(list)), unsafe.Pointer(&list)
	long, short := []mixed{{Name: "a"}, {Next: new(2)}, {Flag: true}}, []mixed{{Name: "b"}}
	if l.Fill(p, unsafe.Pointer(&long)); !slices.Equal(list, long) || &list[0] == &long[0] {
		t.Fatalf("got %v, want a copy of %v", list, long)
	}
	room := list
	if l.Fill(p, unsafe.Pointer(&short)); !slices.Equal(list, short) || !slices.Equal(room, []mixed{short[0], {}, {}}) {
		t.Errorf("got %v in the room %v", list, room)
	}
}
