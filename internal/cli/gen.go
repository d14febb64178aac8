package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/btgen/btgen/gen"
)

const pathsHelp = `A path is a .bt file, a directory, or a directory and all below it, as in
"./...". The default is the current directory.`

func genCommand() *cobra.Command {
	var (
		load  loadFlags
		check bool
	)
	cmd := &cobra.Command{
		Use:        "gen [paths]",
		SuggestFor: []string{"generate"},
		Short:      "Generate Go from .bt files",
		Long: `Gen compiles each name.bt to name_bt.go, and removes the generated files whose
.bt file is gone. It prints nothing on success. A package with an error keeps
the output that it has, and a file that btgen did not write is never touched.

` + pathsHelp,
		Example: `  btgen gen
  btgen gen --tags server ./ai
  btgen gen --goos windows ./ai
  btgen gen --check ./...`,
		ValidArgsFunction: completePaths,
		RunE: run(func(cmd *cobra.Command, paths []string) error {
			result, err := load.generate(cmd, paths)
			if err != nil {
				return err
			}
			invalid := stderr(cmd).problems(result.Diagnostics)
			if check {
				return errors.Join(invalid, showChanges(stdout(cmd), result.Changes))
			}
			return errors.Join(invalid, result.Write())
		}),
	}
	load.register(cmd)
	cmd.Flags().BoolVar(&check, "check", false, "write nothing; print a diff and exit 1 if a generated file is out of date")
	return cmd
}

func showChanges(out printer, changes []gen.Change) error {
	var errs []error
	for _, change := range changes {
		state := "is stale"
		switch {
		case change.Old == nil:
			state = "is missing"
		case change.New == nil:
			state = "has no .bt file"
		}
		errs = append(errs, out.diff(change.Diff()), fmt.Errorf("%s %s: run btgen gen", change.Path, state))
	}
	return errors.Join(errs...)
}

// loadFlags are the flags that say how to load Go packages.
type loadFlags struct {
	tags, goos, goarch string
	explain            bool
}

func (f *loadFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.tags, "tags", "", "a comma-separated `list` of build tags, as for go build")
	// In the environment, these would have "go tool" build btgen itself for that system.
	cmd.Flags().StringVar(&f.goos, "goos", "", "the `system` to build for, in place of GOOS")
	cmd.Flags().StringVar(&f.goarch, "goarch", "", "the `architecture` to build for, in place of GOARCH")
	for _, name := range []string{"tags", "goos", "goarch"} {
		completeFlag(cmd, name, cobra.NoFileCompletions)
	}
}

func (f *loadFlags) tagList() []string { return strings.Fields(strings.ReplaceAll(f.tags, ",", " ")) }

func (f *loadFlags) generate(cmd *cobra.Command, paths []string) (*gen.Result, error) {
	return gen.Generate(cmd.Context(), gen.Config{Patterns: paths, Tags: f.tagList(), GOOS: f.goos, GOARCH: f.goarch, Explain: f.explain})
}
