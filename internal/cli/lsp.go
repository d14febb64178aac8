package cli

import (
	"github.com/spf13/cobra"

	"github.com/btgen/btgen/gen/analysis"
	"github.com/btgen/btgen/internal/lsp"
)

func lspCommand() *cobra.Command {
	var load loadFlags
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run a language server for .bt files",
		Long: `Lsp speaks the Language Server Protocol over standard input and output. An
editor starts it, and gets problems as you type, fixes, completion, hover,
definitions, references, renaming and formatting. It writes no file itself.`,
		Args:              argumentCount(0, 0, "no arguments"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: run(func(cmd *cobra.Command, _ []string) error {
			return lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), lsp.Config{
				Build:   analysis.Build{Tags: load.tagList(), GOOS: load.goos, GOARCH: load.goarch},
				Version: version(), Log: cmd.ErrOrStderr(),
			})
		}),
	}
	load.register(cmd)
	return cmd
}
