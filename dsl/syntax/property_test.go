package syntax_test

import (
	"cmp"
	"go/ast"
	"go/token"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

const composing = `tree Caster(z *Zone, e [2]int) {
	@ lib.Mortal(rise: 2s) => {
		when(foe := nearest, cooldown(8s, after: success), times: 1) => Sequence => {
			score := T{a, b}.as as "x", plan := Timeout(2s) as "y" => { task(Find{To: foe}) }, _ := task(T),
		},
		Random(roll) => { weight(2) => ForEach(stop := route) => { Idle } },
	}
}
subtree Mortal(rise time.Duration = 30s, @first, a, b int, @rest...) { @ first, @ rest... }
`

// samples returns two sound files and many with mistakes.
func samples(t testing.TB) []string {
	t.Helper()
	archive, err := txtar.ParseFile(errorsPath)
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{everything, composing}
	for k := 0; k < len(archive.Files); k += 2 {
		texts = append(texts, string(archive.Files[k].Data))
	}
	return texts
}

func fuzz(f *testing.F, check func(*testing.T, string)) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(check)
}

func FuzzLex(f *testing.F)   { fuzz(f, checkLexer) }
func FuzzParse(f *testing.F) { fuzz(f, checkParser) }

func TestDamagedFilesHaveSanePositions(t *testing.T) {
	pieces := strings.Split("( ) { } [ ] , ; : := = => @ . ... - \" ` ' /* */ // \n \r \x1b \ufeff \u00a0 “ # 1 5s 0x é tree import as when weight func task( cooldown( /*line a:0*/", " ")
	texts := samples(t)
	for seed := range uint64(5000) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := texts[random.IntN([]int{2, len(texts)}[random.IntN(2)])]
		for range 1 + random.IntN(3) {
			from := random.IntN(len(text) + 1)
			to := min(len(text), from+random.IntN(4))
			text = text[:from] + strings.Repeat(pieces[random.IntN(len(pieces))], random.IntN(3)) + text[to:]
		}
		checkLexer(t, text)
		checkParser(t, text)
	}
}

// checkLexer checks that tokens and comments are the text at their positions, that they do not
// overlap, and that only white space is passed over without an error.
func checkLexer(t *testing.T, text string) {
	sources := diag.NewSources()
	var problems diag.List
	file, flat := syntax.Lex(sources, []byte(text), &problems)
	all := slices.Concat(file.Tokens, file.Comments, []syntax.Token{{Pos: file.Pos() + token.Pos(len(file.Source))}})
	slices.SortStableFunc(all, func(a, b syntax.Token) int { return cmp.Compare(a.Pos, b.Pos) })
	end := file.Pos()
	for _, tok := range all {
		if tok.Pos < end || !strings.HasPrefix(file.Source[tok.Pos-file.Pos():], tok.Text) {
			t.Fatalf("%q: %q is not at its position", text, tok.Text)
		}
		if gap := file.Text(end, tok.Pos); problems.Errors() == 0 && strings.Trim(gap, " \t\n") != "" {
			t.Fatalf("%q: %q was passed over", text, gap)
		}
		end = tok.Pos + token.Pos(len(tok.Text))
	}
	if len(flat) != len(file.Source) {
		t.Fatalf("%q: positions differ in %q", text, flat)
	}
	checkProblems(t, file, problems.Resolve(sources))
}

// checkProblems checks that each problem is at a place in the file, and is safe to show.
func checkProblems(t *testing.T, file *syntax.File, problems diag.Problems) {
	lines := strings.Split(file.Source, "\n")
	for _, p := range problems[:min(len(problems), diag.Max)] {
		if p.EndLine < p.Line || p.EndLine > len(lines) || p.EndLine == p.Line && p.EndColumn < p.Column {
			t.Fatalf("%q: %q ends at %d:%d", file.Source, p.Message, p.EndLine, p.EndColumn)
		}
		if p.Line < 1 || p.Line > len(lines) || p.Column < 1 || p.Column > 1+utf8.RuneCountInString(lines[p.Line-1]) {
			t.Fatalf("%q has no place %d:%d for %q", file.Source, p.Line, p.Column, p.Message)
		}
	}
	if shown := problems.Render(nil); strings.ContainsAny(shown, "\x1b\r\x00") || !utf8.ValidString(shown) {
		t.Fatalf("%q: %q is not plain text", file.Source, shown)
	}
}

