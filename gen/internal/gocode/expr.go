package gocode

import (
	"go/ast"
	"go/printer"
	"go/scanner"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"time"
)

// Qualified returns code for a name in another package.
func Qualified(pkg *types.Package, name string) Code {
	return Code{{Text: name, Path: pkg.Path(), Package: pkg.Name()}}
}

// Join returns the codes one after another.
func Join(codes ...Code) Code {
	var b builder
	for _, code := range codes {
		b.add(code)
	}
	return b.done()
}

// Len returns the length of the code's text.
func (c Code) Len() (n int) {
	for _, p := range c {
		switch n += len(p.Package) + len(p.Text); {
		case p.Step != nil:
			n += p.Step.Size
		case p.Context != 0 || p.Variable != nil:
			n++
		}
	}
	return n
}

// builder keeps raw text in one part, since the emitter may put spaces between parts.
type builder struct {
	code Code
	raw  strings.Builder
}

func (b *builder) add(code Code) {
	for _, p := range code {
		if p.isRaw() {
			b.raw.WriteString(p.Text)
		} else {
			b.code = append(b.done(), p)
		}
	}
}

func (b *builder) done() Code {
	if b.raw.Len() > 0 {
		b.code = append(b.code, Part{Text: b.raw.String()})
		b.raw.Reset()
	}
	return b.code
}

// Expr returns the code of an expression or a type. Where replace returns code for
// a name, or for a selector on a name, that code stands in its place.
// A name that is replaced need not be an identifier.
func Expr(expr ast.Expr, replace func(ast.Expr) Code) Code {
	// The syntax is shared between uses, and so cannot take the replacements. It is
	// printed instead, and the names in the text are matched to its names by their order.
	type name struct {
		code   Code
		tokens int
	}
	var names []name
	ast.Inspect(expr, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			names = append(names, name{replace(node), 1})
		case *ast.SelectorExpr:
			if _, onName := node.X.(*ast.Ident); onName {
				if code := replace(node); code != nil {
					names = append(names, name{code, 3})
					return false
				}
			}
		}
		return true
	})

	var b builder
	for words := split(expr); len(words) > 0; words = words[1:] {
		b.raw.WriteString(words[0].space)
		code := Raw(words[0].text)
		if words[0].name {
			if names[0].code != nil {
				code, words = names[0].code, words[names[0].tokens-1:]
			}
			names = names[1:]
		}
		b.add(code)
	}
	return b.done()
}

// word is one token, and the space before it.
type word struct {
	space, text string
	name        bool
}

// split returns the tokens of an expression, spaced as gofmt would but on one line.
func split(expr ast.Expr) []word {
	for node := range ast.Preorder(expr) {
		if name, ok := node.(*ast.Ident); ok && !token.IsIdentifier(name.Name) { // it would not scan as one token
			defer func(written string) { name.Name = written }(name.Name)
			name.Name = "_"
		}
	}
	var printed strings.Builder
	_ = printer.Fprint(&printed, token.NewFileSet(), expr) // fails only for what is no expression
	text := printed.String()
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, 0)

	var words []word
	for end := 0; ; {
		pos, kind, literal := s.Scan()
		start := file.Offset(pos)
		if start >= len(text) {
			return words
		}
		w := word{text: literal, name: kind == token.IDENT}
		if start > end {
			w.space = " "
		}
		if literal == "" || kind == token.SEMICOLON {
			w.text = kind.String()
		}
		end = start + len(w.text)
		if kind == token.STRING && strings.Contains(literal, "\n") {
			value, _ := strconv.Unquote(literal)
			w.text = strconv.Quote(value)
		}
		words = append(words, w)
	}
}

// Duration returns a constant of type time.Duration, in the largest unit that divides it.
func Duration(d time.Duration) Code {
	inTime := func(name string) Code { return Code{{Text: name, Path: "time", Package: "time"}} }
	for _, unit := range []struct {
		name string
		size time.Duration
	}{
		{"Hour", time.Hour}, {"Minute", time.Minute}, {"Second", time.Second},
		{"Millisecond", time.Millisecond}, {"Microsecond", time.Microsecond}, {"Nanosecond", time.Nanosecond},
	} {
		switch {
		case d == unit.size:
			return inTime(unit.name)
		case d != 0 && d%unit.size == 0:
			return Join(Raw(strconv.FormatInt(int64(d/unit.size), 10)+" * "), inTime(unit.name))
		}
	}
	return Join(inTime("Duration"), Raw("(0)"))
}
