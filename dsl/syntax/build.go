package syntax

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/btgen/btgen/dsl/diag"
)

// building turns one parsed declaration into the syntax tree.
type building struct {
	*parsing
	broken  bool // something in it is missing, so it must not be checked
	damaged bool // it has a bad node or a bad expression
}

// build adds a declaration to the file, unless it is broken.
func (p *parsing) build(d *declarationRule) bool {
	b := &building{parsing: p}
	switch {
	case d.Kinds != nil:
		p.Kinds = appendWhole(b, p.Kinds, b.kinds(d.Kinds))
	case d.Tree != nil:
		p.Trees = appendWhole(b, p.Trees, b.tree(d.Tree))
	case d.Subtree != nil:
		p.Subtrees = appendWhole(b, p.Subtrees, b.subtree(d.Subtree))
	}
	for _, spec := range d.Imports {
		b.importSpec(spec)
	}
	return !b.broken
}

func appendWhole[D any](b *building, list []D, declaration D) []D {
	if b.broken {
		return list
	}
	return append(list, declaration)
}

func (b *building) fail(d diag.Diagnostic) {
	b.problems.Add(d)
	b.broken = true
}

func (p *parsing) ident(t lexer.Token) *ast.Ident {
	return &ast.Ident{NamePos: p.pos(t), Name: t.Value}
}

// name is ident for a name that is being declared.
func (b *building) name(t lexer.Token) *ast.Ident {
	if token.IsKeyword(t.Value) || t.Value == "_" {
		b.fail(diag.Errorf(b.pos(t), "%s cannot be a name", quote(t)))
	}
	return b.ident(t)
}

func (b *building) literal(t lexer.Token) *ast.BasicLit {
	if t.Value == "" {
		return nil
	}
	return &ast.BasicLit{ValuePos: b.pos(t), Kind: token.STRING, Value: t.Value}
}

func (b *building) importSpec(rule *importRule) {
	spec := &ast.ImportSpec{Path: b.literal(rule.Path)}
	switch rule.Name.Value {
	case ".":
		b.fail(diag.Errorf(b.pos(rule.Name), "a .bt file cannot have a dot import").WithFix("drop the dot, and write the package's name at each use"))
		return
	case "":
	case "_":
		spec.Name = b.ident(rule.Name)
	default:
		spec.Name = b.name(rule.Name)
	}
	b.Imports = append(b.Imports, spec)
}

func (b *building) kinds(rule *kindsRule) *Kinds {
	k := &Kinds{Pos: b.pos(rule.Keyword), Name: b.name(rule.Name), Leaf: b.expr(rule.Leaf.tokens)}
	for index, kind := range rule.Names {
		k.Names = append(k.Names, b.ident(kind.Name))
		if !kind.Comma && index < len(rule.Names)-1 {
			b.missingComma(b.end(kind.Name))
		}
	}
	return k
}

func (b *building) missingComma(pos token.Pos) {
	d := diag.Diagnostic{Pos: pos, End: pos, Message: "missing comma", Fix: "add a comma here: line breaks separate nothing"}
	b.problems.Add(d.WithEdit(pos, pos, ","))
}

// body is block for that of a declaration.
func (b *building) body(rule *blockRule) *Block {
	block := b.block(rule)
	block.Damaged = b.damaged
	return block
}

func (b *building) block(rule *blockRule) *Block {
	if rule == nil {
		return nil
	}
	block := &Block{Open: b.pos(rule.Open), Close: b.pos(rule.Close)}
	for k, child := range rule.Children {
		n := b.node(child)
		block.Children = append(block.Children, n)
		if !child.Comma && child.Block == nil && k < len(rule.Children)-1 {
			_, end := n.Range()
			b.missingComma(end)
		}
	}
	return block
}

// node returns a bad node in place of one that is broken.
func (b *building) node(rule *childRule) *Node {
	outer := b.broken
	b.broken = false
	n := b.head(rule)
	if b.broken {
		bad := &Node{Bad: true, Guard: n.Guard, Call: Call{Name: &ast.Ident{NamePos: n.Pos()}, End: n.End}}
		if n.Var != nil {
			bad.Declared = []*ast.Ident{n.Var}
		}
		n, b.damaged = bad, true
	}
	n.Block, b.broken = b.block(rule.Block), outer
	return n
}

// value is expr for an argument or a variable's value, whose mistakes leave the node whole.
func (b *building) value(tokens []lexer.Token) ast.Expr {
	outer := b.broken
	x := b.expr(tokens)
	if b.broken = outer; x == nil {
		return b.bad(b.pos(tokens[0]), b.end(tokens[len(tokens)-1]))
	}
	return x
}

