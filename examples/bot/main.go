// Bot drives a tree on the wall clock against an HTTP server that it starts on loopback.
// It shows a loop that sleeps until the tree is due, blocking work, Timeout, and retries with a pause between them.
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
	_, err := serve(&courier{client: server.Client(), warehouse: server.URL, log: out}, todaysOrders())
	return err
}

func todaysOrders() <-chan string {
	orders := make(chan string)
	go func() {
		defer close(orders)
		for _, order := range []string{"books", "tea", "anvil", "unicorn"} {
			orders <- order
		}
	}()
	return orders
}

// serve ticks a courier whenever it has something to do, until orders is closed and the last is done.
func serve(c *courier, orders <-chan string) (ticks int, err error) {
	var tree CourierTree
	defer tree.Cancel(c) // an early return must not leave a request behind

	for start := time.Now(); ; {
		ticks++
		if status, err := tree.Tick(c, time.Since(start)); status != bt.Running || err != nil {
			return ticks, err
		}
		var alarm <-chan time.Time // nil while only a signal can wake the tree
		if due, ok := tree.Due(); ok {
			alarm = time.After(due - time.Since(start))
		}
		select {
		case <-alarm:
		case order, open := <-orders:
			if open {
				c.orders = append(c.orders, order)
			} else {
				c.closed, orders = true, nil
			}
			tree.Signal(news)
		}
	}
}
