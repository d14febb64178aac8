package bind

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/emit"
	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/gen/internal/load"
)

// registries returns the registry of each loadable tree, and reports what keeps their files from loading.
func (b *Binder) registries(checked map[*syntax.Tree]*dsl.Tree) map[*syntax.Tree]*emit.Registry {
	all := map[*syntax.Tree]*emit.Registry{}
	var made []*registry
	for _, file := range b.pkg.Files {
		for _, tree := range file.Trees {
			if !tree.Loadable {
				continue
			}
			r := b.newRegistry(file, tree)
			if k := slices.IndexFunc(made, func(other *registry) bool { return slices.Equal(other.trees, r.trees) }); k >= 0 {
				all[tree] = &emit.Registry{Like: made[k].tree.Name.Name}
				continue
			}
			r.fill(checked)
			all[tree], made = &r.out, append(made, r)
		}
	}
	return all
}

// registry is the making of one emit.Registry.
type registry struct {
	*header // of the loadable tree
	out     emit.Registry

	files     []*syntax.File // of the package, that are there whenever the tree is
	trees     []*uses        // in those, with the tree's parameters
	libraries []*load.Package
	meanings  map[string]use // by key
	callers   map[string]bool
	reported  map[string]bool
}

func isTest(file *syntax.File) bool { return strings.HasSuffix(file.Name, "_test.bt") }

func (b *Binder) newRegistry(home *syntax.File, tree *syntax.Tree) *registry {
	r := &registry{header: b.used[tree].header, meanings: map[string]use{}, callers: map[string]bool{}, reported: map[string]bool{}}
	r.out = emit.Registry{
		Names: map[string]gocode.Code{}, Overloads: map[string][]gocode.Code{}, Libraries: map[string]emit.Texts{},
		Packages: map[string]string{}, Kinds: map[string][]string{},
	}
	for _, file := range b.pkg.Files {
		if file.Constraint != "" && file.Constraint != home.Constraint || isTest(file) && !isTest(home) {
			continue
		}
		r.files = append(r.files, file)
		for _, other := range file.Trees {
			if u := b.used[other]; slices.EqualFunc(u.params, r.params, types.Identical) {
				r.trees = append(r.trees, u)
			} else {
				r.out.Others = append(r.out.Others, other.Name.Name)
			}
		}
	}
	return r
}

func (r *registry) fill(checked map[*syntax.Tree]*dsl.Tree) {
	var names []use
	for _, u := range r.trees {
		names = append(names, u.names...)
		r.findLibraries(checked[u.tree].Root)
		for _, p := range u.refusals {
			r.refuse(p)
		}
	}
	for _, name := range names {
		if name.pkg != nil {
			r.out.Packages[name.pkg.Path()] = name.pkg.Name()
		}
	}
	r.out.Files = r.texts("", r.files)
	for _, library := range r.libraries {
		prefix := r.prefix(library.Types)
		r.out.Libraries[prefix] = r.texts(prefix+".", library.Files)
		r.meanings[prefix] = use{what: library}
	}

	// A method that a library names gives way, since it can also be registered as the library's.
	slices.SortStableFunc(names, func(a, b use) int { return cmp.Compare(rank(a), rank(b)) })
	for _, name := range names {
		r.add(name)
	}
	for _, u := range r.trees {
		for _, m := range u.methods {
			r.addMethod(m)
		}
		for _, t := range u.functions {
			r.addCaller(t)
		}
	}
}

func rank(u use) int {
	if u.library != nil {
		return 1
	}
	return 0
}

// refuse reports a problem once, however often its subtree is used.
func (r *registry) refuse(p *problem) {
	if key := r.pkg.Fset.Position(p.pos).String() + p.message; !r.reported[key] {
		r.reported[key] = true
		p.report(r.pkg.Problems.Add, diag.Note{Pos: r.tree.Name.Pos(), Message: "tree " + r.tree.Name.Name + " is loadable, so this must load"})
	}
}

// findLibraries goes by the sources of nodes, which begin with the name of their library.
func (r *registry) findLibraries(n *dsl.Node) {
	if name := path.Dir(n.Source.File); name != "." && !slices.ContainsFunc(r.libraries, func(p *load.Package) bool { return p.Name == name }) {
		for f := range maps.Values(r.Binder.files) {
			if f.pkg != r.pkg && f.pkg.Name == name && !slices.Contains(r.libraries, f.pkg) {
				r.libraries, r.out.Packages[f.pkg.Path] = append(r.libraries, f.pkg), name
			}
		}
	}
	for _, child := range n.Children {
		r.findLibraries(child)
	}
}

