package lsp

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"time"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/analysis"
)

// slot says what can be written at a place inside a node or a header.
type slot struct {
	takes takes
	role  dsl.Role   // of a goValue that is a whole argument, or a whole term of a condition
	want  types.Type // of another goValue, if it is known

	// An argument can begin with a label of one of these.
	word    string
	subtree *subtree
	literal types.Type
}

type takes uint8

const (
	nothing takes = iota
	goValue
	goType
	signalName
	kindName
	socketKey
	cooldownKey
	truth
	successWord
)

// subtree is one, and the file that declares it.
type subtree struct {
	*syntax.Subtree
	file *syntax.File
}

// call is what an open parenthesis belongs to. At most one field is set.
type call struct {
	word    string
	subtree *subtree
	callee  ast.Expr
}

func (c *cursor) slot() slot { return c.slotAt(len(c.open), len(c.head)) }

// slotAt returns the slot after some tokens of the head, which leave depth brackets open.
func (c *cursor) slotAt(depth, end int) slot {
	if depth == 0 {
		if k := slices.IndexFunc(c.head[:end], func(t syntax.Token) bool { return t.Text == ":=" && !c.inGuard(t.Pos) }); k >= 0 {
			return c.within(slot{takes: goValue, role: dsl.ValueRole}, k+1, end)
		}
		return slot{}
	}
	b := c.open[depth-1]
	if !c.inBody() {
		return c.headerSlot()
	}
	label, start := "", b.argument
	if start+1 < end && (c.token(start+1) == ":" || c.token(start+1) == ":=") {
		label, start = c.token(start)+c.token(start+1), start+2
	}
	var s slot
	switch called := c.callAt(depth - 1); {
	case c.token(b.at) == "[":
		s = slot{takes: goValue}
	case c.token(b.at) == "{":
		s = c.elementSlot(b, strings.TrimSuffix(label, ":"))
	case called.word != "":
		s = c.wordSlot(called.word, label, b.commas)
	case called.subtree != nil:
		s = slot{takes: goValue, subtree: called.subtree}
	case called.callee != nil:
		s = slot{takes: goValue, want: c.parameterType(called.callee, b.commas)}
	default: // it only groups
		s = c.slotAt(depth-1, b.at)
		s.word = ""
	}
	if label != "" {
		s.word, s.subtree, s.literal = "", nil, nil
	}
	return c.within(s, start, end)
}

func (c *cursor) inGuard(pos token.Pos) bool {
	return c.node != nil && c.node.Guard != nil && pos < c.node.Guard.End
}

// within narrows the slot of an argument by the part of it that has been written.
func (c *cursor) within(s slot, start, end int) slot {
	if start >= end {
		return s
	}
	s.word, s.subtree, s.literal = "", nil, nil
	switch last := c.token(end - 1); {
	case last == ".":
		return c.within(s, start, c.operandStart(end-1))
	case endsOperand(last):
		return slot{}
	case s.takes != goValue:
		return slot{takes: goValue}
	case last == "&&" || last == "||" || last == "!":
		if s.role == dsl.ConditionRole {
			return s
		}
		return slot{takes: goValue, want: types.Typ[types.Bool]}
	}
	return slot{takes: goValue, want: c.typeOf(c.operand(end - 1))}
}

func (c *cursor) headerSlot() slot {
	switch keyword := c.token(0); {
	case c.token(c.open[0].at) != "(":
	case keyword == "kinds" && c.bound:
		s := slot{takes: goValue}
		if name, ok := c.view.Resolve(ast.NewIdent(c.token(1))); ok {
			s.want = name.Type()
		}
		return c.within(s, c.open[0].argument, len(c.head))
	case keyword == "subtree" && slices.ContainsFunc(c.head[c.open[0].argument:], func(t syntax.Token) bool { return t.Text == "=" }):
		return slot{takes: goValue}
	case keyword == "tree", keyword == "subtree" && len(c.head) > c.open[0].argument && c.last() != "@":
		return slot{takes: goType}
	}
	return slot{}
}

func (c *cursor) wordSlot(name, label string, commas int) slot {
	if o, ok := options[strings.TrimSuffix(label, ":")]; ok {
		return c.withSignal(slot{takes: o.takes, role: o.role})
	}
	s := slot{takes: goValue, role: dsl.KindNamed(name).Role(), word: name}
	switch name {
	case "when":
		if s.role = dsl.ConditionRole; strings.HasSuffix(label, ":=") {
			s.role = dsl.FoundRole
		}
	case "score":
		s.role = dsl.ScoreRole
	case "weight":
		s.role = dsl.WeightRole
	case "cooldown":
		s.role = dsl.LengthRole
	case "is_kind":
		s = slot{takes: kindName}
	case "plugged", "Socket":
		s = slot{takes: socketKey}
	case "Raise":
		s = slot{takes: signalName}
	}
	if s.role == 0 && s.takes == goValue || commas > 0 && s.role != dsl.ConditionRole || name == "ForEach" && label == "" {
		s.takes = nothing
	}
	return c.withSignal(s)
}

