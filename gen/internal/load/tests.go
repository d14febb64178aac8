package load

import (
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/syntax"
)

// addTests gives the trees of x_test.bt files their packages: p with its test files, and p_test.
func (p *Package) addTests(files []*syntax.File, external []goFile) {
	inside := &Package{Name: p.Name, Path: p.Path, goFiles: p.goFiles, Files: slices.Clone(p.Files), outside: p.outside}
	// Only a path below p's may import what is internal to p.
	beside := &Package{Name: p.Name + "_test", Path: p.Path + "/_test", goFiles: external}
	for _, file := range files {
		if p.joins(file, external) {
			inside.Files = append(inside.Files, file)
		} else {
			beside.Files = append(beside.Files, file)
		}
	}
	for _, test := range []*Package{inside, beside} {
		if !slices.ContainsFunc(test.Files, isTest) {
			continue
		}
		test.Dir, test.Fset, test.loader, test.tested = p.Dir, p.Fset, p.loader, p
		test.outputs, test.unreadable = p.outputs, p.unreadable || p.testsUnreadable
		test.Problems.Merge(p.testProblems)
		p.tests = append(p.tests, test)
	}
}

// joins reports whether x_test.bt belongs to the package itself. It goes with x_test.go,
// and without that file it is external only if all tests are.
func (p *Package) joins(file *syntax.File, external []goFile) bool {
	twin := func(g goFile) bool { return g.name == strings.TrimSuffix(baseName(file), SourceSuffix)+".go" }
	if slices.ContainsFunc(external, twin) {
		return false
	}
	return len(external) == 0 || slices.ContainsFunc(p.goFiles, func(g goFile) bool { return g.test })
}

func isTest(file *syntax.File) bool { return strings.HasSuffix(file.Name, testSourceSuffix) }

// Generates reports whether this package, in this build, is the one to generate a file of Files.
func (p *Package) Generates(file *syntax.File) bool {
	return isTest(file) == (p.tested != nil) && !p.leftAlone[file]
}

// FollowsErrors reports whether p holds the tests of a package with errors, and so would only repeat them.
func (p *Package) FollowsErrors() bool { return p.tested != nil && p.tested.Problems.Errors() > 0 }
