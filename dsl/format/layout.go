package format

import (
	"go/ast"
	"go/build/constraint"
	"go/token"

	"github.com/btgen/btgen/dsl/syntax"
)

// layout decides the spaces, line breaks and commas between the words of a file.
type layout struct {
	words
	oneLine *token.FileSet // has all the file's positions on its first line
}

func arrange(file *syntax.File) words {
	l := &layout{words: split(file), oneLine: token.NewFileSet()}
	l.oneLine.AddFile("", int(file.Pos()), len(file.Source))
	l.topLevel()
	for _, k := range file.Kinds {
		l.kinds(k)
	}
	for _, t := range file.Trees {
		if t.World != nil {
			l.arguments(t.Name, after(t.WorldName, "", t.World), after(t.AgentName, "", t.Agent))
		} else {
			l.arguments(t.Name, after(t.AgentName, "", t.Agent))
		}
		l.block(t.Body)
	}
	for _, s := range file.Subtrees {
		l.parameters(s)
		l.block(s.Body)
	}
	return l.words
}

// topLevel parts the declarations, and lays out the imports, of which the syntax tree has only the specs.
func (l *layout) topLevel() {
	previous := ""
	for k := 0; ; k++ {
		w := &l.words[k]
		w.item = true
		w.keepBreak()
		switch {
		case w.Text == "":
			l.setConstraintApart()
			return
		case w.Text == previous && (previous == "import" || previous == "kinds"):
			w.needBreak(1)
		case k > 0:
			w.needBreak(2)
		}
		if previous = w.Text; previous == "import" {
			k = l.imports(k + 1)
			continue
		}
		k = l.words[k+2].closer // a keyword and a name come before the parentheses
		for l.words[k].Text != "{" {
			k++
		}
		k = l.words[k].closer
	}
}

// setConstraintApart puts a blank line after //go:build, which would otherwise read as the first declaration's comment.
func (l *layout) setConstraintApart() {
	first := &l.words[0]
	after := &first.breaks
	for k := len(first.comments) - 1; k >= 0; k-- {
		if constraint.IsGoBuild(first.comments[k].text) {
			*after = 2
		}
		after = &first.comments[k].breaks
	}
}

// imports lays out what follows the keyword, and returns the index of its last word.
func (l *layout) imports(k int) int {
	path := func(spec int) int {
		if token.IsIdentifier(l.words[spec].Text) {
			return spec + 1
		}
		return spec
	}
	if !l.words[k].opens() {
		return path(k)
	}
	closer := l.words[k].closer
	for spec := k + 1; spec < closer; spec = path(spec) + 1 {
		l.item(spec, true, false)
	}
	l.words[closer].tight = true
	l.finish(closer, closer > k+1, false)
	return closer
}

func (l *layout) kinds(k *syntax.Kinds) {
	l.arguments(k.Name, k.Leaf)
	starts := make([]token.Pos, len(k.Names))
	for n, name := range k.Names {
		starts[n] = name.Pos()
	}
	l.braces(l.index(starts[0])-1, starts, true)
}

func (l *layout) block(b *syntax.Block) {
	starts := make([]token.Pos, len(b.Children))
	for k, n := range b.Children {
		if starts[k] = n.Pos(); n.Guard != nil {
			l.words[l.index(starts[k])].keepBreak()
			starts[k] = n.Guard.Name.Pos()
			l.call(n.Guard)
		}
		if l.node(n); n.Block != nil {
			l.block(n.Block)
		}
	}
	// A chain of only children is not a list, and its closing braces need no commas.
	chain := len(b.Children) == 1 && b.Children[0].Block != nil
	l.braces(l.index(b.Open), starts, len(starts) > 0 && !chain)
}

// braces puts items on one line if the author did, and otherwise each on its own.
func (l *layout) braces(opener int, starts []token.Pos, lastComma bool) {
	closer := l.words[opener].closer
	tall := len(starts) > 0 && l.words[closer].row > l.words[opener].row
	for k, pos := range starts {
		l.item(l.index(pos), tall, k > 0)
	}
	l.words[opener].outdent, l.words[closer].tight = true, len(starts) == 0 && len(l.words[closer].comments) == 0
	l.finish(closer, tall, lastComma)
}

func (l *layout) item(k int, ownLine, comma bool) {
	w := &l.words[k]
	w.item, w.comma = true, comma
	if w.keepBreak(); ownLine {
		w.needBreak(1)
	}
}

// finish places a closing bracket. Only one that begins a line has a comma before it.
func (l *layout) finish(closer int, ownLine, comma bool) {
	w := &l.words[closer]
	if ownLine || w.broken() {
		w.breaks = 1
	}
	w.comma = comma && w.broken()
}

// node lays out all of a node but its guard and its block.
func (l *layout) node(n *syntax.Node) {
	if n.Value != nil {
		l.value(n.Value, n.End)
		return
	}
	if n.Package != nil {
		name := l.index(n.Name.Pos())
		l.words[name-1].tight, l.words[name].tight = true, true
	}
	if n.Spread.IsValid() {
		l.words[l.index(n.Spread)].tight = true
	}
	l.call(&n.Call)
}

// parameters lays out those of a subtree, which are Go's but for defaults and children.
func (l *layout) parameters(s *syntax.Subtree) {
	opener := l.index(s.Params.Opening)
	closer := l.words[opener].closer
	parts := []ast.Node{s.Params}
	for _, field := range s.Params.List {
		l.space(field.Type, field.Type.End())
		if value := s.Defaults[field.Names[0]]; value != nil {
			l.space(value, value.End())
			parts = append(parts, value)
		}
	}
	for _, param := range s.Children {
		name := l.index(param.Name.Pos())
		l.words[name].tight, l.words[name+1].tight = true, param.Rest
	}
	l.words[opener].tight, l.words[opener+1].tight, l.words[closer].tight = true, true, true
	l.lists(opener, closer, parts...)
}

func (l *layout) call(c *syntax.Call) {
	if c.End == c.Name.End() {
		return
	}
	args := make([]ast.Expr, len(c.Args))
	for k, arg := range c.Args {
		if args[k] = after(arg.Var, " :=", arg.Value); arg.Label != nil {
			args[k] = &ast.KeyValueExpr{Key: arg.Label, Value: arg.Value}
		}
	}
	l.arguments(c.Name, args...)
}

// arguments lays out the parentheses after a name as those of a Go call.
func (l *layout) arguments(name *ast.Ident, args ...ast.Expr) {
	opener := l.index(name.Pos()) + 1
	l.goList(opener, &ast.CallExpr{Fun: &ast.Ident{}, Lparen: l.words[opener].Pos, Args: args, Rparen: l.words[l.words[opener].closer].Pos})
}
