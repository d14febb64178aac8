// Bot drives a tree on the wall clock against an HTTP server that it starts on loopback.
// It shows blocking work, Timeout, and retries with a pause between them.
package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

const tick = 10 * time.Millisecond

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	server := httptest.NewServer(warehouse())
	defer server.Close()
	return deliverAll(out, server.Client(), server.URL)
}

// deliverAll ticks a courier until its tree ends.
func deliverAll(out io.Writer, client *http.Client, url string) error {
	c := &courier{
		client: client, warehouse: url, log: out,
		orders: []string{"books", "tea", "anvil", "unicorn"},
	}
	var tree CourierTree
	defer tree.Cancel(c) // an early return must not leave a request behind

	start, ticker := time.Now(), time.NewTicker(tick)
	defer ticker.Stop()
	for {
		if status, err := tree.Tick(c, time.Since(start)); status != bt.Running || err != nil {
			return err
		}
		<-ticker.C
	}
}
