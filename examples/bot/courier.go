package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

const (
	attempts = 3
	patience = 500 * time.Millisecond
	poll     = 10 * time.Millisecond // how often to look for the answer to a request
)

// news is sent when an order comes in, or no more will.
const news bt.Signal = "news"

var errTimedOut = errors.New("no answer in time")

// courier fetches each of its orders from a warehouse that is not to be relied on.
type courier struct {
	client    *http.Client
	warehouse string
	log       io.Writer

	orders   []string
	closed   bool // no more orders will come
	parcel   string
	trouble  error // why the last attempt failed
	failures int   // of this order
}

func (c *courier) hasOrders() bool { return len(c.orders) > 0 }
func (c *courier) mayGoHome() bool { return c.closed }

// backoff doubles with each failure, and is zero once no attempt is left to wait for.
func (c *courier) backoff() time.Duration {
	if c.failures == attempts {
		return 0
	}
	return 25 * time.Millisecond << c.failures
}

func (c *courier) complain() {
	c.failures++
	fmt.Fprintf(c.log, "%s: attempt %d: %v\n", c.orders[0], c.failures, c.trouble)
}

func (c *courier) deliver() { c.close("delivered " + c.parcel) }
func (c *courier) giveUp()  { c.close("gave up") }

func (c *courier) close(result string) {
	fmt.Fprintf(c.log, "%s: %s\n", c.orders[0], result)
	c.orders, c.failures = c.orders[1:], 0
}

// fetch asks the warehouse for the first order, without holding up the tick.
type fetch struct{ bt.Work[string] }

func (f *fetch) Start(c *courier) {
	client, url := c.client, c.warehouse+"/"+c.orders[0] // copies: the goroutine must not touch c
	f.Go(func(ctx context.Context) (string, error) { return get(ctx, client, url) }, nil)
}

func (f *fetch) Tick(c *courier) (status bt.Status) {
	c.parcel, status, c.trouble = f.Poll()
	return status
}

// End hears of a Timeout, which has no other way to tell. The request is canceled right after.
func (f *fetch) End(c *courier, outcome bt.Outcome) {
	if outcome == bt.Canceled {
		c.trouble = errTimedOut
	}
}

func get(ctx context.Context, client *http.Client, url string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", errors.New(response.Status)
	}
	body, err := io.ReadAll(response.Body)
	return string(body), err
}
