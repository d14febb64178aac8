// Bot drives a tree on the wall clock against an HTTP server that it starts on loopback.
// It shows blocking work, Timeout, and retries with a pause between them.
package main

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	server := httptest.NewServer(warehouse())
	defer server.Close()

	c := &courier{
		client: server.Client(), warehouse: server.URL, log: out,
		orders: []string{"books", "tea", "anvil", "unicorn"},
	}
	var tree CourierTree
	defer tree.Cancel(c) // an early return must not leave a request behind

	start, ticker := time.Now(), time.NewTicker(10*time.Millisecond)
	defer ticker.Stop()
	for {
		if status, err := tree.Tick(c, time.Since(start)); status != bt.Running || err != nil {
			return err
		}
		<-ticker.C
	}
}
