package format_test

import (
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/dsl/format"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const goldenPath = "testdata/layout.txtar"

func golden(t testing.TB) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile(goldenPath)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func formatted(t testing.TB, text string) string {
	t.Helper()
	out, err := format.Source("t.bt", []byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%.5000s", err, text)
	}
	return string(out)
}

func TestGolden(t *testing.T) {
	archive := golden(t)
	for k := 0; k < len(archive.Files); k += 2 {
		input, want := archive.Files[k], &archive.Files[k+1]
		got := formatted(t, string(input.Data))
		if *update {
			want.Data = []byte(got)
		}
		if diff := cmp.Diff(string(want.Data), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", input.Name, diff)
		}
	}
	if *update {
		if err := os.WriteFile(goldenPath, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
