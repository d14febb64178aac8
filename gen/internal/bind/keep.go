package bind

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// keptFields finds the fields that outlast a run, in t and in the structs that it holds by value.
// path leads to t, and is "?" if this package cannot name the way there.
func (v *structValue) keptFields(t types.Type, path string, bound *gocode.Operand) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || v.problems != nil || v.firstPart(t, tagged) == "" {
		return
	}
	for k := range fields.NumFields() {
		field, words := fields.Field(k), tagWords(fields, k)
		v.warnOfUnknownWords(field, words)
		at := path + "." + field.Name()
		if path == gocode.Unnameable || !v.canName(field) {
			at = gocode.Unnameable
		}
		switch words = slices.DeleteFunc(words, func(word string) bool { return !isKeep(word) }); {
		case field.Name() == "_":
		case len(words) == 0:
			v.keptFields(field.Type(), at, bound)
		case len(words) > 1 || words[0] != "keep" && words[0] != "keep=parent":
			v.failf("its field %s has the tag %q", field.Name(), strings.Join(words, ",")).fixf(`write bt:"keep" or bt:"keep=parent"`)
		case v.firstPart(field.Type(), v.belongsToRun) != "":
			v.failf("its field %s is kept, but a %s ends with the run", field.Name(), v.firstPart(field.Type(), v.belongsToRun)).
				fixf("remove the tag, and keep the result in a field of its own")
		case words[0] == "keep":
			bound.Kept = append(bound.Kept, at)
		default:
			bound.KeptForParent = append(bound.KeptForParent, at)
		}
	}
}

// warnOfUnknownWords catches a misspelt "keep", which would otherwise just not keep the field.
func (v *structValue) warnOfUnknownWords(field *types.Var, words []string) {
	known := []string{"-", "keep", "keep=parent", "owned", "shared", "time"}
	for _, word := range words {
		if word != "" && !slices.Contains(known, word) && !isKeep(word) {
			v.warn(failf(v.at, "field %s of %s has the unknown tag %q%s", field.Name(), v.spell(v.t), word, diag.Suggest(word, known)).
				fixf("use %s", strings.Join(known, ", ")))
		}
	}
}

// warnOfKeptValues catches a literal that names a kept field, whose value would be dropped.
func (v *structValue) warnOfKeptValues(e ast.Expr, t types.Type) {
	literal, isLiteral := ast.Unparen(e).(*ast.CompositeLit)
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isLiteral || !isStruct {
		return
	}
	for _, element := range literal.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		for k := 0; ok && k < fields.NumFields(); k++ {
			switch field := fields.Field(k); {
			case field.Name() != types.ExprString(pair.Key):
			case slices.ContainsFunc(tagWords(fields, k), isKeep):
				v.warn(failf(pair.Key, "this value is never used, since %s is kept and starts as zero", field.Name()).
					fixf("remove it, or pass it in a field that is not kept"))
			default:
				v.warnOfKeptValues(pair.Value, field.Type())
			}
		}
	}
}

func isKeep(word string) bool { return strings.HasPrefix(word, "keep") }

func tagged(t types.Type) (bool, []types.Type) {
	fields, ok := t.Underlying().(*types.Struct)
	for k := 0; ok && k < fields.NumFields(); k++ {
		if slices.ContainsFunc(tagWords(fields, k), func(word string) bool { return word != "" }) {
			return true, nil
		}
	}
	return false, inlineParts(t)
}

func (b *Binder) belongsToRun(t types.Type) (bool, []types.Type) {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() == b.pkg.Runtime && (named.Obj().Name() == "Job" || named.Obj().Name() == "Work"), inlineParts(t)
}
