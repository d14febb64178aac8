package cli

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"go/build"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/tools/txtar"
)

//go:embed starter.txtar
var starter []byte

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [dir]",
		Short: "Start with a small working tree",
		Long: `Init writes a small tree, its leaves, a test and the go:generate directive into
dir, by default the current directory. The files join the Go package that is
there, or start one named after the directory.

If any of the files exists, init writes none of them.`,
		Example:           "  btgen init ./ai",
		Args:              argumentCount(0, 1, "one directory"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: run(func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = filepath.Clean(args[0])
			}
			paths, err := writeStarter(dir)
			for _, path := range paths {
				fmt.Fprintln(cmd.OutOrStdout(), "wrote", path)
			}
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), nextSteps(dir))
			return err
		}),
	}
}

func nextSteps(dir string) string {
	where := "Next"
	if dir != "." {
		where = "Next, in " + dir
	}
	return "\n" + where + `:

    go generate
    go test

If go.mod does not have btgen as a tool yet, btgen's README shows how to add it.
`
}

// writeStarter returns the paths that it wrote.
func writeStarter(dir string) (paths []string, err error) {
	files := txtar.Parse(starter).Files
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s already exists, so nothing was written", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	name, err := packageName(dir, "guard")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if err := create(path, bytes.ReplaceAll(file.Data, []byte("PACKAGE"), []byte(name))); err != nil {
			return paths, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// create fails if the file has appeared since we looked.
func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// packageName returns the name of the package in dir, or makes one from dir's own name.
func packageName(dir, otherwise string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	// A package with errors still has a name.
	if pkg, _ := build.ImportDir(dir, 0); pkg.Name != "" {
		return pkg.Name, nil
	}
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, filepath.Base(dir))
	// What we write has no func main.
	if !token.IsIdentifier(name) || name == "main" {
		name = otherwise
	}
	return name, nil
}
