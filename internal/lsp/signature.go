package lsp

import (
	"go/types"
	"slices"
	"strings"

	"github.com/btgen/btgen/gen/analysis"
)

// signatureHelp describes the innermost call that is known. It leaves out the parameters that the tree fills by itself.
func (c *cursor) signatureHelp() *signatureHelp {
	for depth, b := range slices.Backward(c.open) {
		if !c.inBody() {
			break
		}
		label := ""
		if c.token(b.argument+1) == ":" {
			label = c.token(b.argument)
		} else if b.argument == len(c.head) && c.next() == ":" {
			label = c.word.Text
		}
		called := c.callAt(depth)
		if called.word != "" {
			return c.wordHelp(called.word, label, b)
		}
		if sub := called.subtree; sub != nil {
			names, declared := sub.params()
			if label != "" {
				b.commas = slices.Index(names, label)
			}
			return help("@ "+sub.Name.Name, declared, b.commas, escaped(sub.file.Doc(sub.Pos)))
		}
		if name, _ := c.resolve(called.callee); isFunc(name) {
			return c.goHelp(name, b.commas)
		}
	}
	return nil
}

func isFunc(name analysis.Name) bool {
	_, ok := name.Object.(*types.Func)
	return ok
}

func (c *cursor) wordHelp(name, label string, b bracket) *signatureHelp {
	w := words[name]
	active := slices.IndexFunc(w.params, func(param string) bool {
		return label != "" && strings.HasPrefix(param, label+":") || param == "Graceful" && c.word.Text == param
	})
	if active < 0 && (b.commas == 0 || len(w.params) > 0 && strings.HasPrefix(w.params[0], "condition")) {
		active = 0
	}
	return help(name, w.params, active, w.meaning)
}

func (c *cursor) goHelp(name analysis.Name, active int) *signatureHelp {
	var params []string
	for _, param := range name.Takes {
		params = append(params, strings.TrimSpace(param.Name()+" "+types.TypeString(param.Type(), c.view.Qualifier)))
	}
	if rest := name.Variadic; rest != nil {
		active = min(active, len(params))
		params = append(params, strings.TrimSpace(rest.Name()+" ..."+strings.TrimPrefix(types.TypeString(rest.Type(), c.view.Qualifier), "[]")))
	}
	return help(name.Name(), params, active, c.goComment(name.Object))
}

// help marks no parameter if active is negative.
func help(name string, params []string, active int, meaning string) *signatureHelp {
	s := signature{Label: name + "(" + strings.Join(params, ", ") + ")", Parameters: []parameter{}}
	at := units(name) + len("(")
	for _, param := range params {
		s.Parameters = append(s.Parameters, parameter{[2]int{at, at + units(param)}})
		at += units(param) + len(", ")
	}
	if meaning != "" {
		s.Documentation = markdown(meaning)
	}
	if active < 0 {
		active = len(params)
	}
	return &signatureHelp{[]signature{s}, active}
}
