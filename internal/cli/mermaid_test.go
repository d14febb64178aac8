package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/btgen/btgen/internal/cli"
)

func TestMermaidsLimitsGetAWarning(t *testing.T) {
	// A group of 99 is 100 edges, and the title has one to the body.
	group := func(leaves int, leaf string) string { return "All => {" + strings.Repeat(leaf+",", leaves) + "}," }
	edges := func(n int) string { return strings.Repeat(group(99, "Fail"), 4) + group(n-402, "Fail") }
	for _, c := range []struct{ format, body, want string }{
		{"mermaid", edges(500), ""},
		{"mermaid", edges(501), "501 edges, and Mermaid 11 draws at most 500"},
		{"dot", edges(501), ""},
		{"mermaid", strings.Repeat(group(99, `Fail as "`+strings.Repeat("-", 40)+`"`), 3), "characters, and Mermaid 11 draws at most 50000"},
	} {
		path := filepath.Join(t.TempDir(), "t.bt")
		if err := os.WriteFile(path, []byte("tree T(int) {"+c.body+"}"), 0o666); err != nil {
			t.Fatal(err)
		}
		var out, messages strings.Builder
		code := cli.Run([]string{"graph", "-f", c.format, path}, nil, &out, &messages)
		if got := messages.String(); code != 0 || out.Len() == 0 || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: exit code %d, %d bytes and the message %q; want a drawing and %q", c.format, code, out.Len(), got, c.want)
		}
	}
}
