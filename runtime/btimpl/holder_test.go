package btimpl_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/btgen/btgen/internal/usermodule"
)

// Go compiles generic code again in each package that can reach it, and a host is the largest part.
func TestOnlyATreesOwnPackageCompilesItsHost(t *testing.T) {
	for pkg, want := range map[string]bool{"../../examples/ecosystem/wild": true, "./testdata/holder": false} {
		path, err := usermodule.Go(t.Context(), "", "list", "-export", "-f", "{{.Export}}", pkg)
		if err != nil {
			t.Fatal(err)
		}
		archive, err := os.ReadFile(strings.TrimSpace(path))
		if err != nil {
			t.Fatal(err)
		}
		if got := bytes.Contains(archive, []byte("btimpl.(*host[")); got != want {
			t.Errorf("whether %s compiles a host is %v, want %v", pkg, got, want)
		}
	}
}
