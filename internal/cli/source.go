package cli

import (
	"io"
	"os"

	"github.com/btgen/btgen/dsl/syntax"
)

// readSource reads no more than it takes for the parser to tell that a file is too large.
func readSource(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, syntax.MaxSize+1))
}

func readSourceFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readSource(file)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
