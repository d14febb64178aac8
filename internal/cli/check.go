package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/gen"
)

func checkCommand() *cobra.Command {
	var (
		load   loadFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "check [paths]",
		Short: "Report the mistakes in .bt files",
		Long: `Check reports what gen would, and writes nothing. It does not look at whether
the generated files are up to date: "btgen gen --check" does.

` + pathsHelp,
		Example: `  btgen check ./...
  btgen check --json guard.bt
  btgen check --explain guard.bt`,
		ValidArgsFunction: completePaths,
		RunE: run(func(cmd *cobra.Command, paths []string) error {
			result, err := load.generate(cmd, paths)
			if err != nil {
				return err
			}
			if !asJSON {
				if err := printPlaces(cmd.OutOrStdout(), result.Places); err != nil {
					return err
				}
				return stderr(cmd).problems(result.Diagnostics)
			}
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetEscapeHTML(false) // or every => would be =\u003e
			encoder.SetIndent("", "  ")
			return errors.Join(encoder.Encode(result.Diagnostics), verdict(result.Diagnostics))
		}),
	}
	load.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print errors and warnings to standard output as a JSON array")
	cmd.Flags().BoolVar(&load.explain, "explain", false, "say where agents sleep, and what keeps them awake")
	cmd.MarkFlagsMutuallyExclusive("json", "explain")
	return cmd
}

func printPlaces(w io.Writer, places []gen.Place) error {
	var text strings.Builder
	for k, p := range places {
		if k == 0 || p.Tree != places[k-1].Tree || p.File != places[k-1].File {
			fmt.Fprintf(&text, "tree %s in %s\n", p.Tree, diag.Printable(p.File))
		}
		fmt.Fprintf(&text, "    %s\n", diag.Printable(p.Source+": "+p.Node+": "+p.Text))
	}
	_, err := io.WriteString(w, text.String())
	return err
}
