package inspect_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// metrics serves a batch's counts in the text format of Prometheus.
type metrics struct{ counts atomic.Pointer[[]bt.Count] }

var escape = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace

func (m *metrics) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	fmt.Fprintln(w, "# HELP bt_node_agents Agents for which a node returned a status in the last tick.")
	fmt.Fprintln(w, "# TYPE bt_node_agents gauge")
	if counts := m.counts.Load(); counts != nil {
		for _, c := range *counts {
			series := fmt.Sprintf(`bt_node_agents{id="%s",node="%s",source="%s"`, c.ID, escape(c.Name), escape(c.Source))
			fmt.Fprintf(w, "%s,status=\"success\"} %d\n", series, c.Success)
			fmt.Fprintf(w, "%s,status=\"running\"} %d\n", series, c.Running)
			fmt.Fprintf(w, "%s,status=\"failure\"} %d\n", series, c.Failure)
		}
	}
}

// The counts that the inspector shows can go to Prometheus too, with no library.
func Example_prometheus() {
	world := castle.World{{}, {Aim: bt.Failure}, {Aim: bt.Success}}
	var swords castle.SwordBatch

	var m metrics
	mux := http.NewServeMux()
	mux.Handle("/metrics", &m)
	swords.Observe(true)

	if err := swords.Tick(&world, len(world), 0); err != nil {
		log.Print(err)
	}
	m.counts.Store(new(swords.Counts())) // after each tick, on its goroutine

	scraped := httptest.NewRecorder()
	mux.ServeHTTP(scraped, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	fmt.Print(scraped.Body)
	// Output:
	// # HELP bt_node_agents Agents for which a node returned a status in the last tick.
	// # TYPE bt_node_agents gauge
	// bt_node_agents{id="1",node="Sequence",source="castle.bt:13",status="success"} 0
	// bt_node_agents{id="1",node="Sequence",source="castle.bt:13",status="running"} 2
	// bt_node_agents{id="1",node="Sequence",source="castle.bt:13",status="failure"} 1
	// bt_node_agents{id="2",node="task(aim)",source="castle.bt:13",status="success"} 1
	// bt_node_agents{id="2",node="task(aim)",source="castle.bt:13",status="running"} 1
	// bt_node_agents{id="2",node="task(aim)",source="castle.bt:13",status="failure"} 1
	// bt_node_agents{id="4",node="task(shoot, Graceful)",source="castle.bt:13",status="success"} 0
	// bt_node_agents{id="4",node="task(shoot, Graceful)",source="castle.bt:13",status="running"} 1
	// bt_node_agents{id="4",node="task(shoot, Graceful)",source="castle.bt:13",status="failure"} 0
}
