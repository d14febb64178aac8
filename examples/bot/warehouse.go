package main

import (
	"fmt"
	"net/http"
	"sync/atomic"
)

// warehouse has one good shelf, one that is busy twice, one that hangs once, and nothing else.
func warehouse() http.Handler {
	var teaRequests, anvilRequests atomic.Int32
	mux := http.NewServeMux()
	mux.HandleFunc("GET /books", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "three paperbacks")
	})
	mux.HandleFunc("GET /tea", func(w http.ResponseWriter, _ *http.Request) {
		if teaRequests.Add(1) <= 2 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		fmt.Fprint(w, "a tin of oolong")
	})
	mux.HandleFunc("GET /anvil", func(w http.ResponseWriter, r *http.Request) {
		if anvilRequests.Add(1) == 1 {
			<-r.Context().Done()
			return
		}
		fmt.Fprint(w, "one anvil")
	})
	return mux
}
