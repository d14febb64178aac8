package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The importer's own limits. Those of the language apply too.
const (
	maxFileSize   = 64 << 20
	maxTrees      = 1000
	maxProperties = 100 // of a custom node, over all its uses
)

// project is the content of the editor's file.
type project struct {
	source   string // the file's name, without its directory
	whole    bool   // it is a project, and not one exported tree
	trees    []*tree
	declared []node // the custom nodes, with their defaults
}

// tree is one tree of the editor. Its exported fields are read from the file.
type tree struct {
	ID, Title, Description, Root string
	Properties                   properties
	Nodes                        nodesByID

	root     *node   // nil if it has none
	reached  []*node // those below the root, parents first
	loose    []*node // the others
	included bool    // it is a subtree of another

	name, file string
	earlier    *treeFile // what an earlier import made of it
	body       *element
}

// node is a node of a tree, or the declaration of a custom one. Its exported fields are read from the file.
type node struct {
	Name, Category, Title, Description, Child string
	Children                                  []string
	Properties                                properties

	id       string
	tree     *tree
	children []*node
	subtree  *tree // the tree that it stands for, if any
	stub     *stub // the Go code that it calls, if any
}

// The editor's categories of node.
const (
	action    = "action"
	condition = "condition"
	decorator = "decorator"
	composite = "composite"
	subtree   = "tree"
)

func (t *tree) String() string { return "tree " + mention(t.Title, t.ID) }

func (n *node) String() string {
	return fmt.Sprintf("node %s (id %s) of %v", mention(n.Title, n.Name), mention(n.id), n.tree)
}

type nodesByID map[string]*node

// UnmarshalJSON names the node that cannot be read, which package json would not.
func (nodes *nodesByID) UnmarshalJSON(data []byte) error {
	var texts map[string]json.RawMessage
	if err := json.Unmarshal(data, &texts); err != nil {
		return errors.New(`"nodes" is not an object`)
	}
	*nodes = make(nodesByID, len(texts))
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		n := &node{id: id}
		if err := json.Unmarshal(texts[id], n); err != nil {
			return fmt.Errorf("node %s: %w", mention(id), explain(err))
		}
		if n.Name == "" {
			return fmt.Errorf("node %s has no name", mention(id))
		}
		(*nodes)[id] = n
	}
	return nil
}

// document is any of the three things that the editor saves.
type document struct {
	tree
	Trees    []tree
	Declared []node    `json:"custom_nodes"`
	Data     *document // a .b3 file keeps its project here
}

func readProject(path string) (*project, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	p, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p.source = filepath.Base(path)
	return p, nil
}

func decode(data []byte) (*project, error) {
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("the file is larger than %d MiB", maxFileSize>>20)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) {
		return nil, errors.New("the file is not UTF-8: save it in that encoding")
	}
	const foreign = "not a tree or a project of the behavior3 editor"
	doc := new(document)
	if err := json.Unmarshal(data, doc); err != nil {
		if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: not JSON: %w", 1+bytes.Count(data[:bad.Offset], []byte("\n")), err)
		}
		return nil, fmt.Errorf("%s: %w", foreign, explain(err))
	}
	if doc.Data != nil {
		doc = doc.Data
	}
	p := &project{whole: doc.Trees != nil, declared: doc.Declared}
	if !p.whole {
		doc.Trees = []tree{doc.tree}
	}
	for k := range doc.Trees {
		p.trees = append(p.trees, &doc.Trees[k])
	}
	switch {
	case len(p.trees) == 0:
		return nil, errors.New("the project has no tree")
	case slices.ContainsFunc(p.trees, func(t *tree) bool { return t.Nodes == nil }):
		return nil, errors.New(foreign + `: a tree has "nodes", a project has "trees", and a .b3 file has a project in "data"`)
	case len(p.trees) > maxTrees:
		return nil, fmt.Errorf("%v takes the project over %d trees", p.trees[maxTrees], maxTrees)
	}
	return p, nil
}

// explain words a mismatch of types without the names of ours.
func explain(err error) error {
	bad, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err
	case bad.Field == "":
		return fmt.Errorf("it is a JSON %s", bad.Value)
	}
	return fmt.Errorf("%q cannot be a JSON %s", strings.ToLower(bad.Field), bad.Value)
}
