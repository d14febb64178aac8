package gen_test

import (
	"context"
	"fmt"
	"log"

	"github.com/btgen/btgen/gen"
)

// Generate says what should change on disk. To make it so, call Write on the result.
func ExampleGenerate() {
	result, err := gen.Generate(context.Background(), gen.Config{Dir: "testdata/door"})
	if err != nil {
		log.Fatal(err)
	}
	if result.Diagnostics.Failed() {
		log.Fatal(result.Diagnostics)
	}
	for _, change := range result.Changes {
		fmt.Println(change.Path, "is missing:", change.Old == nil)
	}
	// Output:
	// door_bt.go is missing: true
}
