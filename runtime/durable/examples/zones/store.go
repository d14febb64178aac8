package main

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"strings"

	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob" // for URLs such as s3://bucket, import that store's driver too
	"gocloud.dev/gcerrors"
)

// A store holds what is too large to pass through Temporal.
type store struct{ *blob.Bucket }

// openStore takes a bucket's URL, or a folder.
func openStore(ctx context.Context, where string) (s store, err error) {
	if strings.Contains(where, "://") {
		s.Bucket, err = blob.OpenBucket(ctx, where)
	} else {
		// With these options a blob is one file, which appears whole or not at all.
		s.Bucket, err = fileblob.OpenBucket(where, &fileblob.Options{CreateDir: true, NoTempDir: true, Metadata: fileblob.MetadataDontWrite})
	}
	return s, err
}

func put[T any](ctx context.Context, s store, name string, value T) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return s.WriteAll(ctx, name, data.Bytes(), &blob.WriterOptions{ContentType: "application/octet-stream"})
}

func get[T any](ctx context.Context, s store, name string) (value T, err error) {
	data, err := s.ReadAll(ctx, name)
	if err != nil {
		return value, err
	}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&value); err != nil {
		return value, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}

// remove accepts that an earlier attempt may have removed the blobs.
func (s store) remove(ctx context.Context, names ...string) error {
	for _, name := range names {
		if err := s.Delete(ctx, name); err != nil && gcerrors.Code(err) != gcerrors.NotFound {
			return err
		}
	}
	return nil
}
