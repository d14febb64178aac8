package lsp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/analysis"
)

// maxItems keeps an answer small. The editor asks again as the user types on.
const maxItems = 200

// The ranks of a suggestion, best first.
const (
	fitting = iota
	nearby
	possible
)

// suggestion is a completion item that may yet be left out.
type suggestion struct {
	label, snippet, detail, meaning string
	kind                            itemKind
	rank                            int
	name                            analysis.Name // if it is Go's; its detail is slow to write
}

// completion is the work on one request.
type completion struct {
	*cursor
	typed       string // the part of the word before the cursor, in lower case
	suggestions []suggestion
}

func (c *cursor) complete() completionList {
	w := &completion{cursor: c}
	if quoted, ok := c.literal(); ok {
		w.inQuotes(quoted)
	} else if !c.inComment() {
		w.typed = strings.ToLower(c.Text(c.word.Pos, c.pos))
		w.suggest()
	}
	return w.list()
}

// literal returns the string or the number that the cursor is in.
func (c *cursor) literal() (syntax.Token, bool) {
	k := c.TokenAt(c.pos - 1)
	if k < 0 || c.word.Text != "" || closes(c.Tokens[k].Text) || !endsOperand(c.Tokens[k].Text) && c.Tokens[k].Text != `"` {
		return syntax.Token{}, false
	}
	return c.Tokens[k], c.pos <= c.Tokens[k].End()
}

func (c *cursor) inComment() bool {
	return slices.ContainsFunc(c.Comments, func(t syntax.Token) bool {
		return t.Pos < c.pos && (c.pos < t.End() || c.pos == t.End() && !strings.HasSuffix(t.Text, "*/"))
	})
}

func (w *completion) inQuotes(quoted syntax.Token) {
	if n := len(w.head); n < 3 || w.token(n-3) != "is_kind" || quoted.Text[0] != '"' {
		return
	}
	if !strings.HasSuffix(quoted.Text[1:], `"`) { // it runs to the end of the line
		quoted.Text = w.Text(quoted.Pos, w.pos)
	}
	w.word = quoted
	w.kinds()
}

func (w *completion) suggest() {
	n := len(w.head)
	switch {
	case !w.inBody() && len(w.open) == 0:
		w.declarations()
	case w.inBody() && (n == 0 || w.last() == "=>" && isGuard(w.token(0)) && !w.hasNode()):
		w.nodes(n == 0)
	case w.inBody() && w.last() == "@":
		w.included("")
	case w.last() == "." && w.token(n-3) == "@":
		w.included(w.token(n - 2))
	default:
		if w.last() == ":=" && len(w.open) == 0 {
			w.addWords(nearby, "task", "Timeout", "Retry", "Commit", "State")
		}
		w.fill(w.slot())
	}
}

// hasNode reports whether the head goes on after its guard.
func (c *cursor) hasNode() bool {
	return slices.IndexFunc(c.head, func(t syntax.Token) bool { return t.Text == "=>" }) < len(c.head)-1
}

func (w *completion) declarations() {
	switch last := w.last(); {
	case w.token(0) == "tree" && (last == ")" || slices.Contains(headerWords, last)):
		for _, name := range headerWords {
			if !slices.ContainsFunc(w.head[2:], func(t syntax.Token) bool { return t.Text == name }) {
				w.addWords(fitting, name)
			}
		}
	case last == "" || last == "}" || w.token(0) == "import" && len(w.head) > 1 && !isWord(last):
		w.addWords(fitting, declarationWords...)
	}
}

// nodes suggests what can begin a child, or follow its guard.
func (w *completion) nodes(mayGuard bool) {
	for _, name := range slices.Sorted(maps.Keys(words)) {
		if dsl.KindNamed(name) != 0 || mayGuard && isGuard(name) && w.takesGuard(name) {
			rank := nearby
			if isGuard(name) {
				rank = fitting
			}
			w.addWords(rank, name)
		}
	}
	before := len(w.suggestions)
	w.included("")
	for k := before; k < len(w.suggestions); k++ {
		s := &w.suggestions[k]
		s.label, s.snippet, s.rank = "@ "+s.label, "@ "+cmp.Or(s.snippet, s.label), possible
	}
}

// takesGuard reports whether the children of the cursor's parent may have a guard.
func (c *cursor) takesGuard(guard string) bool {
	switch parent := c.parent; {
	case parent == nil:
		return false
	case parent.Bad:
		return true
	case parent.At.IsValid(): // it depends on where they land
		library := ""
		if parent.Package != nil {
			library = parent.Package.Name
		}
		sub := c.findSubtree(library, parent.Name.Name)
		return sub == nil || len(sub.Children) > 0 && sub.Children[len(sub.Children)-1].Rest
	default:
		return dsl.KindNamed(parent.Name.Name).Guard() == guard
	}
}

// included suggests what can follow "@", or that and the name of a library.
func (w *completion) included(library string) {
	for _, sub := range w.subtrees(library) {
		if sub.Subtree == w.subtree {
			continue
		}
		snippet := sub.Name.Name + "()"
		if len(sub.Params.List) > 0 {
			snippet = sub.Name.Name + "($1)"
		}
		if len(sub.Children) > 0 {
			snippet += blockSnippet
		}
		w.add(suggestion{label: sub.Name.Name, snippet: snippet, detail: sub.header(), meaning: escaped(sub.file.Doc(sub.Pos)), kind: functionItem})
	}
	if library != "" {
		return
	}
	for _, spec := range w.Imports {
		if len(w.Library(importPath(spec))) > 0 {
			w.add(suggestion{label: w.ImportName(spec), detail: spec.Path.Value, kind: moduleItem, rank: nearby})
		}
	}
	for k := 0; w.subtree != nil && k < len(w.subtree.Children); k++ {
		child := w.subtree.Children[k]
		label := child.Name.Name
		if child.Rest {
			label += "..."
		}
		w.add(suggestion{label: label, detail: "what the subtree was given", kind: variableItem})
	}
}

