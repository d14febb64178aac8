package inspect

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestForeignHostsAreRefusedOnLoopback(t *testing.T) {
	in := &Inspector{Hosts: []string{"Debug.example.com", "proxy.example.com:8443"}}
	server := httptest.NewServer(in)
	defer server.Close()
	for want, hosts := range map[int][]string{
		http.StatusOK: {
			"", "localhost", "LOCALHOST.:80", "game.localhost:6060", "127.0.0.2:1", "[::1]:6060", "[::]:6060", "0.0.0.0:6060",
			"debug.example.com:443", "proxy.example.com",
		},
		http.StatusForbidden: {"example.com", "localhost.example.com", "notlocalhost", "127.0.0.1.example.com:80", "a.debug.example.com", "192.0.2.1"},
	} {
		for _, host := range hosts {
			for _, query := range []string{"/", "/?state", "/?file=main.js"} {
				r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+query, nil)
				if err != nil {
					t.Fatal(err)
				}
				r.Host = host
				response, err := server.Client().Do(r)
				if err != nil {
					t.Fatal(err)
				}
				equal(t, host+query, response.StatusCode, want)
				equal(t, "closing", response.Body.Close(), nil)
			}
		}
	}
}

func TestAnyHostIsServedOnOtherConnections(t *testing.T) {
	ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 80})
	w := httptest.NewRecorder()
	new(Inspector).ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodGet, "http://example.com/", nil))
	equal(t, "the status", w.Code, http.StatusOK)
}
