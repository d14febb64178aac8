package importer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// folder is what the target directory holds.
type folder struct {
	goNames   scope
	treeNames scope
	fileNames scope // in lower case, since many file systems ignore it

	trees   []*treeFile
	offered map[string]*stamped // the files that an import has written beside an edited tree, or nil for another of such a name
	goCode
}

// treeFile is a tree that an earlier import wrote.
type treeFile struct {
	*stamped
	tree, source, id string
	title            string // as a name, without the number that tree may have
	syntax           *syntax.File
}

// offerSuffix marks the editor's version of a tree that a person has edited.
const offerSuffix = ".new"

func readFolder(dir string) (*folder, error) {
	f := &folder{goNames: newScope("Graceful"), treeNames: newScope(), fileNames: newScope(), offered: map[string]*stamped{}}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		f.fileNames.take(strings.ToLower(name))
		kind := filepath.Ext(name)
		if entry.IsDir() || name[0] == '.' || name[0] == '_' || !slices.Contains([]string{".go", ".bt", offerSuffix}, kind) ||
			strings.HasSuffix(name, "_bt.go") || strings.HasSuffix(name, "_bt_test.go") {
			continue
		}
		path := filepath.Join(dir, name)
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		switch kind {
		case ".bt":
			f.readTrees(name, text)
		case offerSuffix:
			f.offered[name] = readStamp(name, text)
		default:
			if err := f.readGo(path, text); err != nil {
				return nil, err
			}
		}
	}
	f.findStubs()
	return f, nil
}

// stampFields returns what readTrees reads.
func (t *tree) stampFields(source string) []field {
	fields := []field{{"name", t.name}, {"file", source}, {"id", t.ID}}
	if t.name != t.baseName() {
		fields = append(fields, field{"title", t.baseName()})
	}
	return fields
}

// isCopy reports whether a person has given the file's tree another name.
func (file *treeFile) isCopy() bool {
	return !slices.ContainsFunc(file.syntax.Trees, func(t *syntax.Tree) bool { return t.Name.Name == file.tree }) &&
		!slices.ContainsFunc(file.syntax.Subtrees, func(s *syntax.Subtree) bool { return s.Name.Name == file.tree })
}

// readTrees notes the names that a .bt file takes. Its mistakes are for gen to report.
func (f *folder) readTrees(name string, text []byte) {
	file := syntax.Parse(diag.NewSources(), name, text, new(diag.List))
	if s := readStamp(name, text); s != nil && len(s.fields) >= 3 {
		imported := &treeFile{stamped: s, tree: s.fields[0].value, source: s.fields[1].value, id: s.fields[2].value, syntax: file}
		if imported.title = imported.tree; len(s.fields) > 3 {
			imported.title = s.fields[3].value
		}
		f.trees = append(f.trees, imported)
		f.takeTreeName(imported.tree)
	}
	for _, t := range file.Trees {
		f.takeTreeName(t.Name.Name)
	}
	for _, s := range file.Subtrees {
		f.treeNames.take(s.Name.Name)
	}
	for _, kinds := range file.Kinds {
		f.goNames.take(kinds.Name.Name)
		for _, kind := range kinds.Names {
			f.goNames.take(kinds.Name.Name + exported(kind.Name))
		}
	}
}

// generatedNames returns the Go names that gen makes for a tree. They are kept free for a subtree too, which may become a tree.
func generatedNames(tree string) []string {
	return []string{tree + "Tree", tree + "Batch", tree + "Behavior"}
}

func (f *folder) takeTreeName(name string) {
	f.treeNames.take(name)
	f.goNames.take(generatedNames(name)...)
}

// recognize finds the file that an earlier import wrote for each tree, and sorts the rest into
// those of trees that the project has lost, and those that came from elsewhere.
func (f *folder) recognize(p *project) (gone, others []*treeFile) {
	byID := map[string][]*treeFile{}
	for _, file := range f.trees {
		if file.isCopy() {
			byID[file.id] = append(byID[file.id], file)
		} else { // the original comes first
			byID[file.id] = slices.Insert(byID[file.id], 0, file)
		}
	}
	sources, found := map[string]bool{}, map[*treeFile]bool{}
	for _, t := range p.trees {
		// People start a tree from a copy of another's file, so an id alone proves nothing.
		files := byID[t.ID]
		k := slices.IndexFunc(files, func(file *treeFile) bool { return file.source == p.source })
		if k < 0 && t.ID[0] != '#' {
			k = slices.IndexFunc(files, func(file *treeFile) bool { return file.title == t.baseName() })
		}
		if k >= 0 {
			t.earlier, found[files[k]], sources[files[k].source] = files[k], true, true
			t.included = t.included || !p.whole && len(t.earlier.syntax.Trees) == 0
		}
	}
	for _, file := range f.trees {
		switch {
		case found[file]:
		case p.whole && sources[file.source]:
			gone = append(gone, file)
		default:
			others = append(others, file)
		}
	}
	return gone, others
}

func (t *tree) baseName() string {
	if strings.TrimSpace(t.Title) == "" {
		return "Untitled"
	}
	return exported(t.Title)
}

// nameTrees gives each tree a name and a file. One that has them keeps them, unless its title has changed.
func (f *folder) nameTrees(p *project) {
	// A name has no underscore, so that of its file is never a build constraint.
	fileOf := func(name string) string { return strings.ToLower(name) + ".bt" }
	for _, t := range p.trees {
		if old := t.earlier; old != nil && (old.edited || old.title == t.baseName()) {
			t.name, t.file = old.tree, old.name
			continue
		}
		t.name = f.treeNames.number(t.baseName(), func(name string) bool {
			return f.treeNames.free(name) && f.goNames.free(generatedNames(name)...) && f.fileNames.free(fileOf(name)) &&
				module.CheckFilePath(fileOf(name)) == nil // Windows has no file "aux.bt"
		})
		t.file = fileOf(t.name)
		f.takeTreeName(t.name)
		f.fileNames.take(t.file)
	}
}
