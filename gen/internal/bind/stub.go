package bind

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/leafform"
)

// Missing is a name that a tree uses and Go does not declare.
type Missing struct {
	Use  ast.Expr   // the name, or a call or a literal of it
	Role dsl.Role   // if it is a whole argument
	Want types.Type // or else the type that it must have
	// Like is a leaf whose form, and whose names for the tree's parameters, the new one takes. It may be nil.
	Like *types.Func
}

// Header returns the types of the tree's parameters, or nil if they are not known or new leaves belong to another package.
func (v View) Header() []types.Type {
	if v.s.inLibrary() {
		return nil
	}
	return v.s.params
}

// Stub returns Go declarations that make a use right, or "". qualify names the packages that they need.
func (v View) Stub(m Missing, qualify types.Qualifier) string {
	if v.Header() == nil {
		return ""
	}
	if member, _, _ := types.LookupFieldOrMethod(v.s.params[0], true, v.s.pkg.Types, leadingName(m.Use).Name); member != nil {
		return "" // it is there, and is used wrongly
	}
	w := &stubWriter{View: v, qualify: qualify}
	w.chooseNames(m.Like)
	switch use := m.Use.(type) {
	case *ast.CompositeLit:
		return w.structure(types.ExprString(use.Type), m.Role, use.Elts)
	case *ast.CallExpr:
		return w.leaf(types.ExprString(use.Fun), m, use.Args)
	}
	name := types.ExprString(m.Use)
	switch {
	case m.Want == v.Runtime("Signal"):
		return fmt.Sprintf("const %s %s = %q\n", name, w.spell(m.Want), strings.ToLower(name))
	case m.Role == dsl.StateRole || m.Role == dsl.CustomRole:
		return w.structure(name, m.Role, nil)
	}
	return w.leaf(name, m, nil)
}

func leadingName(use ast.Expr) *ast.Ident {
	for node := range ast.Preorder(use) {
		if name, ok := node.(*ast.Ident); ok {
			return name
		}
	}
	return ast.NewIdent("_")
}

type stubWriter struct {
	View
	qualify types.Qualifier
	method  bool
	names   []string // of the tree's parameters, and then all others that are taken
}

const unimplemented = " {\n\tpanic(\"unimplemented\")\n}\n"

func (w *stubWriter) spell(t types.Type) string { return types.TypeString(t, w.qualify) }

func (w *stubWriter) chooseNames(like *types.Func) {
	var examples []*types.Var
	if like == nil {
		first := w.s.params[0]
		if pointer, ok := first.(*types.Pointer); ok {
			first = pointer.Elem()
		}
		named, ok := types.Unalias(first).(*types.Named)
		w.method = ok && named.Obj().Pkg() == w.s.pkg.Types && named.TypeArgs() == nil && !types.IsInterface(named)
	} else {
		examples = slices.Collect(like.Signature().Params().Variables())
		if receiver := like.Signature().Recv(); receiver != nil {
			w.method, examples = true, slices.Insert(examples, 0, receiver)
		}
	}
	for k, t := range w.s.params {
		name := initial(t)
		if k < len(examples) && types.Identical(examples[k].Type(), t) && nameOf(examples[k]) != "_" {
			name = examples[k].Name()
		}
		w.fresh(name)
	}
}

// initial returns the first letter of a type's own name, in lower case.
func initial(t types.Type) string {
	text := types.TypeString(t, func(*types.Package) string { return "" })
	for _, r := range text {
		if unicode.IsLetter(r) {
			return string(unicode.ToLower(r))
		}
	}
	return "v"
}

// fresh takes a name, with a number after it if it is taken already.
func (w *stubWriter) fresh(name string) string {
	chosen := name
	for n := 2; slices.Contains(w.names, chosen) || token.IsKeyword(chosen); n++ {
		chosen = name + strconv.Itoa(n)
	}
	w.names = append(w.names, chosen)
	return chosen
}

func (w *stubWriter) treeParameters() (list []string) {
	for k, t := range w.s.params {
		list = append(list, w.names[k]+" "+w.spell(t))
	}
	return list
}

// valueType is any for an expression that has a mistake of its own.
func (w *stubWriter) valueType(x ast.Expr) types.Type {
	if t := w.TypeOf(x); t != nil && t != types.Typ[types.UntypedNil] {
		return types.Default(t)
	}
	return types.Universe.Lookup("any").Type()
}

func (w *stubWriter) leaf(name string, m Missing, args []ast.Expr) string {
	params := w.treeParameters()
	for _, arg := range args {
		t := w.valueType(arg)
		own := initial(t)
		if selector, ok := arg.(*ast.SelectorExpr); ok {
			arg = selector.Sel
		}
		if ident, ok := arg.(*ast.Ident); ok && token.IsIdentifier(ident.Name) && types.Universe.Lookup(ident.Name) == nil {
			letters := []rune(ident.Name)
			own = strings.ToLower(string(letters[0])) + string(letters[1:])
		}
		params = append(params, w.fresh(own)+" "+w.spell(t))
	}
	receiver := ""
	if w.method {
		receiver, params = params[0], params[1:]
	}
	return signature(receiver, name, params, w.result(m)) + unimplemented
}

func (w *stubWriter) result(m Missing) string {
	switch {
	case m.Want != nil:
		return w.spell(types.Default(m.Want))
	case m.Role == dsl.TaskRole:
		return w.spell(w.Runtime("Status"))
	case m.Role == dsl.LengthRole:
		return w.spell(w.s.duration)
	case m.Role == dsl.FoundRole:
		return "(int, bool)"
	case m.Role == dsl.ListRole:
		return "[]int"
	case len(leafform.Table[m.Role].Spelled) > 0:
		return leafform.Table[m.Role].Spelled[0]
	}
	return "int"
}

func (w *stubWriter) structure(name string, role dsl.Role, elements []ast.Expr) string {
	var fields strings.Builder
	for k, element := range elements {
		field := "Field" + strconv.Itoa(k+1)
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			field, element = types.ExprString(pair.Key), pair.Value
		}
		fields.WriteString("\n" + field + " " + w.spell(w.valueType(element)))
	}
	if len(elements) > 0 {
		fields.WriteString("\n")
	}
	text := "type " + name + " struct{" + fields.String() + "}\n"
	receiver, params := w.fresh(strings.ToLower(string([]rune(name)[0])))+" *"+name, w.treeParameters()
	method := func(name, result string) { text += "\n" + signature(receiver, name, params, result) + unimplemented }
	switch role {
	case dsl.StateRole:
		method("Enter", "")
		method("Exit", "")
	case dsl.CustomRole:
		params = append(params, w.fresh("children")+" "+w.spell(w.Runtime("Children")))
		fallthrough
	case dsl.TaskRole:
		method("Tick", w.spell(w.Runtime("Status")))
	}
	return text
}
