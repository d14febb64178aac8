package syntax_test

import (
	"fmt"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// A mistake in one place does not keep the rest from being parsed.
func ExampleParse() {
	const text = `tree Cat(*Cat) { task(eat), Wait(5s) }
tree Dog(*Dog) { task(eat); Wait(5s) }`

	sources := diag.NewSources()
	var problems diag.List
	file := syntax.Parse(sources, "pets.bt", []byte(text), &problems)
	for _, tree := range file.Trees {
		for _, node := range tree.Body.Children {
			fmt.Println(tree.Name, node.Text)
		}
	}
	for _, p := range problems.Resolve(sources) {
		fmt.Println(p.Line, p.Message)
	}
	// Output:
	// Cat task(eat)
	// Cat Wait(5s)
	// Dog task(eat)
	// Dog Wait(5s)
	// 2 a semicolon separates nothing here
}