func (c *cursor) withSignal(s slot) slot {
	if s.takes == signalName && c.bound {
		s.want = c.view.Runtime("Signal")
	}
	return s
}

// elementSlot is for the braces of a composite literal.
func (c *cursor) elementSlot(b bracket, key string) slot {
	s := slot{takes: goValue, literal: c.typeOf(c.operand(b.at))}
	if s.literal == nil {
		return s
	}
	if holder, ok := s.literal.Underlying().(interface{ Elem() types.Type }); ok {
		return slot{takes: goValue, want: holder.Elem()}
	}
	for _, field := range c.view.Fields(s.literal) {
		if field.Name() == key {
			s.want = field.Type()
		}
	}
	return s
}

// callAt says what the open bracket at a depth belongs to.
func (c *cursor) callAt(depth int) call {
	at := c.open[depth].at
	name, before := c.token(at-1), c.token(at-2)
	switch {
	case c.token(at) != "(":
		return call{}
	case before == "@":
		return call{subtree: c.findSubtree("", name)}
	case before == "." && c.token(at-4) == "@":
		return call{subtree: c.findSubtree(c.token(at-3), name)}
	case before != "." && (isQuestion(name) || depth == 0 && (isGuard(name) && at == 1 || dsl.KindNamed(name) != 0)):
		return call{word: name}
	}
	return call{callee: c.operand(at)}
}

// operandStart returns where the operand begins that ends before a token, such as a.b(c)[d].
func (c *cursor) operandStart(end int) int {
	k, depth := end, 0
	for ; k > 0; k-- {
		switch text, after := c.token(k-1), c.token(k); {
		case closes(text) && (depth > 0 || k == end || after == "." || opens(after)):
			depth++
		case opens(text) && depth > 0:
			depth--
		case depth > 0, text == ".":
		case !endsOperand(text) || k < end && after != "." && !opens(after):
			return k
		}
	}
	return k
}

// operand parses the operand that ends before a token. It returns nil if there is none.
func (c *cursor) operand(end int) ast.Expr {
	var parts []string
	for _, t := range c.head[c.operandStart(end):end] {
		if _, err := time.ParseDuration(t.Text); err == nil { // only the type of the whole matters
			t.Text = "0"
		}
		parts = append(parts, t.Text)
	}
	x, err := parser.ParseExpr(strings.Join(parts, " "))
	if err != nil {
		return nil
	}
	return x
}

func (c *cursor) typeOf(x ast.Expr) types.Type {
	if x == nil || !c.bound {
		return nil
	}
	return c.view.TypeOf(x)
}

func (c *cursor) resolve(x ast.Expr) (analysis.Name, bool) {
	if x == nil || !c.bound {
		return analysis.Name{}, false
	}
	return c.view.Resolve(x)
}

func (c *cursor) parameterType(callee ast.Expr, index int) types.Type {
	switch name, _ := c.resolve(callee); {
	case index < len(name.Takes):
		return name.Takes[index].Type()
	case name.Variadic != nil:
		if list, ok := name.Variadic.Type().(*types.Slice); ok {
			return list.Elem()
		}
	}
	return nil
}

// library returns the import path and the .bt files of the package that a name stands for. "" is the file's own.
func (c *cursor) library(name string) (path string, files []*syntax.File) {
	if name == "" {
		return analysis.ImportPath(c.folder.dir), c.Siblings
	}
	for _, spec := range c.Imports {
		if c.ImportName(spec) == name {
			return importPath(spec), c.Library(importPath(spec))
		}
	}
	return "", nil
}

// subtrees returns those that can follow "@" and the name of a package, or "@" alone.
func (c *cursor) subtrees(library string) (all []*subtree) {
	_, files := c.library(library)
	for _, file := range files {
		for _, decl := range file.Subtrees {
			if library == "" || decl.Name.IsExported() {
				all = append(all, &subtree{decl, file})
			}
		}
	}
	return all
}

func (c *cursor) findSubtree(library, name string) *subtree {
	for _, sub := range c.subtrees(library) {
		if sub.Name.Name == name {
			return sub
		}
	}
	return nil
}

// params returns the names of the parameters that take values, and each as it is declared.
func (s *subtree) params() (names, declared []string) {
	for _, field := range s.Params.List {
		for _, name := range field.Names {
			text := name.Name + " " + types.ExprString(field.Type)
			if value := s.Defaults[name]; value != nil {
				text += " = " + types.ExprString(value)
			}
			names, declared = append(names, name.Name), append(declared, text)
		}
	}
	return names, declared
}

// header returns the subtree's name and parameters.
func (s *subtree) header() string {
	_, params := s.params()
	for _, child := range s.Children {
		if params = append(params, "@"+child.Name.Name); child.Rest {
			params[len(params)-1] += "..."
		}
	}
	return s.Name.Name + "(" + strings.Join(params, ", ") + ")"
}
