package syntax

import (
	"io"
	"os"
)

// Read reads text for [Parse], and no more of it than it takes to tell that it is too large.
func Read(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, MaxSize+1))
}

// ReadFile is [Read] for the file at path.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file)
}
