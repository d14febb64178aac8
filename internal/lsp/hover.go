package lsp

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/analysis"
	"github.com/btgen/btgen/internal/sleep"
)

func (c *cursor) hover() *hover {
	at, parts := c.word, []string(nil)
	m, mentioned := c.mention()
	switch name, isGo := c.goName(); {
	case mentioned && m.kind != goSymbol:
		at, parts = m.Token, c.describe(m)
	case c.isLanguageWord():
		parts = append([]string{code("bt", usage(at.Text)), words[at.Text].meaning}, c.sleeping()...)
	case c.next() == ":" && slices.Contains(words[c.slot().word].labels(), at.Text):
		parts = []string{code("bt", at.Text+":"), options[at.Text].meaning}
	case isGo:
		parts = []string{code("go", c.declaration(name)), c.goComment(name.Object)}
	}
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) == 0 {
		return nil
	}
	return &hover{markdown(strings.Join(parts, "\n\n")), c.spanOf(at)}
}

// code returns a block that its text cannot end.
func code(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + text + "\n" + fence
}

// isLanguageWord reports whether the word has the language's meaning where it stands.
func (c *cursor) isLanguageWord() bool {
	switch name := c.word.Text; {
	case words[name].meaning == "" || c.last() == "." || c.next() == ":":
		return false
	case len(c.open) > 0:
		return isQuestion(name) || name == "Graceful"
	case !c.inBody():
		return slices.Contains(declarationWords, name) || slices.Contains(headerWords, name)
	default:
		return dsl.KindNamed(name) != 0 || isGuard(name) && len(c.head) == 0 || name == "as"
	}
}

// sleeping says whether an agent sleeps at the node whose name is the word, in each tree that has it and has no errors.
func (c *cursor) sleeping() (lines []string) {
	if c.node == nil || !c.bound || c.node.Name == nil || c.node.Name.Pos() != c.word.Pos {
		return nil
	}
	const most = 5 // each takes lowering a tree
	explained := map[*syntax.Tree][]sleep.Place{}
	for _, use := range c.Uses[c.node] {
		tree := c.Findings.Trees[use.Tree]
		if _, done := explained[use.Tree]; tree != nil && !done && len(explained) < most {
			explained[use.Tree] = sleep.Explain(tree)
		}
		for _, place := range explained[use.Tree] {
			if place.Node != use.Node {
				continue
			}
			if line := escaped(fmt.Sprintf("Here an agent of %s %s.", tree.Name, strings.Replace(place.Text, "awake on", "is awake on", 1))); !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

var markdownSigns = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&", `\&`)

// escaped keeps the user's text from being read as Markdown.
func escaped(text string) string { return markdownSigns.Replace(text) }

// describe says what a name is that .bt files declare.
func (c *cursor) describe(m mention) []string {
	switch m.kind {
	case socketSymbol:
		return []string{code("bt", "Socket("+m.name+")"), "The key that a tree is plugged in under."}
	case cooldownSymbol:
		return []string{code("bt", "shared: "+m.name), options["shared"].meaning}
	case importSymbol:
		path, _ := c.library(m.name)
		return []string{code("go", fmt.Sprintf("import %q", path))}
	}
	file, declared, ok := c.declarationOf(m.symbol)
	switch {
	case !ok:
		return nil
	case m.kind == variableSymbol:
		return []string{code("go", strings.TrimSpace(m.name+" "+cmp.Or(declared.text, c.typesOf(declared))))}
	case declared.keyword.IsValid():
		return []string{code("bt", declared.text), escaped(file.Doc(declared.keyword))}
	}
	return []string{code("bt", declared.text)}
}

// typesOf returns a variable's type. In a subtree it may have another for each use.
func (c *cursor) typesOf(declared mention) string {
	var names []string
	for _, use := range c.Uses[declared.node] {
		variables := []*dsl.Variable{use.Node.Var, use.Node.Each}
		if use.Node.When != nil {
			variables = append(variables, use.Node.When.Var)
		}
		for _, v := range variables {
			if v != nil && v.Name == declared.name && v.Type != nil && !slices.Contains(names, v.Type.Name) {
				names = append(names, v.Type.Name)
			}
		}
	}
	return strings.Join(names, " or ")
}

// goName returns what the word stands for in Go.
func (c *cursor) goName() (analysis.Name, bool) {
	s := c.slot()
	switch word := ast.NewIdent(c.word.Text); {
	case !c.bound || c.word.Text == "":
	case c.next() == ":" && s.literal != nil:
		fields := c.view.Fields(s.literal)
		if k := slices.IndexFunc(fields, func(field analysis.Name) bool { return field.Name() == word.Name }); k >= 0 {
			return fields[k], true
		}
	case c.last() == ".":
		if x := c.operand(len(c.head) - 1); x != nil {
			return c.resolve(&ast.SelectorExpr{X: x, Sel: word})
		}
	case len(c.open) > 0 || s.takes != nothing:
		return c.resolve(word)
	}
	return analysis.Name{}, false
}

// declaration writes a name as Go declares it.
func (c *cursor) declaration(name analysis.Name) string {
	switch object := name.Object.(type) {
	case *types.Func:
		receiver := ""
		if r := object.Signature().Recv(); r != nil {
			receiver = "(" + strings.TrimSpace(r.Name()+" "+types.TypeString(r.Type(), c.view.Qualifier)) + ") "
		}
		return "func " + receiver + object.Name() + strings.TrimPrefix(types.TypeString(object.Type(), c.view.Qualifier), "func")
	case *types.Const:
		return types.ObjectString(object, c.view.Qualifier) + " = " + object.Val().String()
	}
	return types.ObjectString(name.Object, c.view.Qualifier)
}
