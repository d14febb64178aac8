package syntax

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/btgen/btgen/dsl/diag"
)

func (b *building) tree(rule *treeRule) *Tree {
	t := &Tree{Pos: b.pos(rule.Keyword), Name: b.name(rule.Name)}
	options := map[string]*bool{"restarts": &t.Restarts, "strict": &t.Strict, "loadable": &t.Loadable}
	for _, word := range rule.Options {
		if *options[word.Value] {
			b.fail(diag.Errorf(b.pos(word), "%s is given twice", word.Value).WithFix("remove it").WithEdit(b.pos(word), b.end(word), ""))
		}
		*options[word.Value] = true
	}
	if n := len(rule.Types.Items); n != 1 && n != 2 {
		b.fail(diag.Errorf(b.pos(rule.Types.Open), "a tree takes one or two types, not %d", n).WithFix("write %s", forms["tree"]))
	}
	for _, item := range rule.Types.Items {
		b.refuseDurations(item.tokens, "tree")
		t.World, t.WorldName, t.AgentName = t.Agent, t.AgentName, nil
		tokens := item.tokens
		if isNamed(tokens) {
			t.AgentName, tokens = b.variable(tokens[0]), tokens[1:]
		}
		t.Agent = b.expr(tokens)
	}
	if t.World != nil && (t.WorldName == nil) != (t.AgentName == nil) {
		b.fail(diag.Errorf(b.pos(rule.Types.Open), "one of the tree's parameters has a name, and the other has none").
			WithFix("name both or neither; _ will do for one that is not used"))
	}
	t.Body = b.body(rule.Body)
	return t
}

// isNamed reports whether a parameter's tokens begin with a name, and not with its type.
func isNamed(tokens []lexer.Token) bool {
	if len(tokens) < 2 || !token.IsIdentifier(tokens[0].Value) {
		return false
	}
	if tokens[1].Value == "[" { // a name and an array, or a generic type
		return unclosed(tokens[:len(tokens)-1]) != 1
	}
	return tokens[1].Type == identToken || slices.Contains([]string{"*", "(", "<-"}, tokens[1].Value)
}

func (b *building) refuseDurations(tokens []lexer.Token, declaration string) {
	for _, word := range tokens {
		if b.durations[b.pos(word)] != "" {
			b.fail(diag.Errorf(b.pos(word), "a duration is no part of a type").WithFix("write %s", forms[declaration]))
		}
	}
}

// subtree takes the children and the defaults out of the parameters, so that Go can parse the rest.
func (b *building) subtree(rule *subtreeRule) *Subtree {
	s := &Subtree{Pos: b.pos(rule.Keyword), Name: b.name(rule.Name)}
	defaults := map[token.Pos]ast.Expr{} // by the position of the parameter's name
	items := rule.Params.Items
	for k, item := range items {
		tokens := item.tokens
		if len(s.Children) > 0 && s.Children[len(s.Children)-1].Rest {
			b.fail(diag.Errorf(b.pos(tokens[0]), "nothing can follow @%s..., which takes all the children that are left", s.Children[len(s.Children)-1].Name).
				WithFix("make it the last parameter"))
			return s
		}
		if tokens[0].Value == "@" {
			s.Children = append(s.Children, b.childParam(tokens))
			end := rule.Params.Close
			if k+1 < len(items) {
				end = items[k+1].tokens[0]
			}
			b.hide(tokens[0].Pos.Offset, end.Pos.Offset)
		} else if at := slices.IndexFunc(tokens, func(t lexer.Token) bool { return t.Value == "=" }); at >= 0 {
			defaults[b.pos(tokens[0])] = b.defaultValue(tokens, at)
		}
	}
	if s.Params = b.params(rule.Params); s.Params != nil {
		b.placeDefaults(s, defaults)
	}
	s.Body = b.body(rule.Body)
	return s
}

// hide keeps a stretch of the file from go/parser.
func (b *building) hide(from, to int) {
	for k := from; k < to; k++ {
		b.flat[k] = ' '
	}
}

func (b *building) childParam(tokens []lexer.Token) *ChildParam {
	rest := len(tokens) == 3 && tokens[2].Value == "..."
	if len(tokens) != 2 && !rest || tokens[1].Type != identToken {
		b.fail(diag.Errorf(b.pos(tokens[0]), "a parameter that takes children has only a name").WithFix("write @name for one child, or @name... for all that are left"))
		return &ChildParam{}
	}
	return &ChildParam{At: b.pos(tokens[0]), Name: b.name(tokens[1]), Rest: rest}
}

// defaultValue parses what follows the "=" at tokens[at].
func (b *building) defaultValue(tokens []lexer.Token, at int) (value ast.Expr) {
	if last := len(tokens) - 1; at < 2 || at == last {
		b.fail(diag.Errorf(b.pos(tokens[at]), "a default goes after a name and a type").WithFix("write name Type = value"))
	} else {
		value = b.expr(tokens[at+1:])
	}
	b.hide(tokens[at].Pos.Offset, b.file.Offset(b.end(tokens[len(tokens)-1])))
	return value
}

func (b *building) placeDefaults(s *Subtree, defaults map[token.Pos]ast.Expr) {
	for _, field := range s.Params.List {
		for _, name := range field.Names {
			switch value := defaults[name.Pos()]; {
			case value == nil:
			case len(field.Names) > 1:
				b.fail(diag.Errorf(name.Pos(), "a default is for one name, and %s shares its type with %s", name, field.Names[0]).
					WithFix("give each of them a type and a default of its own"))
			case s.Defaults == nil:
				s.Defaults = map[*ast.Ident]ast.Expr{name: value}
			default:
				s.Defaults[name] = value
			}
		}
	}
}

func (b *building) params(list *listRule) *ast.FieldList {
	if b.broken {
		return nil
	}
	signature, _ := b.parseGo("func", list.Open, list.Close).(*ast.FuncType)
	if signature == nil {
		return nil
	}
	for _, field := range signature.Params.List {
		if _, variadic := field.Type.(*ast.Ellipsis); variadic {
			b.fail(diag.Errorf(field.Type.Pos(), "a subtree cannot be variadic").WithFix("take a slice"))
		} else if len(field.Names) == 0 {
			b.fail(diag.Errorf(field.Pos(), "a subtree's parameter needs a name and a type"))
		}
	}
	return signature.Params
}
