package diag_test

import (
	"fmt"

	"github.com/btgen/btgen/dsl/diag"
)

func Example() {
	sources := diag.NewSources()
	file := sources.Add("guard.bt", "tree Guard(int) { Wait(-2s) }")

	var found diag.List
	found.Add(diag.Errorf(file.Pos(23), "a length cannot be negative").WithFix("write %s", "2s"))
	fmt.Println(found.Resolve(sources))
	// Output:
	// guard.bt:1:24: a length cannot be negative
	//     tree Guard(int) { Wait(-2s) }
	//                            ^
	//     fix: write 2s
}

func ExampleSuggest() {
	fmt.Println(`unknown leaf "chsae"` + diag.Suggest("chsae", []string{"chase", "flee"}))
	// Output: unknown leaf "chsae": did you mean "chase"?
}
