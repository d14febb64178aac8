package gocode

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// Showing is the function of package btimpl that shows a side of a comparison, or "" for none.
type Showing string

// The functions.
const (
	ShowValue Showing = "Shown"
	ShowText  Showing = "ShownText"
)

// Sides cuts a comparison at its operator. For other code the operator is token.ILLEGAL.
func (c Code) Sides() (left Code, op token.Token, right Code) {
	depth := 0
	for k, part := range c {
		if !part.isRaw() {
			continue
		}
		file := token.NewFileSet().AddFile("", -1, len(part.Text))
		var s scanner.Scanner
		s.Init(file, []byte(part.Text), nil, 0)
		for pos, kind, _ := s.Scan(); kind != token.EOF; pos, kind, _ = s.Scan() {
			switch kind {
			case token.LPAREN, token.LBRACK, token.LBRACE:
				depth++
			case token.RPAREN, token.RBRACK, token.RBRACE:
				depth--
			}
			if at := file.Offset(pos); depth == 0 && kind.Precedence() == token.EQL.Precedence() { // the last one binds least
				before, after := part.Text[:at], part.Text[at+len(kind.String()):]
				left, op, right = slices.Concat(c[:k], Raw(strings.TrimRight(before, " "))), kind, slices.Concat(Raw(strings.TrimLeft(after, " ")), c[k+1:])
			}
		}
	}
	return Join(left), op, Join(right)
}
