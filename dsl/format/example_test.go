package format_test

import (
	"fmt"
	"log"

	"github.com/btgen/btgen/dsl/format"
)

func ExampleSource() {
	text, err := format.Source("cat.bt", []byte(`tree Cat(*Cat){Select=>{
when(hungry&&!scared)=>task(eat) , // first things first
Wait(5s)}}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", text)
	// Output:
	// tree Cat(*Cat) {
	//     Select => {
	//         when(hungry && !scared) => task(eat), // first things first
	//         Wait(5s),
	//     }
	// }
}
