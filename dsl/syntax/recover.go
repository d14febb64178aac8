package syntax

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/btgen/btgen/dsl/diag"
)

// participle stops at its first error. So a tree that it refuses is cut into its header and the heads
// of its nodes, and each piece is given to the same grammar by itself.

// recovery is the work on one tree or subtree that has a mistake.
type recovery struct {
	*building
	tokens []lexer.Token
	next   int
	depth  int // of blocks
	excess int // of "{" over "}"
}

// recoverDeclaration adds what can be parsed of a tree or a subtree to the file, and reports whether its header could.
func (p *parsing) recoverDeclaration(tokens []lexer.Token) bool {
	open := bodyStart(tokens)
	if open < 0 || declaredName(tokens) == nil || tokens[0].Value == "kinds" {
		return false
	}
	r := &recovery{building: &building{parsing: p}, tokens: tokens, next: open + 1}
	for _, t := range tokens {
		r.excess += braceChange(t)
	}
	header := r.header(tokens[:open+1])
	body := r.block(tokens[open], -1)
	body.Damaged = true
	if r.next < len(tokens) {
		p.problems.Add(r.explainRest())
	}
	if header == nil || !p.build(header) {
		return false
	}
	if header.Tree != nil {
		p.Trees[len(p.Trees)-1].Body = body
	} else {
		p.Subtrees[len(p.Subtrees)-1].Body = body
	}
	return true
}

// header parses a declaration up to the brace of its body. Failing that, it leaves out the words after the parameters.
func (r *recovery) header(tokens []lexer.Token) *declarationRule {
	open := len(tokens) - 1
	if r.damagedBetween(tokens[0].Pos.Offset, tokens[open].Pos.Offset) {
		return nil
	}
	closer := madeUp(tokens[open].Pos.Offset+1, "}")
	parsed, err := parseDeclaration(slices.Concat(tokens, closer))
	if err != nil {
		r.problems.Add(r.explain(err, tokens))
		parsed, err = parseDeclaration(slices.Concat(tokens[:callLength(tokens[1:open])+1], tokens[open:], closer))
	}
	if err != nil {
		return nil
	}
	return parsed
}

func (r *recovery) explainRest() diag.Diagnostic {
	found := r.tokens[r.next]
	if last := r.tokens[len(r.tokens)-1]; r.excess < 0 && last.Value == "}" {
		found = last
	}
	switch {
	case found.Value == ";":
		return semicolon(r.pos(found))
	case depthChange(found) < 0:
		return diag.Errorf(r.pos(found), "this %s closes nothing", quote(found))
	}
	return diag.Errorf(r.pos(found), "unexpected %s after %s", quote(found), quote(r.tokens[r.next-1])).WithFix("write %s", forms[r.tokens[0].Value])
}

// block reads children up to the end of their block. indent is that of the node which has it.
func (r *recovery) block(open lexer.Token, indent int) *Block {
	block := &Block{Open: r.pos(open)}
	if r.depth++; r.depth > maxBrackets { // blocks that lack their "{" have got past the lexer
		r.problems.Add(tooDeep(block.Open))
		r.next = len(r.tokens)
	}
	defer func() { r.depth-- }()
	for r.next < len(r.tokens) && !r.leaves(indent) {
		if r.problems.Errors() > maxErrors {
			r.next = len(r.tokens)
			break
		}
		if t := r.tokens[r.next]; t.Value == "}" {
			r.next++
			block.Close = r.pos(t)
			return block
		}
		block.Children = append(block.Children, r.children(open)...)
	}
	r.excess--
	block.unclosed, block.Close = true, r.tokenAfter(r.tokens[r.next-1])
	if !r.damagedBetween(open.Pos.Offset, r.file.Offset(block.Close)) { // or else a string or a comment may have swallowed it
		r.problems.Add(diag.Errorf(block.Open, "this %s is never closed", quote(open)))
	}
	return block
}

// leaves reports whether a "}" is missing, and the indentation says that it belongs before the next token.
func (r *recovery) leaves(indent int) bool {
	if r.excess <= 0 || indent <= 0 || !r.startsLine(r.tokens, r.next) {
		return false
	}
	t := r.tokens[r.next]
	return r.indent(t) < indent || r.indent(t) == indent && t.Value != "}"
}

