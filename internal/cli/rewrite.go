package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// rewrite changes a file in place, as gofmt does, so that its owner, its mode and the links to it stay.
// Until that is done, a copy of the old text lies beside it.
func rewrite(path string, old, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	backup, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.orig")
	if err != nil {
		return errors.Join(err, file.Close())
	}
	if err := errors.Join(fill(backup, old), backup.Close()); err != nil {
		return errors.Join(err, file.Close(), os.Remove(backup.Name()))
	}
	if err = fill(file, text); err != nil && fill(file, old) != nil {
		return errors.Join(fmt.Errorf("%w; the old text is in %s", err, backup.Name()), file.Close())
	}
	return errors.Join(err, file.Close(), os.Remove(backup.Name()))
}

// fill makes text all that a file holds. It truncates last, so a full disk still has room for what was there.
func fill(file *os.File, text []byte) error {
	if _, err := file.WriteAt(text, 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(text))), file.Sync())
}
