package gen

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/load"
	"github.com/btgen/btgen/internal/sleep"
)

// Place is a node at which an agent can rest between ticks.
type Place struct {
	File, Tree   string // of the tree, with the file's path relative to Config.Dir
	Source, Node string // guard.bt:12, and the node's name
	Sleeps       bool   // at least sometimes
	Text         string // says so, and what keeps an agent awake
}

func (g *generator) explain(pkg *load.Package, trees map[*syntax.Tree]*dsl.Tree) {
	if !g.explains {
		return
	}
	for _, file := range pkg.Files {
		for _, decl := range file.Trees {
			for _, p := range sleep.Explain(trees[decl]) {
				g.places = append(g.places, Place{relative(g.base, file.Name), decl.Name.Name, p.Node.Source.String(), p.Node.Name, p.Sleeps, p.Text})
			}
		}
	}
}
