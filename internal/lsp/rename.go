package lsp

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

func (s *server) prepareRename(ctx context.Context, params positionParams) (*span, error) {
	c, err := s.cursorAt(ctx, params)
	if c == nil {
		return nil, err
	}
	m, err := c.renamed()
	if err != nil {
		return nil, err
	}
	return new(c.spanOf(m.Token)), nil
}

// renamed returns the mention at the cursor, or why it cannot be renamed.
func (c *cursor) renamed() (mention, error) {
	m, ok := c.mention()
	if !ok {
		return m, errors.New("there is no name here that a .bt file declares")
	}
	_, declared, ok := c.declarationOf(m.symbol)
	switch {
	case m.kind == goSymbol && c.generatedBy(m.symbol) != m.symbol:
		return m, fmt.Errorf("%s is generated: rename %s", m.name, c.generatedBy(m.symbol).name)
	case m.kind == goSymbol:
		return m, fmt.Errorf("%s is Go's, and only what .bt files declare can be renamed here", m.name)
	case m.isKey():
	case !ok:
		return m, fmt.Errorf("%s is not declared", m.name)
	case declared.Text != m.name:
		return m, errors.New("give the import a name first")
	}
	return m, nil
}

func (s *server) rename(ctx context.Context, params renameParams) (*workspaceEdit, error) {
	c, err := s.cursorAt(ctx, params.positionParams)
	if c == nil {
		return nil, err
	}
	m, err := c.renamed()
	if err != nil {
		return nil, err
	}
	name := params.NewName
	if !token.IsIdentifier(name) || name == "_" || isQuestion(name) || name == "Graceful" {
		return nil, fmt.Errorf("%q cannot be a name", name)
	}
	results, err := c.search(ctx, m.symbol, name)
	if err == nil && name != m.name {
		err = results.conflict(name)
	}
	if err != nil {
		return nil, err
	}
	edit := &workspaceEdit{map[string][]textEdit{}}
	for _, r := range results.found {
		edit.Changes[s.uri(r.path)] = append(edit.Changes[s.uri(r.path)], r.text.edit(r.span, results.newName(r, name)))
	}
	return edit, nil
}

func (s *search) newName(r reference, name string) string {
	if generated, ok := s.generated[r.name]; ok {
		return generated
	}
	return name
}

// conflict returns why the edit would change what some name means, or nil.
func (s *search) conflict(name string) error {
	declaration := slices.IndexFunc(s.found, func(r reference) bool { return r.declares })
	if s.broken != "" {
		return fmt.Errorf("%s has a syntax error, which may hide a use of %s", filepath.Base(s.broken), s.target.name)
	}
	if s.target.isKey() {
		return s.obstacle
	}
	if declaration < 0 {
		return fmt.Errorf("%s is declared outside this workspace", s.target.name)
	}
	for _, r := range s.found {
		if r.outside && s.target.kind != parameterSymbol && !token.IsExported(s.newName(r, name)) {
			return fmt.Errorf("%s uses %s from another package, so it must stay exported", filepath.Base(r.path), r.name)
		}
	}
	_, declared, _ := s.declarationOf(s.target)
	for _, file := range s.filesOf(s.target) {
		for _, m := range indexOf(file, s.target.pkg, s.names) {
			if m.name == name && !m.qualified && clashes(declared, m) {
				line, _ := file.Line(m.Pos)
				return fmt.Errorf("%s has another meaning at %s:%d", name, filepath.Base(file.Name), line)
			}
		}
	}
	return s.goConflict()
}

// clashes reports whether one of two names would hide or repeat the other if they were spelt alike.
func clashes(declared, other mention) bool {
	isValue := func(m mention) bool {
		return slices.Contains([]symbolKind{goSymbol, variableSymbol, parameterSymbol, importSymbol}, m.kind)
	}
	switch near := other.within == declared.within; declared.kind {
	case variableSymbol, parameterSymbol:
		// The label of an argument is in no scope.
		isLabel := other.kind == parameterSymbol && other.owner != other.within
		return near && !isLabel && (isValue(other) || other.kind == childSymbol)
	case childSymbol:
		return near && other.kind != goSymbol && (other.declares || other.kind == subtreeSymbol)
	case importSymbol:
		return isValue(other)
	case subtreeSymbol:
		return other.kind == subtreeSymbol || other.kind == childSymbol
	}
	return other.kind == declared.kind
}

func (s *search) goConflict() error {
	own, _ := s.library("")
	for old, name := range s.generated {
		var x ast.Expr = ast.NewIdent(name)
		if s.target.pkg != own {
			x = &ast.SelectorExpr{X: ast.NewIdent(s.names[s.target.pkg]), Sel: ast.NewIdent(name)}
		}
		if _, taken := s.resolve(x); taken && !strings.EqualFold(old, name) {
			return fmt.Errorf("that would generate %s, which the package already has", name)
		}
	}
	return nil
}