// fill suggests what a slot takes, and the labels that can begin it.
func (w *completion) fill(s slot) {
	w.labels(s)
	switch s.takes {
	case goValue, goType, signalName:
		w.goNames(s)
		if s.role == dsl.ConditionRole && w.last() != "." {
			w.addWords(possible, "is_kind", "plugged")
		}
	case kindName:
		w.kinds()
	case socketKey:
		w.keys(socketSymbol)
	case cooldownKey:
		w.keys(cooldownSymbol)
	case truth:
		w.add(suggestion{label: "true", kind: constantItem})
	case successWord:
		w.add(suggestion{label: "success", kind: keywordItem})
	case nothing:
	}
}

func (w *completion) labels(s slot) {
	if len(w.open) == 0 {
		return
	}
	b := w.open[len(w.open)-1]
	label := func(name string, item suggestion) {
		given := false
		for k := b.at; k < len(w.head); k++ {
			given = given || w.token(k) == name && w.token(k+1) == ":" && name != "on"
		}
		if item.label, item.snippet = name+":", name+": "; !given {
			w.add(item)
		}
	}
	// These may stand alone, and the others come after what a node needs.
	if b.commas > 0 || s.word == "when" || s.word == "WaitUntil" {
		for _, name := range words[s.word].labels() {
			if name != "force" || w.parent == nil || w.parent.Name.Name != "If" && w.parent.Name.Name != "Fallback" {
				label(name, suggestion{meaning: options[name].meaning, kind: propertyItem, rank: nearby})
			}
		}
	}
	switch {
	case s.word == "when":
		w.addWords(nearby, "cooldown")
	case s.word == "task" && b.commas > 0:
		w.addWords(nearby, "Graceful")
	case s.subtree != nil:
		names, declared := s.subtree.params()
		for k, name := range names {
			label(name, suggestion{detail: declared[k], kind: propertyItem})
		}
	case s.literal != nil:
		for _, field := range w.view.Fields(s.literal) {
			label(field.Name(), suggestion{name: field, kind: fieldItem})
		}
	}
}

func (w *completion) kinds() {
	for _, file := range w.Siblings {
		for _, kinds := range file.Kinds {
			for _, name := range kinds.Names {
				w.add(suggestion{label: strconv.Quote(name.Name), detail: kinds.Name.Name, kind: memberItem})
			}
		}
	}
}

func (w *completion) keys(kind symbolKind) {
	seen := map[string]bool{}
	for _, file := range w.Siblings {
		for _, m := range indexOf(file, "", nil) {
			if m.kind == kind && !seen[m.name] && m.Pos != w.word.Pos {
				seen[m.name] = true
				w.add(suggestion{label: m.name, kind: memberItem})
			}
		}
	}
}

const blockSnippet = " => {\n\t$0\n}"

func (w *completion) addWords(rank int, names ...string) {
	for _, name := range names {
		s := suggestion{label: name, snippet: name, detail: usage(name), meaning: words[name].meaning, kind: keywordItem, rank: rank}
		kind := dsl.KindNamed(name)
		if words[name].params != nil && !slices.Contains(declarationWords, name) {
			s.snippet += "($1)"
		}
		switch {
		case isGuard(name):
			s.snippet += " => $0"
		case kind != 0 && !kind.IsLeaf() && kind != dsl.Succeed && kind != dsl.Fail:
			s.snippet += blockSnippet
		}
		if kind != 0 {
			s.kind = classItem
		}
		w.add(s)
	}
}

func (w *completion) add(s suggestion) {
	if w.wanted(s.label) {
		w.suggestions = append(w.suggestions, s)
	}
}

// wanted reports whether a name has the letters typed so far, in order. The editor narrows that down by its own rules.
func (w *completion) wanted(name string) bool {
	rest := w.typed
	for _, r := range name {
		if rest == "" {
			break
		}
		rest = strings.TrimPrefix(rest, string(unicode.ToLower(r)))
	}
	return rest == ""
}

func (w *completion) list() completionList {
	for k := range w.suggestions {
		if s := &w.suggestions[k]; !strings.EqualFold(s.label[:min(len(s.label), len(w.typed))], w.typed) {
			s.rank += possible + 1
		}
	}
	slices.SortStableFunc(w.suggestions, func(a, b suggestion) int { return a.rank - b.rank })
	list := completionList{IsIncomplete: len(w.suggestions) > maxItems, Items: []completionItem{}}
	// A word that is being replaced has its arguments or its children already.
	bare := w.word.Text != "" && slices.Contains([]string{"(", "=>", "{", ":"}, w.next())
	for k, s := range w.suggestions[:min(len(w.suggestions), maxItems)] {
		item := completionItem{Label: s.label, Kind: s.kind, Detail: s.detail, SortText: fmt.Sprintf("%03d", k)}
		if s.name.Object != nil {
			item.Detail = w.declaration(s.name)
		}
		if s.meaning != "" {
			item.Documentation = markdown(s.meaning)
		}
		text := cmp.Or(s.snippet, s.label)
		switch {
		case bare:
			text = strings.TrimSuffix(s.label, ":")
		case strings.Contains(text, "$") && w.snippets:
			item.InsertTextFormat = snippetFormat
		case strings.Contains(text, "$"):
			text = s.label
		}
		item.TextEdit = textEdit{w.spanOf(w.word), text}
		list.Items = append(list.Items, item)
	}
	return list
}
