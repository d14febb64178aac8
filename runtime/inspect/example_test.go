package inspect_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/btgen/btgen/runtime/inspect"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

func ExampleInspector() {
	var guards castle.GuardBatch
	var inspector inspect.Inspector
	inspector.Watch("guards", &guards)

	mux := http.NewServeMux()
	mux.Handle("/debug/trees", &inspector)

	// A program would serve mux on loopback, and tick as it always does.
	page := httptest.NewRecorder()
	mux.ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/debug/trees", nil))
	fmt.Println(page.Code, page.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}

func ExampleInspector_Probe() {
	world := castle.World{{Alarmed: true}}
	var captain castle.GuardTree
	var inspector inspect.Inspector
	probe := inspector.Probe("captain")

	for now := time.Duration(0); now < 2*time.Second; now += time.Second {
		status, err := captain.Tick(&world, 0, now)
		probe.Record(&captain, now, err)
		if err != nil {
			log.Print(err)
		}
		fmt.Println(status)
	}
	// Output:
	// running
	// running
}
