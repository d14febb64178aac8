package nodes_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/runtime/dyn"
)

func spellings() []txtar.File {
	return must(txtar.ParseFile("../../testdata/migrating/spellings.txtar")).Files
}

// placeholder is what stands for any text in a spelling, once that has been quoted for a regular expression.
var placeholder = regexp.MustCompile(`\b(n|c|x|length|leaf|list)\b|name\\\(\\\)|(\\\.){3}`)

func TestEachSpellingDoesWhatIsClaimed(t *testing.T) {
	for _, example := range spellings() {
		t.Run(example.Name, func(t *testing.T) {
			lines := strings.SplitN(string(example.Data), "\n", 3)
			for _, foreign := range strings.Fields(strings.TrimPrefix(lines[0], "hint for:")) {
				if _, err := load("", foreign+" => { Succeed }"); !strings.Contains(withoutSource(err), " "+example.Name) {
					t.Errorf("%s gives %v", foreign, err)
				}
			}
			if !regexp.MustCompile(placeholder.ReplaceAllString(regexp.QuoteMeta(example.Name), ".+")).MatchString(lines[1]) {
				t.Errorf("the tree is not spelt so: %s", lines[1])
			}
			tree := dyn.NewTree(must(load("restarts", lines[1])))
			for _, step := range must(parseSteps(lines[2])) {
				if got, _ := tick(&tree, step.inputs, step.now); got != step.want {
					t.Fatalf("at %v: %s, want %s", step.now, got, step.want)
				}
			}
		})
	}
}

// withoutSource leaves out the line of the tree that a message quotes.
func withoutSource(err error) string {
	return regexp.MustCompile(`tree T.*`).ReplaceAllString(fmt.Sprint(err), "")
}

func TestEachSpellingInTheManualHasAnExample(t *testing.T) {
	page, examples := string(must(os.ReadFile("../../docs/migrating.md"))), spellings()
	tables := regexp.MustCompile(`(?m)^\| There \| Here \|.*\n(\|.*\n)+`).FindAllString(page, -1)
	if len(tables) == 0 {
		t.Fatal("the page has no tables")
	}
	for row := range strings.Lines(strings.Join(tables, "")) {
		for _, code := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(strings.Split(row, "|")[2], -1) {
			if !slices.ContainsFunc(examples, func(example txtar.File) bool { return example.Name == code[1] }) {
				t.Errorf("%s has no example", code[1])
			}
		}
	}
}
