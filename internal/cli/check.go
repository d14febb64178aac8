package cli

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"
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
  btgen check --json guard.bt`,
		ValidArgsFunction: completePaths,
		RunE: run(func(cmd *cobra.Command, paths []string) error {
			result, err := load.generate(cmd, paths)
			if err != nil {
				return err
			}
			if !asJSON {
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
	return cmd
}
