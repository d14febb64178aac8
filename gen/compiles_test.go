package gen_test

import (
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/gen/internal/emit"
	"github.com/btgen/btgen/internal/usermodule"
)

var (
	firstSeed    = flag.Uint64("seed", 1, "the seed of the first random package")
	packageCount = flag.Uint64("packages", 8, "how many random packages to compile")
)

// Random packages are full of mistakes. Each line that btgen objects to is taken out, and what is left
// must compile. A package is named after its seed, and -artifacts keeps them all.
func TestWhatPassesTheChecksCompiles(t *testing.T) {
	t.Parallel()
	m := module{t, t.ArtifactDir()}
	archive, err := txtar.ParseFile("../testdata/gen/random.txtar")
	m.must(err)
	rules, prelude, far := string(archive.Files[0].Data), string(archive.Files[1].Data), archive.Files[2]
	g, hostile := parseGrammar(rules), hostileNames(t, rules+prelude)

	texts, dirs := files{far.Name: string(far.Data)}, []string{}
	for seed := *firstSeed; seed < *firstSeed+*packageCount; seed++ {
		dir := fmt.Sprint("seed", seed)
		dirs = append(dirs, dir)
		for name, text := range randomPackage(seed, g, prelude, hostile) {
			texts[dir+"/"+name] = text
		}
	}
	m.must(usermodule.Create(t.Context(), m.dir, texts))
	for some := range slices.Chunk(dirs, 8) {
		m.generateWithoutMistakes(some, texts)
	}

	if passed := uint64(len(m.outputs()) / 2); passed < *packageCount*3/4 {
		t.Errorf("only %d of %d packages came to pass the checks", passed, *packageCount)
	}
	m.goCommand("vet", "./...")
	m.goCommand("build", "-gcflags=-N -l", "./...") // optimizing takes most of the time, and finds no errors
}

// generateWithoutMistakes blanks the lines that have errors until none is left. It removes a package with an error in a declaration.
func (m module) generateWithoutMistakes(dirs []string, texts files) {
	for len(dirs) > 0 {
		result := m.generate(gen.Config{Patterns: dirs})
		m.must(result.Write())
		for _, change := range result.Changes {
			dirs = without(dirs, filepath.Dir(change.Path))
		}
		for _, problem := range result.Diagnostics {
			name, dir := filepath.ToSlash(problem.File), filepath.Dir(problem.File)
			if problem.Warning || !slices.Contains(dirs, dir) {
				continue
			}
			lines := strings.Split(texts[name], "\n")
			if line := lines[problem.Line-1]; line != "" && (!strings.HasSuffix(line, ",") || strings.HasPrefix(line, "subtree ")) {
				m.Logf("given up: %s: %s", problem.Place, problem.Message)
				m.must(os.RemoveAll(m.path(dir)))
				dirs = without(dirs, dir)
				continue
			}
			lines[problem.Line-1] = ""
			texts[name] = strings.Join(lines, "\n")
			m.write(files{name: texts[name]})
		}
	}
}

func without(list []string, item string) []string {
	return slices.DeleteFunc(list, func(s string) bool { return s == item })
}

// hostileNames returns Go's predeclared names and those that the golden outputs use, less those that random packages need as they are.
func hostileNames(t *testing.T, needed string) []string {
	t.Helper()
	word, comment := regexp.MustCompile(`\w+`), regexp.MustCompile(`//.*|".*"|\.\w+`)
	names := types.Universe.Names()
	_, outputs := separate(readAll(t, goldenOutput))
	for _, text := range outputs {
		names = append(names, word.FindAllString(comment.ReplaceAllString(text, ""), -1)...)
	}
	kept := slices.Concat(word.FindAllString(needed, -1), emit.Predeclared, strings.Fields("init main Start End Enter Exit Holds value"))
	public := regexp.MustCompile(`.(Tree|Batch|Behavior)$`)
	names = slices.DeleteFunc(names, func(name string) bool {
		return !token.IsIdentifier(name) || slices.Contains(kept, name) || public.MatchString(name)
	})
	slices.Sort(names)
	return slices.Compact(names)
}
