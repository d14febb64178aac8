package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/internal/importer"
)

func importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE DIR",
		Short: "Convert trees from the behavior3 editor",
		Long: `Import reads a tree, a project or a .b3 file that the behavior3 editor has saved.
It writes a .bt file for each tree into DIR, and a Go file with an agent type and
a stub for each custom node. Built-in nodes keep the meaning that they have in
behavior3go. Where they cannot, a note says so, here and above that line.

Run it again after a change in the editor: it updates the trees, and adds the
stubs that are missing. It never changes a file that you have edited.`,
		Example: "  btgen import monsters.b3 ./ai",
		Args:    argumentCount(2, 2, "a file and a directory"),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return []cobra.Completion{"b3", "json"}, cobra.ShellCompDirectiveFilterFileExt
			}
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: run(func(cmd *cobra.Command, args []string) error {
			dir := filepath.Clean(args[1])
			name, err := packageName(dir, "trees")
			if err != nil {
				return err
			}
			plan, err := importer.Prepare(importer.Config{File: args[0], Dir: dir, Package: name})
			if err != nil {
				return err
			}
			err = plan.Write(func(c importer.Change) { fmt.Fprintln(cmd.OutOrStdout(), c.Action, c.Path) })
			if err != nil {
				return err
			}
			if len(plan.Changes) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), dir, "is up to date")
			}
			messages := stderr(cmd)
			for _, note := range plan.Notes {
				fmt.Fprintf(messages, "%s:%d: %s %s\n", note.Path, note.Line, messages.paint("note:", partColors[diag.WarningPart]...), note.Text)
			}
			return errors.Join(plan.Conflicts...)
		}),
	}
}
