package cli

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/btgen/btgen/dsl/format"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen"
)

func fmtCommand() *cobra.Command {
	var f formatter
	cmd := &cobra.Command{
		Use:        "fmt [paths]",
		SuggestFor: []string{"format"},
		Short:      "Format .bt files",
		Long: `Fmt gives .bt files one layout and keeps their comments, as gofmt does for Go.
Without flags it prints the result and changes nothing.

A path is a .bt file, or a directory, which stands for all the files below it.
Without a path, fmt reads standard input.`,
		Example: `  btgen fmt -w .
  btgen fmt -d ./...
  btgen fmt < guard.bt`,
		Args: func(_ *cobra.Command, paths []string) error {
			if f.write && len(paths) == 0 {
				return errors.New(`-w cannot write to standard input: name a path, such as "."`)
			}
			return nil
		},
		ValidArgsFunction: completePaths,
		RunE: run(func(cmd *cobra.Command, paths []string) error {
			f.out = stdout(cmd)
			if len(paths) == 0 {
				text, err := syntax.Read(cmd.InOrStdin())
				if err != nil {
					return err
				}
				return f.format("<standard input>", text)
			}
			var errs []error
			for _, path := range paths {
				errs = append(errs, f.formatAll(path))
			}
			return errors.Join(errs...)
		}),
	}
	cmd.Flags().BoolVarP(&f.list, "list", "l", false, "print the names of the files whose layout differs")
	cmd.Flags().BoolVarP(&f.write, "write", "w", false, "rewrite the files whose layout differs")
	cmd.Flags().BoolVarP(&f.diff, "diff", "d", false, "print a diff, and exit 1 if there is one")
	return cmd
}

// formatter does what the flags of fmt ask for.
type formatter struct {
	list, write, diff bool
	out               printer
}

// formatAll formats the files at or below path, and goes on past those that it cannot.
func (f *formatter) formatAll(path string) error {
	if isDir(path) {
		path = filepath.Join(path, "...")
	}
	files, err := gen.Find("", []string{path})
	errs := []error{err}
	for _, file := range files {
		text, err := syntax.ReadFile(file)
		if err == nil {
			err = f.format(file, text)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (f *formatter) format(path string, text []byte) error {
	formatted, err := format.Source(path, text)
	if err != nil {
		return err
	}
	if !f.list && !f.write && !f.diff {
		_, err := f.out.Write(formatted)
		return err
	}
	if bytes.Equal(text, formatted) {
		return nil
	}
	var errs []error
	if f.list {
		_, err := fmt.Fprintln(f.out, path)
		errs = append(errs, err)
	}
	if f.write {
		errs = append(errs, rewrite(path, text, formatted))
	}
	if f.diff {
		name := filepath.ToSlash(path)
		errs = append(errs, f.out.diff(udiff.Unified(name+".orig", name, string(text), string(formatted))), errReported)
	}
	return errors.Join(errs...)
}
