package format_test

import (
	"fmt"
	"go/ast"
	"go/token"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/format"
	"github.com/btgen/btgen/dsl/syntax"
)

func parse(text string) (file *syntax.File, ok bool) {
	var problems diag.List
	file = syntax.Parse(diag.NewSources(), "t.bt", []byte(text), &problems)
	return file, problems.Errors() == 0
}

// outline lists all of a file's syntax tree but its layout.
func outline(file *syntax.File) (list []string) {
	var add func(name string, v reflect.Value)
	add = func(name string, v reflect.Value) {
		switch kind := v.Kind(); {
		case name == "Source" || name == "Tokens" || name == "Comments" || name == "file" || name == "ends" || name == "badExprs":
		case name == "Text":
			list = append(list, noLayout.Replace(v.String()))
		case !v.IsValid() || v.IsZero():
		case v.Type() == reflect.TypeFor[token.Pos]():
			list = append(list, name)
		case kind == reflect.Pointer || kind == reflect.Interface:
			add(name, v.Elem())
		case kind == reflect.Slice:
			for k := range v.Len() {
				add(name, v.Index(k))
			}
		case kind == reflect.Map: // of defaults, by name
			keys := v.MapKeys()
			slices.SortFunc(keys, func(a, b reflect.Value) int {
				return int(a.Interface().(*ast.Ident).Pos() - b.Interface().(*ast.Ident).Pos())
			})
			for _, key := range keys {
				add(name, key)
				add(name, v.MapIndex(key))
			}
		case kind == reflect.Struct:
			list = append(list, name, v.Type().Name())
			for k := range v.NumField() {
				add(v.Type().Field(k).Name, v.Field(k))
			}
			list = append(list, "end")
		default:
			list = append(list, name, fmt.Sprint(v))
		}
	}
	add("", reflect.ValueOf(file))
	return list
}

var noLayout = strings.NewReplacer(" ", "", ",", "")

// content lists the tokens and comments of a file in order, less the separators.
func content(file *syntax.File) (list []string) {
	tokens, comments := file.Tokens, file.Comments
	for len(tokens)+len(comments) > 0 {
		if len(tokens) == 0 || len(comments) > 0 && comments[0].Pos < tokens[0].Pos {
			list, comments = append(list, strings.Join(strings.Fields(comments[0].Text), " ")), comments[1:]
			continue
		}
		if text := tokens[0].Text; text != "," && text != ";" {
			list = append(list, text)
		}
		tokens = tokens[1:]
	}
	return list
}

// checkPromises checks all that the formatter promises about a file that parses.
func checkPromises(t *testing.T, text string) {
	t.Helper()
	once := formatted(t, text)
	before, _ := parse(text)
	after, ok := parse(once)
	if !ok {
		t.Fatalf("%q no longer parses:\n%s", text, once)
	}
	if a, b := outline(before), outline(after); !slices.Equal(a, b) {
		t.Fatalf("%q has another tree:\n%s", text, cmp.Diff(a, b))
	}
	if a, b := content(before), content(after); !slices.Equal(a, b) {
		t.Fatalf("%q has other tokens or comments:\n%s", text, cmp.Diff(a, b))
	}
	if twice := formatted(t, once); twice != once {
		t.Fatalf("%q is not stable:\n%s\nthen:\n%s", text, once, twice)
	}
	if once != "" && (!strings.HasSuffix(once, "\n") || strings.HasSuffix(once, "\n\n")) {
		t.Fatalf("%q does not end in one line break: %q", text, once)
	}
}

func TestPromisesHoldForRandomFiles(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := randomFile(random)
		checkPromises(t, text)

		choices, rarity := make([]byte, len(text)), 1+random.IntN(8)
		for k := range choices {
			if random.IntN(rarity) == 0 {
				choices[k] = byte(random.IntN(len(gaps)))
			}
		}
		checkPromises(t, respaced(text, choices))
	}
}

// Few changes to a file's bytes leave it valid, so the fuzzer also picks what stands between its tokens.
func FuzzSource(f *testing.F) {
	for _, file := range golden(f).Files {
		f.Add(string(file.Data), []byte{5, 0, 9, 1})
	}
	for seed := range uint64(40) {
		f.Add(randomFile(rand.New(rand.NewPCG(seed, 1))), []byte("every kind of gap"))
	}
	f.Fuzz(func(t *testing.T, text string, choices []byte) {
		if _, ok := parse(text); ok {
			checkPromises(t, text)
			checkPromises(t, respaced(text, choices))
		} else if out, err := format.Source("t.bt", []byte(text)); err == nil || out != nil {
			t.Errorf("a file that does not parse gave %q, %v", out, err)
		}
	})
}
