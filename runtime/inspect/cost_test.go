package inspect

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

const crowd = 100_000

// largeBatch has a tree of 500 nodes, over whose 25 branches the agents are spread evenly.
func largeBatch(b *testing.B) *dyn.Batch[*castle.World] {
	b.Helper()
	var text strings.Builder
	for k := range 25 {
		fmt.Fprintf(&text, "when(is(%d)) => Sequence => { task(march), %s },\n", k, strings.Repeat("Wait(1s), ", 18))
	}
	loaded, err := dyn.Registry[*castle.World, int]{
		"march": func(*castle.World, int) bt.Status { return bt.Running },
		"is":    dyn.WithArg(func(_ *castle.World, i, k int) bool { return i%25 == k }),
	}.Load("large.bt", []byte("tree Large(*World, int) { Select => {\n"+text.String()+"} }"))
	if err != nil {
		b.Fatal(err)
	}
	return dyn.NewBatch(loaded)
}

// Each tick comes with a request, which is more often than a page asks.
func BenchmarkTick(b *testing.B) {
	for _, c := range []struct{ name, query string }{
		{"closed", ""}, {"open", "tree=large"}, {"node and agent", "tree=large&node=4&agent=24"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var in Inspector
			batch, world := largeBatch(b), make(castle.World, crowd)
			in.Watch("large", batch)
			for b.Loop() {
				b.StopTimer()
				request(&in, http.MethodGet, "/?state&"+c.query)
				b.StartTimer()
				if err := batch.Tick(&world, crowd, 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkTickThatLooksUpAName(b *testing.B) {
	var in Inspector
	var pets castle.PetBatch
	dogs := make([]*castle.Dog, crowd)
	for i := range dogs {
		dogs[i] = &castle.Dog{Name: "Dog " + strconv.Itoa(i)}
	}
	in.Watch("pets", &pets)
	for choice := 0; b.Loop(); choice++ {
		request(&in, http.MethodGet, "/?state&tree=pets&agent=dog+7&choice="+strconv.Itoa(choice))
		if err := pets.Tick(dogs, 0); err != nil {
			b.Fatal(err)
		}
	}
}