// texts returns the text of some files, and notes their kinds under a prefix.
func (r *registry) texts(prefix string, files []*syntax.File) emit.Texts {
	texts := emit.Texts{}
	for _, file := range files {
		texts[filepath.Base(file.Name)] = file.Source
		for _, kinds := range file.Kinds {
			for _, name := range kinds.Names {
				r.out.Kinds[prefix+kinds.Name.Name] = append(r.out.Kinds[prefix+kinds.Name.Name], name.Name)
			}
		}
	}
	return texts
}

// prefix returns what a package is registered under: its name, or its path if another has that name too.
func (r *registry) prefix(pkg *types.Package) string {
	for other, name := range r.out.Packages {
		if name == pkg.Name() && other != pkg.Path() {
			return pkg.Path()
		}
	}
	return pkg.Name()
}

func (r *registry) add(u use) {
	key := u.name
	if u.pkg != nil {
		key = r.prefix(u.pkg) + "." + key
	}
	earlier, taken := r.meanings[key]
	switch {
	case taken && !sameMeaning(earlier.what, u.what) && u.library != nil:
		u.pkg, u.library = u.library, nil
		r.add(u)
	case taken && !sameMeaning(earlier.what, u.what):
		r.refuse(failf(u.at, "%s has another meaning elsewhere in these trees, and a registry has one for each name", brief(u.at.(ast.Expr))).
			fixf("rename one of the two"))
	case u.instance != nil:
		r.meanings[key] = u
		r.addInstance(key, u)
	case !taken:
		r.meanings[key] = u
		if code := r.entry(u); code != nil {
			r.out.Names[key] = code
		}
		if u.leaf != nil {
			r.out.Methods = append(r.out.Methods, key)
		}
	}
}

func sameMeaning(a, b any) bool {
	s, isType := a.(types.Type)
	t, isTypeToo := b.(types.Type)
	return a == b || isType && isTypeToo && types.Identical(s, t)
}

func (r *registry) overload(key string, code gocode.Code) {
	if !slices.ContainsFunc(r.out.Overloads[key], func(other gocode.Code) bool { return slices.Equal(other, code) }) {
		r.out.Overloads[key] = append(r.out.Overloads[key], code)
	}
}

func (r *registry) addInstance(key string, u use) {
	var args []gocode.Code
	for t := range u.instance.TypeArgs.Types() {
		args = append(args, r.mustName(u.at, t))
	}
	r.overload(key, gocode.Join(r.global(u.what.(types.Object)), gocode.Raw("["), commas(args), gocode.Raw("]")))
	r.addCaller(u.instance.Type)
}

// addMethod registers a method that follows a dot. One of the first parameter may be a leaf too.
func (r *registry) addMethod(m selected) {
	receiver := gocode.Type(m.receiver, r.pkg.Types)
	if receiver == nil { // so the method is exported, and package reflect finds it
		return
	}
	name, code := m.fn.Name(), methodExpression(receiver, m.fn)
	r.addCaller(withReceiver(m.fn, m.receiver))
	_, taken := r.meanings[name]
	_, hidden := r.pkg.Types.Scope().LookupParent(name, 0)
	switch ofFirst := types.Identical(m.receiver, r.params[0]); {
	case ofFirst && slices.Contains(r.out.Methods, name):
	case ofFirst && !taken && hidden == nil && r.newCallee(m.fn, true, nil, nil).leaf:
		r.out.Names[name], r.out.Methods = code, append(r.out.Methods, name)
	default:
		r.overload(emit.MethodMark+name, code)
	}
}

// addCaller has the functions of a type called without reflection, if the package can name that type.
func (r *registry) addCaller(t types.Type) {
	signature := t.Underlying().(*types.Signature)
	if _, isDefined := types.Unalias(t).(*types.Named); !isDefined {
		t = withReceiver(types.NewFunc(0, nil, "", signature))
	}
	c := emit.Caller{Type: gocode.Type(t, r.pkg.Types), Variadic: signature.Variadic()}
	for v := range signature.Params().Variables() {
		c.Params = append(c.Params, gocode.Type(v.Type(), r.pkg.Types))
	}
	for v := range signature.Results().Variables() {
		c.Results = append(c.Results, gocode.Type(v.Type(), r.pkg.Types))
	}
	all := slices.Concat([]gocode.Code{c.Type}, c.Params, c.Results)
	if key := types.TypeString(t, nil); !r.callers[key] && !slices.ContainsFunc(all, func(code gocode.Code) bool { return code == nil }) {
		r.callers[key], r.out.Callers = true, append(r.out.Callers, c)
	}
}
