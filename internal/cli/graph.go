package cli

import (
	"cmp"
	"context"
	"fmt"
	"go/build"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/graph"
)

func graphCommand() *cobra.Command {
	var (
		load   loadFlags
		format = formatFlag{graph.Formats[0]}
		fold   bool
		only   string
	)
	cmd := &cobra.Command{
		Use:   "graph FILE",
		Short: "Draw trees as text, Mermaid, DOT or SVG",
		Long: `Graph draws the trees of a .bt file to standard output, or its subtrees if it
has no tree. Subtrees and kinds may come from the .bt files beside it, and
subtrees from the libraries that it imports.

It reads no Go, so a tree can be drawn before its leaves are written.`,
		Example: `  btgen graph guard.bt
  btgen graph --format svg guard.bt > guard.svg
  btgen graph --format mermaid --fold --tree Guard guard.bt`,
		Args:              argumentCount(1, 1, "one .bt file"),
		ValidArgsFunction: completePaths,
		RunE: run(func(cmd *cobra.Command, args []string) error {
			trees, problems, err := readShapes(cmd.Context(), args[0], only, load)
			if err != nil {
				return err
			}
			if err := stderr(cmd).problems(problems); err != nil {
				return err
			}
			document := format.Draw(trees, fold)
			if excess := format.Excess(document); excess != "" {
				cmd.PrintErrf("btgen: warning: %s: draw less with --fold or --tree, or use --format svg\n", excess)
			}
			_, err = cmd.OutOrStdout().Write(document)
			return err
		}),
	}
	load.register(cmd)
	cmd.Flags().VarP(&format, "format", "f", "one of "+formatNames())
	cmd.Flags().BoolVar(&fold, "fold", false, "draw each subtree as one node")
	cmd.Flags().StringVar(&only, "tree", "", "draw only the tree or subtree of this `name`")
	completeFlag(cmd, "format", completeFormats)
	completeFlag(cmd, "tree", cobra.NoFileCompletions)
	return cmd
}

// readShapes returns the trees to draw from the file at path.
func readShapes(ctx context.Context, path, only string, load loadFlags) ([]*dsl.Tree, diag.Problems, error) {
	if isDir(path) {
		return nil, nil, fmt.Errorf("%s is a directory: name one .bt file", path)
	}
	sources := diag.NewSources()
	var problems, elsewhere diag.List
	data, err := syntax.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	file := syntax.Parse(sources, path, data, &problems)
	others, err := parseTrees(sources, filepath.Dir(path), filepath.Base(path), load, &elsewhere)
	if err != nil {
		return nil, nil, err
	}
	names, err := chooseShapes(file, only)
	if err != nil && problems.Errors() == 0 {
		return nil, nil, err
	}
	trees, found := dsl.Shapes(file, others, names, newShapeBinder(ctx, filepath.Dir(path), load, sources, &elsewhere))
	if problems.Merge(found); len(trees) < len(names) && problems.Errors() == 0 {
		problems.Merge(elsewhere) // a tree needs what could not be parsed there
	}
	return trees, problems.Resolve(sources), nil
}

// parseTrees parses the .bt files of a directory that are part of the build, but for one.
func parseTrees(sources *diag.Sources, dir, except string, load loadFlags, problems *diag.List) (files []*syntax.File, err error) {
	paths, err := gen.Find("", []string{dir})
	if err != nil {
		return nil, err
	}
	for _, sibling := range paths {
		if filepath.Base(sibling) == except {
			continue
		}
		data, err := syntax.ReadFile(sibling)
		if err != nil {
			return nil, err
		}
		var found diag.List
		if file := syntax.Parse(sources, sibling, data, &found); inBuild(file, load) {
			files = append(files, file)
			problems.Merge(found)
		}
	}
	return files, nil
}

// inBuild asks go/build about a Go file with the same constraint.
func inBuild(file *syntax.File, load loadFlags) bool {
	target := build.Default
	target.BuildTags, target.GOOS, target.GOARCH = load.tagList(), cmp.Or(load.goos, target.GOOS), cmp.Or(load.goarch, target.GOARCH)
	target.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(file.Constraint + "\n\npackage p")), nil
	}
	matches, _ := target.MatchFile("", "tree.go") // the parser has checked the constraint
	return matches
}

func chooseShapes(file *syntax.File, only string) ([]string, error) {
	var trees, subtrees []string
	for _, tree := range file.Trees {
		trees = append(trees, tree.Name.Name)
	}
	for _, subtree := range file.Subtrees {
		subtrees = append(subtrees, subtree.Name.Name)
	}
	switch all := slices.Concat(trees, subtrees); {
	case len(all) == 0:
		return nil, fmt.Errorf("%s has no tree to draw", file.Name)
	case slices.Contains(all, only):
		return []string{only}, nil
	case only != "":
		return nil, fmt.Errorf("%s has no tree or subtree %q%s", file.Name, only, diag.Suggest(only, all))
	case len(trees) == 0:
		return subtrees, nil
	}
	return trees, nil
}

// formatFlag is a pflag.Value, so that an unknown format is wrong usage.
type formatFlag struct{ graph.Format }

func (f *formatFlag) String() string { return f.Name }
func (f *formatFlag) Type() string   { return "format" }

func (f *formatFlag) Set(name string) error {
	k := slices.IndexFunc(graph.Formats, func(format graph.Format) bool { return strings.EqualFold(format.Name, name) })
	if k < 0 {
		return fmt.Errorf("the formats are %s", formatNames())
	}
	f.Format = graph.Formats[k]
	return nil
}

func formatNames() string {
	var names []string
	for _, format := range graph.Formats {
		names = append(names, format.Name)
	}
	return strings.Join(names, ", ")
}

func completeFormats(*cobra.Command, []string, string) (choices []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, format := range graph.Formats {
		choices = append(choices, cobra.CompletionWithDesc(format.Name, format.Summary))
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
