package lsp

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/btgen/btgen/gen/analysis"
)

// workspace is what the editor has open, and what is known of it.
type workspace struct {
	build     analysis.Build
	documents map[string]*document // by path
	paths     map[string]string    // of documents, by URI
	unsaved   map[string][]byte    // the text of each document, by path
	folders   map[string]*folder   // by directory
	outdated  map[string]bool      // the paths whose problems must be published anew
}

// document is an open .bt or Go file.
type document struct {
	*text
	path, uri string
	version   int
}

// folder is a directory that has an open .bt file.
type folder struct {
	*analysis.Session
	dir       string
	result    *analysis.Result        // nil when something has changed
	problems  map[string][]diagnostic // as published, by path
	published bool
}

func (f *folder) outdate() { f.result, f.published = nil, false }

func newWorkspace(build analysis.Build) *workspace {
	return &workspace{
		build: build, documents: map[string]*document{}, paths: map[string]string{},
		unsaved: map[string][]byte{}, folders: map[string]*folder{}, outdated: map[string]bool{},
	}
}

func isTreeFile(path string) bool { return strings.HasSuffix(path, ".bt") }

func (w *workspace) open(params documentParams) {
	item := params.TextDocument
	path := pathOf(item.URI)
	if !isTreeFile(path) && !strings.HasSuffix(path, ".go") {
		if item.LanguageID != "bt" {
			return
		}
		path = filepath.Join(url.QueryEscape(item.URI), "untitled.bt") // in a directory of its own, which is nowhere
	}
	if dir := filepath.Dir(path); isTreeFile(path) && w.folders[dir] == nil {
		w.folders[dir] = &folder{Session: analysis.NewSession(dir, w.build), dir: dir}
	}
	w.paths[item.URI] = path
	w.set(&document{newText(item.Text), path, item.URI, item.Version})
}

func (w *workspace) change(params changeParams) {
	doc := w.documents[w.paths[params.TextDocument.URI]]
	if doc == nil {
		return
	}
	for _, change := range params.ContentChanges {
		if change.Range == nil {
			doc.text = newText(change.Text)
		} else {
			doc.text = doc.changed(*change.Range, change.Text)
		}
	}
	doc.version = params.TextDocument.Version
	w.set(doc)
}

func (w *workspace) set(doc *document) {
	w.documents[doc.path], w.unsaved[doc.path] = doc, []byte(doc.content)
	w.touch(doc.path)
}

func (w *workspace) touch(path string) {
	for _, f := range w.folders {
		if f.Reads(path) {
			f.outdate()
		}
	}
}

func (w *workspace) close(params documentParams) {
	path, ok := w.paths[params.TextDocument.URI]
	if !ok {
		return
	}
	delete(w.paths, params.TextDocument.URI)
	delete(w.documents, path)
	delete(w.unsaved, path)
	w.refresh()
	w.touch(path)

	dir := filepath.Dir(path)
	for other := range w.documents {
		if isTreeFile(other) && filepath.Dir(other) == dir {
			return
		}
	}
	if f := w.folders[dir]; f != nil {
		for path := range f.problems {
			w.outdated[path] = true
		}
		delete(w.folders, dir)
	}
}

// saved also gives the go command another try where it has failed, since the cause may lie in no file.
func (w *workspace) saved(params documentParams) {
	path := w.paths[params.TextDocument.URI]
	if f := w.folders[filepath.Dir(path)]; f != nil && f.result != nil && f.result.File(path) != nil && f.result.File(path).Failed {
		f.Reset()
		f.outdate()
	}
	w.refresh()
}

// refresh notices what has changed on disk.
func (w *workspace) refresh() {
	for _, f := range w.folders {
		if f.Refresh() {
			f.outdate()
		}
	}
}

func (w *workspace) check(ctx context.Context, f *folder) (err error) {
	if f.result == nil {
		f.result, err = f.Check(ctx, w.unsaved)
	}
	return err
}

// treeDocument returns an open .bt file, or nil.
func (w *workspace) treeDocument(uri string) *document {
	if path := w.paths[uri]; isTreeFile(path) {
		return w.documents[path]
	}
	return nil
}

// uri returns the editor's own spelling for a file that is open.
func (w *workspace) uri(path string) string {
	if doc := w.documents[path]; doc != nil {
		return doc.uri
	}
	if !filepath.IsAbs(path) {
		uri, _ := url.QueryUnescape(filepath.Dir(path)) // see open
		return uri
	}
	return uriOf(path)
}

// read returns a file as the editor has it, or would have it on opening it. One that cannot be read is empty.
func (w *workspace) read(path string) *text {
	if doc := w.documents[path]; doc != nil {
		return doc.text
	}
	data, _ := os.ReadFile(path)
	return newText(strings.TrimPrefix(string(data), byteOrderMark))
}
