package lsp

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/btgen/btgen/dsl/diag"
)

// publishNext checks one folder that has changed, sends what is new, and reports whether there was such a folder.
func (s *server) publishNext(ctx context.Context) bool {
	if s.shutDown {
		return false
	}
	worked := false
	for _, f := range s.folders {
		if worked = !f.published; worked {
			s.collect(ctx, f)
			break
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.outdated)) {
		if own := s.folders[filepath.Dir(path)]; own == nil || own.published { // or else they would be for older text
			s.publish(ctx, path)
			delete(s.outdated, path)
		}
	}
	return worked
}

// collect checks a folder, and notes each file that has or had problems in it.
func (s *server) collect(ctx context.Context, f *folder) {
	old := f.problems
	f.problems, f.published = map[string][]diagnostic{}, true
	err := s.guarded(func() error {
		if err := s.check(ctx, f); err != nil {
			return err
		}
		s.convertAll(f)
		return nil
	})
	for path := range s.documents {
		if !isTreeFile(path) || filepath.Dir(path) != f.dir {
			continue
		}
		s.outdated[path] = true
		if err != nil {
			f.problems[path] = []diagnostic{notice(errorSeverity, err.Error())}
		} else if file := f.result.File(path); file.Unbound != nil {
			d := notice(informationSeverity, "only the structure is checked: "+file.Unbound.Error())
			if file.Failed {
				d.Severity = errorSeverity
			}
			f.problems[path] = append(f.problems[path], d)
		}
	}
	for _, problems := range []map[string][]diagnostic{old, f.problems} {
		for path := range problems {
			s.outdated[path] = true
		}
	}
}

// notice is about a whole file.
func notice(severity int, message string) diagnostic {
	return diagnostic{Severity: severity, Source: "btgen", Message: message}
}

func (s *server) convertAll(f *folder) {
	c := s.converter(f)
	last := ""
	for _, p := range f.result.Problems {
		if p.File != "" { // or else it says how many more there are
			last = f.Path(p.File)
		}
		d := c.diagnostic(p)
		f.problems[last] = append(f.problems[last], d)
		// A mistake in a library shows at the "@" that led there too, which is what the user can see.
		if outermost := len(p.Notes) - 1; filepath.Dir(last) != f.dir && outermost >= 0 && filepath.Dir(f.Path(p.Notes[outermost].File)) == f.dir {
			at := p.Notes[outermost].Place
			d.RelatedInformation = []related{{location{s.uri(last), d.Range}, "it is here"}}
			d.Range, d.Message = c.word(at), "in "+filepath.Base(last)+": "+d.Message
			f.problems[f.Path(at.File)] = append(f.problems[f.Path(at.File)], d)
		}
	}
	for _, found := range f.problems {
		slices.SortStableFunc(found, func(a, b diagnostic) int {
			return cmp.Or(a.Range.Start.Line-b.Range.Start.Line, a.Range.Start.Character-b.Range.Start.Character)
		})
	}
}

// publish sends all that any folder has found in a file, since a library is checked by each that includes it.
func (s *server) publish(ctx context.Context, path string) {
	params := publishParams{URI: s.uri(path), Diagnostics: []diagnostic{}}
	if doc := s.documents[path]; doc != nil {
		params.Version = &doc.version
	}
	for _, dir := range slices.Sorted(maps.Keys(s.folders)) {
		for _, d := range s.folders[dir].problems[path] {
			if !slices.ContainsFunc(params.Diagnostics, func(other diagnostic) bool { return other.Range == d.Range && other.Message == d.Message }) {
				params.Diagnostics = append(params.Diagnostics, d)
			}
		}
	}
	s.logged(s.conn.Notify(ctx, "textDocument/publishDiagnostics", params))
}

// converter puts a folder's problems in the protocol's terms. It reads each file once.
type converter struct {
	*workspace
	folder *folder
	texts  map[string]*text
}

func (w *workspace) converter(f *folder) converter { return converter{w, f, map[string]*text{}} }

func (c converter) text(name string) *text {
	if c.texts[name] == nil {
		c.texts[name] = c.read(c.folder.Path(name))
	}
	return c.texts[name]
}

// word returns the span of the word, or else the character, at a place.
func (c converter) word(place diag.Place) span {
	t := c.text(place.File)
	from := t.at(place.Line, place.Column)
	return t.span(from, max(from+wordLength(t.content[from:]), t.at(place.Line, place.Column+1)))
}

func (c converter) diagnostic(p diag.Problem) diagnostic {
	d := notice(errorSeverity, p.Message)
	if p.Warning {
		d.Severity = warningSeverity
	}
	if p.File != "" {
		d.Range = c.text(p.File).placed(p.Place, p.Until)
	}
	if p.Fix != "" {
		d.Message += "\nfix: " + p.Fix
	}
	for _, note := range p.Notes {
		if note.File != "" {
			d.RelatedInformation = append(d.RelatedInformation, related{location{c.uri(c.folder.Path(note.File)), c.word(note.Place)}, note.Message})
		}
	}
	return d
}

// codeActions offers the fixes of the problems on some lines.
func (s *server) codeActions(ctx context.Context, params codeActionParams) ([]codeAction, error) {
	actions := []codeAction{}
	at, err := s.cursorAt(ctx, positionParams{documentParams: params.documentParams})
	if at == nil {
		return actions, err
	}
	c := s.converter(at.folder)
	for _, p := range at.folder.result.Problems {
		if at.folder.Path(p.File) != at.doc.path || p.EndLine-1 < params.Range.Start.Line || p.Line-1 > params.Range.End.Line {
			continue
		}
		d := c.diagnostic(p)
		offer := func(title, path string, edits ...textEdit) {
			if !slices.ContainsFunc(actions, func(a codeAction) bool { return a.Title == title && a.Diagnostics[0].Range == d.Range }) {
				actions = append(actions, codeAction{title, "quickfix", []diagnostic{d}, workspaceEdit{map[string][]textEdit{s.uri(path): edits}}})
			}
		}
		for _, e := range p.Edits {
			t := c.text(e.File)
			offer(e.Title, at.folder.Path(e.File), t.edit(t.placed(e.Place, e.Until), e.Text))
		}
		if stub, ok := at.moved(d.Range.Start).stub(); ok {
			offer(stub.title, stub.path, stub.edits...)
		}
	}
	return actions, nil
}
