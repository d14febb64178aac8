// Package syntax parses .bt files. It knows the grammar, and nothing of what nodes mean.
//
// Go expressions and types are go/ast values. Their positions, like all others here,
// belong to the diag.Sources that Parse was given.
package syntax

import (
	"go/ast"
	"go/token"
	"sort"
	"strings"
	"time"
)

// The limits on a file.
const (
	MaxSize    = 4 << 20
	MaxTokens  = 1 << 20 // the parser's time and memory follow these, not the bytes
	MaxNesting = 200

	MaxNodes        = 50_000 // in a tree
	MaxPackageNodes = 10 * MaxNodes
)

// File is one .bt file.
type File struct {
	Name       string // as given to Parse
	Source     string // without a byte order mark, and with LF line ends
	Constraint string // the //go:build line, or ""

	Imports  []*ast.ImportSpec
	Kinds    []*Kinds
	Trees    []*Tree
	Subtrees []*Subtree

	// Broken has the names of declarations that could not be parsed. They have been
	// reported, so a use of one deserves no error of its own.
	Broken []*ast.Ident

	Tokens, Comments []Token // in order

	file     *token.File
	ends     map[token.Pos]token.Pos // of each whole Go expression, by its start
	badExprs map[token.Pos]bool
}

// Token is a token or a comment, as written.
type Token struct {
	Pos  token.Pos
	Text string
}

// End returns the position just after the token.
func (t Token) End() token.Pos { return t.Pos + token.Pos(len(t.Text)) }

// TokenAt returns the index of the last token that begins at or before pos, or -1.
func (f *File) TokenAt(pos token.Pos) int {
	return sort.Search(len(f.Tokens), func(k int) bool { return f.Tokens[k].Pos > pos }) - 1
}

// extent returns the end of the expression or else the token that begins at pos, or token.NoPos.
func (f *File) extent(pos token.Pos) token.Pos {
	if k := f.TokenAt(pos); k >= 0 && f.Tokens[k].Pos == pos {
		return max(f.Tokens[k].End(), f.ends[pos])
	}
	return token.NoPos
}

// BadAt reports whether an *ast.BadExpr begins at pos. Its mistake has been reported, so it deserves no other error.
func (f *File) BadAt(pos token.Pos) bool { return f.badExprs[pos] }

// Pos returns the start of the file.
func (f *File) Pos() token.Pos { return token.Pos(f.file.Base()) }

// Text returns a part of the file as written.
func (f *File) Text(from, to token.Pos) string {
	return f.Source[f.file.Offset(from):f.file.Offset(to)]
}

// Line returns the number of the line that pos is on, and its text, trimmed and shortened.
func (f *File) Line(pos token.Pos) (number int, text string) {
	const most = 200
	number = f.file.PositionFor(pos, false).Line
	text = f.Source[f.file.Offset(f.file.LineStart(number)):]
	text = strings.TrimLeft(text[:min(len(text), 8*most)], " \t")
	if text, _, _ = strings.Cut(text, "\n"); len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return number, strings.TrimSpace(text)
}

// Kinds is: kinds Name(Leaf) { Names }
type Kinds struct {
	Pos   token.Pos // of the keyword
	Name  *ast.Ident
	Leaf  ast.Expr
	Names []*ast.Ident
}

// Tree is: tree Name(World, Agent) restarts strict loadable Body
type Tree struct {
	Pos                        token.Pos // of the keyword
	Name                       *ast.Ident
	World                      ast.Expr // nil without one
	Agent                      ast.Expr
	WorldName, AgentName       *ast.Ident // nil for a parameter without a name
	Restarts, Strict, Loadable bool
	Body                       *Block
}

// Subtree is: subtree Name(Params) Body
type Subtree struct {
	Pos  token.Pos // of the keyword
	Name *ast.Ident
	// Params has the parameters that take values. It is never nil, each has a name, and none is variadic.
	Params   *ast.FieldList
	Defaults map[*ast.Ident]ast.Expr // by a name in Params
	Children []*ChildParam
	Body     *Block
}

// ChildParam is a parameter that takes children: @Name or @Name...
type ChildParam struct {
	At   token.Pos
	Name *ast.Ident
	Rest bool // it takes all that are left, and is the last
}

// Block is: { Children }
type Block struct {
	Open, Close token.Pos // if it is never closed, Close is where the next thing begins
	Children    []*Node
	Damaged     bool // it is a declaration's body, and some part of it could not be parsed

	unclosed bool
}

// End returns the position just after the block.
func (b *Block) End() token.Pos {
	if b.unclosed {
		return b.Close
	}
	return b.Close + 1
}

// Node is: Guard => Var := @ Package.Name(Args)... as "As" => Block
// or: Guard => Var := Value as "As"
type Node struct {
	Guard *Call      // when(...), score(...) or weight(...); nil without one
	Var   *ast.Ident // nil without ":="
	// Value is set if an expression follows the ":=". Of the Call, only End and Text are then set.
	Value   ast.Expr
	At      token.Pos  // of the "@" of a subtree; token.NoPos for any other node
	Package *ast.Ident // nil without one
	Call
	Spread token.Pos     // of the "..." after the name, or token.NoPos
	As     *ast.BasicLit // a valid string literal, or nil
	Block  *Block        // nil without one

	// Bad marks what could not be parsed, which has been reported. Its Name is empty, and says where it begins.
	// Besides that it has an End, and may have a Guard, a Block, and the names that stand before a ":=" in it.
	Bad      bool
	Declared []*ast.Ident
}

// Range returns where the node begins and ends, with its guard and its block.
func (n *Node) Range() (from, to token.Pos) {
	if from = n.Pos(); n.Guard != nil {
		from = n.Guard.Name.Pos()
	}
	switch {
	case n.Block != nil:
		return from, n.Block.End()
	case n.As != nil:
		return from, n.As.End()
	case n.Spread.IsValid():
		return from, max(n.End, n.Spread+token.Pos(len("...")))
	}
	return from, n.End
}

// Pos returns where the node begins, after its guard.
func (n *Node) Pos() token.Pos {
	switch {
	case n.Var != nil:
		return n.Var.Pos()
	case n.At.IsValid():
		return n.At
	}
	return n.Name.Pos()
}

// Call is a name with its arguments, if it has any.
type Call struct {
	Name *ast.Ident
	// Args has no parentheses around a list: task((Reload, Graceful)) has two.
	Args []*Arg
	End  token.Pos // just after the closing parenthesis, or after the name
	Text string    // as written, on one line and without comments
}

// Arg is: Label: Value
// or: Var := Value
type Arg struct {
	Var   *ast.Ident // nil without ":="
	Label *ast.Ident // nil without one
	// Value is a Go expression or a duration literal; see Duration. So is each argument of a
	// call in it, as in within(800ms), and each element of a composite literal. In a call of
	// cooldown, "shared: Key" is an *ast.KeyValueExpr. What could not be parsed is an *ast.BadExpr.
	Value ast.Expr
	Text  string // of Value, on one line and without comments
}

// DurationLiteral is the Kind of the *ast.BasicLit for a literal such as 1m30s.
const DurationLiteral = token.ILLEGAL

// Duration returns the value of x if it is a duration literal. A minus sign is part of the literal.
func Duration(x ast.Expr) (time.Duration, bool) {
	literal, ok := x.(*ast.BasicLit)
	if !ok || literal.Kind != DurationLiteral {
		return 0, false
	}
	d, err := time.ParseDuration(literal.Value)
	return d, err == nil
}