// children reads one child, or several if commas are missing between them.
func (r *recovery) children(open lexer.Token) []*Node {
	from := r.next
	piece := r.cut(from)
	head := r.tokens[from:piece.end]
	if r.next = piece.end; len(head) > 1 && head[len(head)-1].Value == ";" && piece.unclosed < 0 {
		r.problems.Add(semicolon(r.pos(head[len(head)-1])))
		head = head[:len(head)-1]
	}

	var nodes []*Node
	end := r.end(head[len(head)-1])
	if !piece.opens && head[len(head)-1].Value != "," { // the lexer may have dropped what follows
		end = r.tokenAfter(head[len(head)-1])
	}
	if !r.damagedBetween(r.file.Offset(r.end(r.tokens[from-1])), r.file.Offset(end)-1) {
		rule, err := r.parseHead(head, piece.opens)
		switch {
		case piece.unclosed >= 0:
			r.problems.Add(diag.Errorf(r.pos(r.tokens[piece.unclosed]), "this %s is never closed", quote(r.tokens[piece.unclosed])))
		case err != nil:
			r.problems.Add(r.explain(err, r.surroundings(open, from, piece.end)))
		default:
			nodes = r.building.block(rule).Children
		}
	}
	if nodes == nil {
		nodes = []*Node{r.salvage(head)}
	}
	if piece.opens {
		nodes[len(nodes)-1].Block = r.block(head[len(head)-1], r.indent(head[0]))
		if r.next < len(r.tokens) && r.tokens[r.next].Value == "," {
			r.next++
		}
	}
	return nodes
}

// surroundings returns a piece with as much around it as it takes to explain a mistake.
func (r *recovery) surroundings(open lexer.Token, from, to int) []lexer.Token {
	tokens := []lexer.Token{r.tokens[0], open}
	switch before := r.tokens[from-1]; {
	case before.Value == "}":
		tokens = append(tokens, open, before)
	case before != open:
		tokens = append(tokens, before)
	}
	return append(tokens, r.tokens[from:min(to+1, len(r.tokens))]...)
}

// parseHead parses nodes as the body of a subtree that nobody wrote. With opens, the last has an empty block.
func (r *recovery) parseHead(head []lexer.Token, opens bool) (*blockRule, error) {
	end := r.file.Offset(r.end(head[len(head)-1]))
	tokens := slices.Concat(madeUp(head[0].Pos.Offset, "subtree", "s", "(", ")", "{"), head, madeUp(end, "}"))
	if opens {
		tokens = append(tokens, madeUp(end, "}")...)
	}
	parsed, err := parseDeclaration(tokens)
	if err != nil {
		return nil, err
	}
	return parsed.Subtree.Body, nil
}

// salvage returns a bad node, with its guard as far as that can be parsed.
func (r *recovery) salvage(head []lexer.Token) *Node {
	n := &Node{Bad: true}
	n.End = r.end(head[len(head)-1])
	if len(head) > 1 && slices.Contains(guards, head[0].Value) && head[1].Value == "(" {
		length := callLength(head)
		n.Guard, head = r.guard(head[:length]), head[length:]
	}
	if len(head) > 0 && head[0].Value == "=>" {
		head = head[1:]
	}
	n.Name = &ast.Ident{NamePos: n.End}
	if len(head) > 0 {
		n.Name.NamePos = r.pos(head[0])
	}
	for _, t := range head {
		if t.Type == variableToken {
			n.Declared = append(n.Declared, r.ident(t))
		}
	}
	return n
}

// guard parses the arguments of a guard that are whole. One bad expression stands for the rest.
func (r *recovery) guard(tokens []lexer.Token) *Call {
	whole, depth := 2, 0
	for k, t := range tokens {
		if r.damagedBetween(tokens[0].Pos.Offset, t.Pos.Offset) {
			break
		}
		if depth += depthChange(t); depth == 1 && t.Value == "," || depth == 0 && t.Value == ")" {
			whole = k + 1
		}
	}
	last := tokens[whole-1]
	ending := madeUp(last.Pos.Offset, ")", "=>", "Idle")
	if last.Value == ")" {
		ending = ending[1:]
	}
	call, rest := &Call{Name: r.ident(tokens[0])}, tokens[2:]
	if rule, err := r.parseHead(slices.Concat(tokens[:whole], ending), false); err == nil {
		call, rest = r.node(rule.Children[0]).Guard, tokens[whole:]
	}
	if call.End = r.end(tokens[len(tokens)-1]); len(rest) > 0 || len(call.Args) == 0 {
		arg := &Arg{Value: r.bad(call.End, call.End)}
		if len(rest) > 0 && rest[0].Type == variableToken && len(call.Args) == 0 {
			arg.Var = r.ident(rest[0])
		}
		call.Args = append(call.Args, arg)
	}
	return call
}

// bad returns what stands for an expression whose mistake has been reported.
func (b *building) bad(from, to token.Pos) *ast.BadExpr {
	b.badExprs[from], b.damaged = true, true
	return &ast.BadExpr{From: from, To: to}
}

func madeUp(offset int, values ...string) (tokens []lexer.Token) {
	for _, value := range values {
		t := lexer.Token{Type: otherToken, Value: value, Pos: lexer.Position{Offset: offset}}
		if token.IsIdentifier(value) {
			t.Type = identToken
		}
		tokens = append(tokens, t)
	}
	return tokens
}
