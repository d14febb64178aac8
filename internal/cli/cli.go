// Package cli is the btgen command. It parses flags, calls the packages that do
// the work and prints what they return. It keeps no global state and never
// exits, so that it can be run inside another process.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitOK = iota
	exitInput
	exitUsage
)

// Run runs btgen with the arguments after its name, and returns the exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addBuiltinCommands(root)

	cmd, err := root.ExecuteC()
	if err == nil {
		return exitOK
	}
	if failed, ok := errors.AsType[failure](err); ok {
		newPrinter(stderr).error(failed.error)
		return exitInput
	}
	fmt.Fprintf(stderr, "btgen: %v\nRun \"%s --help\" for usage.\n", err, cmd.CommandPath())
	return exitUsage
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "btgen",
		Short: "Compile behaviour trees to Go",
		Long: `Btgen compiles behaviour trees, written in .bt files, to Go.

Put a .bt file beside the Go code that it drives, add this line to that code,
and run "go generate":

    //go:generate go tool btgen gen

The exit code is 0 on success, 1 for errors in the input and 2 for wrong usage.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(genCommand(), checkCommand(), fmtCommand(), graphCommand(), initCommand(), lspCommand(), importCommand())
	return root
}

// addBuiltinCommands adds cobra's help and completion. Left alone, they answer a wrong argument with exit code 0.
func addBuiltinCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	module := &info.Main
	if module.Replace != nil {
		module = module.Replace
	}
	if module.Version == "" {
		return "(devel) " + info.GoVersion
	}
	return module.Version + " " + info.GoVersion
}

// failure is an error from a command that was called correctly. Every other
// error comes from reading the command line.
type failure struct{ error }

// errReported fails a command that has already said why.
var errReported = errors.New("errors were reported")

func run(command func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := command(cmd, args); err != nil {
			return failure{err}
		}
		return nil
	}
}

// argumentCount refuses too few or too many arguments, in words that say what is wanted.
func argumentCount(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s takes %s, not %d", cmd.Name(), what, len(args))
		}
		return nil
	}
}

func stdout(cmd *cobra.Command) printer { return newPrinter(cmd.OutOrStdout()) }
func stderr(cmd *cobra.Command) printer { return newPrinter(cmd.ErrOrStderr()) }

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// completePaths offers .bt files and directories.
var completePaths = cobra.FixedCompletions([]string{"bt"}, cobra.ShellCompDirectiveFilterFileExt)

// completeFlag says what a shell offers as a flag's value.
func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err) // there is no such flag
	}
}
