package format_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A file that is wrong or untidy on purpose belongs in a txtar archive.
func TestOurOwnFilesAreFormatted(t *testing.T) {
	const root = "../.."
	found := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".bt":
			return nil
		}
		found++
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if diff := cmp.Diff(string(data), formatted(t, string(data))); diff != "" {
			t.Errorf("%s needs btgen fmt -w (-is +should be):\n%s", path, diff)
		}
		return nil
	})
	if err != nil || found == 0 {
		t.Fatalf("found %d files: %v", found, err)
	}
}