// checkParser checks that what is returned is whole and is where it says, even beside mistakes.
func checkParser(t *testing.T, text string) {
	file, _, problems := parse(text)
	checkProblems(t, file, problems)
	if len(file.Broken) > 0 && !problems.Failed() {
		t.Fatalf("%q: %v is broken, but there is no error", text, file.Broken)
	}
	p := positions{t, file, problems.Failed()}
	for _, spec := range file.Imports {
		p.node(spec)
	}
	for _, k := range file.Kinds {
		p.at(k.Pos, "kinds")
		p.node(k.Name, k.Leaf)
		for _, name := range k.Names {
			p.node(name)
		}
	}
	for _, tree := range file.Trees {
		p.at(tree.Pos, "tree")
		p.node(tree.Name, cmp.Or(tree.World, tree.Agent), tree.Agent)
		p.block(tree.Body)
	}
	for _, s := range file.Subtrees {
		p.at(s.Pos, "subtree")
		p.node(s.Name, s.Params)
		for name, value := range s.Defaults {
			p.node(name, value)
		}
		for _, param := range s.Children {
			p.at(param.At, "@")
			p.node(param.Name)
		}
		p.block(s.Body)
	}
}

type positions struct {
	t      *testing.T
	file   *syntax.File
	failed bool
}

func (p positions) at(pos token.Pos, want string) {
	if got := p.file.Text(pos, pos+token.Pos(len(want))); got != want {
		p.t.Fatalf("%q: %q is where %q should be", p.file.Source, got, want)
	}
}

func (p positions) node(roots ...ast.Node) {
	for _, root := range roots {
		for n := range ast.Preorder(root) {
			switch n := n.(type) {
			case *ast.Ident:
				p.at(n.Pos(), n.Name)
			case *ast.BinaryExpr:
				p.at(n.OpPos, n.Op.String())
			case *ast.BasicLit:
				unsigned := strings.TrimPrefix(n.Value, "-")
				p.at(n.End()-token.Pos(len(unsigned)), unsigned)
				if _, ok := syntax.Duration(n); ok != (n.Kind == syntax.DurationLiteral) {
					p.t.Fatalf("%q: %s has no value", p.file.Source, n.Value)
				}
			case *ast.BadExpr:
				if !p.failed || !p.file.BadAt(n.Pos()) {
					p.t.Fatalf("%q has a bad expression that nobody knows of", p.file.Source)
				}
			}
		}
	}
}

func (p positions) block(b *syntax.Block) {
	if !p.failed || p.file.Text(b.Open, b.Open+2) != "=>" {
		p.at(b.Open, "{")
	}
	if !p.failed || b.End() > b.Close {
		p.at(b.Close, "}")
	}
	end := b.Open
	for _, n := range b.Children {
		from, to := n.Range()
		if from < end || to < from || to > b.Close {
			p.t.Fatalf("%q: %q is not between its neighbours", p.file.Source, n.Text)
		}
		if end = to; n.Bad {
			if !p.failed {
				p.t.Fatalf("%q has a bad node, but no error", p.file.Source)
			}
			if n.Block != nil {
				p.block(n.Block)
			}
			continue
		}
		if n.Guard != nil {
			p.call(n.Guard)
		}
		if n.At.IsValid() {
			p.at(n.At, "@")
		}
		if n.Var != nil {
			p.node(n.Var)
		}
		if n.Spread.IsValid() {
			p.at(n.Spread, "...")
		}
		if n.Value != nil {
			p.node(n.Value)
		} else {
			p.call(&n.Call)
		}
		if n.As != nil {
			p.node(n.As)
		}
		if n.Block != nil {
			p.block(n.Block)
		}
	}
}

func (p positions) call(c *syntax.Call) {
	p.node(c.Name)
	if c.End != c.Name.End() {
		p.at(c.End-1, ")")
	}
	for _, arg := range c.Args {
		p.node(arg.Value)
		if arg.Value.Pos() < c.Name.End() || arg.Value.End() >= c.End || strings.Contains(arg.Text, "\n") {
			p.t.Fatalf("%q: %q is not a line within its call", p.file.Source, arg.Text)
		}
	}
}
