package leafform_test

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/leafform"
	"github.com/btgen/btgen/internal/usermodule"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

type (
	World struct{}
	Agent struct{}

	Flag  bool
	Shots uint16
	Odds  float32
	Span  time.Duration
	Mood  bt.Status
)

// declarations has the same types for the generator.
const declarations = `package game

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

type (
	World struct{}
	Agent struct{}

	Flag  bool
	Shots uint16
	Odds  float32
	Span  time.Duration
	Mood  bt.Status
)
`

// places has, for each role, a node with a leaf in it, and dyn's constraint for that leaf.
var places = map[dsl.Role]struct{ node, constraint string }{
	dsl.ConditionRole: {"cond(%s)", "ConditionForm"},
	dsl.ActRole:       {"act(%s)", "ActForm"},
	dsl.TaskRole:      {"task(%s)", "TaskForm"},
	dsl.HookRole:      {"task(idle, halt: %s)", "HookForm"},
	dsl.ScoreRole:     {"Random(%s) => { Succeed, Fail }", "ScoreForm"},
	dsl.LengthRole:    {"Wait(%s)", "LengthForm"},
	dsl.CountRole:     {"Repeat(%s) => { Succeed }", "CountForm"},
}

var results = []any{
	nil, false, 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0), float32(0), 0.0,
	"", bt.Success, time.Second, Flag(false), Shots(0), Odds(0), Span(0), Mood(0),
}

// candidate is a signature that a leaf may or may not have.
type candidate struct {
	t      reflect.Type
	result leafform.Type
	call   dsl.Operand
}

func candidates() (all []candidate) {
	for _, result := range results {
		for bits := range 16 {
			call, out := dsl.Operand{Batch: bits&1 != 0, TakesTask: bits&2 != 0, Fallible: bits&4 != 0}, bits&8 != 0
			if !out || call.Batch && result != nil {
				all = append(all, newCandidate(reflect.TypeOf(result), call, out))
			}
		}
	}
	return all
}

func newCandidate(result reflect.Type, call dsl.Operand, out bool) candidate {
	c := candidate{call: call}
	ins, outs := []reflect.Type{reflect.TypeFor[*World](), reflect.TypeFor[Agent]()}, []reflect.Type{}
	if call.TakesTask {
		ins = append(ins, reflect.TypeFor[bt.Task]())
	}
	if out {
		ins = append(ins, result)
	} else if result != nil {
		outs = append(outs, result)
	}
	for k := 1; call.Batch && k < len(ins); k++ {
		ins[k] = reflect.SliceOf(ins[k])
	}
	if call.Fallible {
		outs = append(outs, reflect.TypeFor[error]())
	}
	if c.t = reflect.FuncOf(ins, outs, false); result != nil {
		c.result = leafform.Type{
			Kind: result.Kind(), Defined: result.PkgPath() != "",
			Status: result == reflect.TypeFor[bt.Status](), Duration: result == reflect.TypeFor[time.Duration](),
		}
	}
	return c
}

func (c candidate) String() string { return strings.ReplaceAll(c.t.String(), "leafform_test.", "") }

func (c candidate) fits(role dsl.Role) bool {
	form := leafform.Table[role]
	_, fits := leafform.Read(c.result, form.Results)
	return fits && form.Allows(&c.call)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheLoaderTakesExactlyTheTable(t *testing.T) {
	for _, c := range candidates() {
		names := dyn.Registry[*World, Agent]{
			"idle": func(*World, Agent) bt.Status { return bt.Running },
			"f":    reflect.MakeFunc(c.t, nil).Interface(),
		}
		for role, place := range places {
			node := fmt.Sprintf(place.node, "f")
			if _, err := names.Load("t.bt", []byte("tree T(*World, Agent) { "+node+" }")); (err == nil) != c.fits(role) {
				t.Errorf("%s with %v: the table says %v, and Load gives %v", node, c, c.fits(role), err)
			}
		}
	}
}

// game returns a module that declares candidate k as the function fk, and has the trees given.
func game(t *testing.T, trees string) string {
	t.Helper()
	code := declarations + "func idle(*World, Agent) bt.Status { return bt.Running }\n"
	for k, c := range candidates() {
		code += fmt.Sprintf("func f%d%s { panic(0) }\n", k, strings.TrimPrefix(c.String(), "func"))
	}
	dir := t.TempDir()
	check(t, usermodule.Create(t.Context(), dir, map[string]string{"game.go": code, "game.bt": trees}))
	return dir
}

func TestTheGeneratorTakesExactlyTheTable(t *testing.T) {
	for _, fitting := range []bool{true, false} {
		var trees []string
		for k, c := range candidates() {
			for role, place := range places {
				if c.fits(role) == fitting {
					trees = append(trees, fmt.Sprintf(place.node, fmt.Sprint("f", k)))
				}
			}
		}
		var text strings.Builder
		for nodes := range slices.Chunk(trees, 20) {
			fmt.Fprintf(&text, "tree T%d(*World, Agent) {\n%s,\n}\n", text.Len(), strings.Join(nodes, ",\n"))
		}
		result, err := gen.Generate(t.Context(), gen.Config{Dir: game(t, text.String())})
		check(t, err)
		found := result.Diagnostics
		if fitting && found.Failed() {
			t.Errorf("leaves in the table are refused:\n%v", found)
		}
		if more := fmt.Sprintf("and %d more", len(trees)-diag.Max); !fitting && (len(found) == 0 || found[len(found)-1].Message != more) {
			t.Errorf("want an error for each of %d leaves outside the table, and got:\n%v", len(trees), found)
		}
	}
}

func TestTheConstraintsOfBuiltTreesAreTheTable(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports},
		usermodule.Btgen+"/runtime/dyn", usermodule.Btgen+"/runtime/bt", "time")
	check(t, err)
	scope := types.NewPackage("game", "game")
	for _, pkg := range loaded {
		scope.Scope().Insert(types.NewPkgName(0, scope, pkg.Name, pkg.Types))
	}
	for _, name := range []string{"World", "Agent"} {
		object := types.NewTypeName(0, scope, name, nil)
		types.NewNamed(object, types.NewStruct(nil, nil), nil)
		scope.Scope().Insert(object)
	}
	typeOf := func(text string) types.Type {
		x, err := types.Eval(loaded[0].Fset, scope, 0, text)
		check(t, err)
		return x.Type
	}
	for role, place := range places {
		generic := scope.Scope().Lookup("dyn").(*types.PkgName).Imported().Scope().Lookup(place.constraint).Type()
		instance, err := types.Instantiate(nil, generic, []types.Type{typeOf("*World"), typeOf("Agent")}, true)
		check(t, err)
		constraint := instance.Underlying().(*types.Interface)
		for _, c := range candidates() {
			if c.result.Defined && !c.result.Status && !c.result.Duration {
				continue // it goes in as dyn.Untyped
			}
			if got := types.Satisfies(typeOf(c.String()), constraint); got != c.fits(role) {
				t.Errorf("%s takes %v: %v, and the table says %v", place.constraint, c, got, c.fits(role))
			}
		}
	}
}
