package main

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	main()
	// Output:
	// books: delivered three paperbacks
	// tea: attempt 1: 503 Service Unavailable
	// tea: attempt 2: 503 Service Unavailable
	// tea: delivered a tin of oolong
	// anvil: attempt 1: no answer in time
	// anvil: delivered one anvil
	// unicorn: attempt 1: 404 Not Found
	// unicorn: attempt 2: 404 Not Found
	// unicorn: attempt 3: 404 Not Found
	// unicorn: gave up
}