func (b *building) head(rule *childRule) *Node {
	n := &Node{As: b.literal(rule.As)}
	if rule.GuardArgs != nil {
		n.Guard = new(b.call(rule.Guard, rule.GuardArgs))
	}
	if rule.Var.Value != "" {
		n.Var = b.variable(rule.Var)
	}
	switch {
	case rule.Let != nil:
		tokens := rule.Let.value.tokens
		n.Var, n.End, n.Text = b.variable(rule.Let.name), b.end(tokens[len(tokens)-1]), b.text(tokens)
		if rule.Block != nil {
			b.fail(diag.Errorf(b.pos(rule.Let.name), "the value of %s runs on into the next child", rule.Let.name.Value).WithFix(commaAfterLet))
			return n
		}
		n.Value = b.value(tokens)
	case rule.At.Value != "":
		b.use(n, rule)
	default:
		n.Call = b.call(rule.Name, rule.Args)
	}
	return n
}

const commaAfterLet = "add a comma after the expression: line breaks separate nothing"

// use fills in a node that begins with "@".
func (b *building) use(n *Node, rule *childRule) {
	n.At = b.pos(rule.At)
	if rule.Member.Value == "" {
		n.Call = b.call(rule.Included, rule.Args)
	} else {
		n.Package, n.Call = b.ident(rule.Included), b.call(rule.Member, rule.Args)
		n.Text = n.Package.Name + "." + n.Text
	}
	if rule.Spread.Value == "" {
		return
	}
	if rule.Args != nil || n.Package != nil {
		b.fail(diag.Errorf(b.pos(rule.Spread), `"..." follows only the name of a parameter that takes children`).
			WithFix("remove it").WithEdit(b.pos(rule.Spread), b.end(rule.Spread), ""))
	}
	n.Spread, n.Text = b.pos(rule.Spread), n.Text+"..."
}

// variable is name for what may be blank.
func (b *building) variable(t lexer.Token) *ast.Ident {
	if t.Value == "_" {
		return b.ident(t)
	}
	return b.name(t)
}

func (b *building) call(name lexer.Token, list *listRule) Call {
	c := Call{Name: b.ident(name), End: b.end(name), Text: name.Value}
	if list == nil {
		return c
	}
	c.End = b.end(list.Close)
	var texts []string
	for _, tokens := range arguments(name.Value, list) {
		arg, text := &Arg{}, b.text(tokens)
		if len(tokens) > 2 && tokens[0].Type == identToken && tokens[1].Value == ":" {
			arg.Label, tokens = b.ident(tokens[0]), tokens[2:]
		} else if len(tokens) > 2 && tokens[0].Type == variableToken {
			arg.Var, tokens = b.variable(tokens[0]), tokens[2:]
		}
		arg.Value, arg.Text = b.value(tokens), b.text(tokens)
		c.Args, texts = append(c.Args, arg), append(texts, text)
	}
	c.Text += "(" + strings.Join(texts, ", ") + ")"
	return c
}

// arguments returns the tokens of each argument. It opens a task's tuple, as in task((Reload, Graceful)).
func arguments(name string, list *listRule) (args [][]lexer.Token) {
	for _, item := range list.Items {
		args = append(args, item.tokens)
	}
	if name != "task" || len(args) != 1 || args[0][0].Value != "(" {
		return args
	}
	var parts [][]lexer.Token
	tokens, depth, from := args[0], 0, 1
	for k, t := range tokens {
		depth += depthChange(t)
		switch {
		case depth == 0 && k < len(tokens)-1:
			return args
		case k > from && (depth == 0 || depth == 1 && t.Value == ","):
			parts, from = append(parts, tokens[from:k]), k+1
		}
	}
	if len(parts) < 2 {
		return args
	}
	return parts
}

// text puts tokens on one line. What lies between two becomes a space, except just inside brackets.
func (p *parsing) text(tokens []lexer.Token) string {
	var b strings.Builder
	for k, t := range tokens {
		if k > 0 {
			before := tokens[k-1]
			tight := depthChange(before) > 0 || depthChange(t) < 0 || t.Value == "," || t.Value == "{" || before.Value == "."
			if before.Value == "," && !tight || p.end(before) < p.pos(t) && !tight {
				b.WriteByte(' ')
			}
		}
		if trailing := t.Value == "," && k+1 < len(tokens) && depthChange(tokens[k+1]) < 0; !trailing {
			b.WriteString(strings.ReplaceAll(t.Value, "\n", " "))
		}
	}
	return b.String()
}
