// Package docs holds the manual. Its tests keep the manual true to the code.
package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// pages returns the text of the README and of each page, by path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, path := range append(paths, "../README.md") {
		texts[path] = read(t, path)
	}
	return texts
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return string(text)
}

// significant returns the lines that are not blank, with their spacing made uniform.
func significant(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

var codeBlock = regexp.MustCompile("(?ms)(?:^<!-- from: (\\S+) -->\n)?^```(\\w*)\n(.*?)^```$")

// A block of Go or of the tree language is an excerpt of a file that other tests compile and run.
// A comment above the block names the file, and a line "// ..." skips ahead in it.
func TestCodeIsQuotedFromTestedFiles(t *testing.T) {
	for page, text := range pages(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			source, language, code := block[1], block[2], block[3]
			if source == "" {
				if language == "go" || language == "bt" {
					t.Errorf("%s: this block does not say which file it is from:\n%s", page, code)
				}
				continue
			}
			rest := significant(read(t, filepath.Join("..", source)))
			for part := range strings.SplitSeq(code, "// ...\n") {
				quoted := significant(part)
				for len(rest) >= len(quoted) && !slices.Equal(rest[:len(quoted)], quoted) {
					rest = rest[1:]
				}
				if len(rest) < len(quoted) {
					t.Errorf("%s: %s does not have:\n%s", page, source, part)
					break
				}
				rest = rest[len(quoted):]
			}
		}
	}
}

var (
	link       = regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)\s]+))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlugs = regexp.MustCompile(`[^\w -]`)
	inlineCode = regexp.MustCompile("`[^`\n]*`")
)

func TestLinksLeadSomewhere(t *testing.T) {
	for page, text := range pages(t) {
		prose := inlineCode.ReplaceAllString(codeBlock.ReplaceAllString(text, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s: %s has no heading %q", page, target, anchor)
			}
		}
	}
}

func anchors(text string) (slugs []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		slugs = append(slugs, strings.ReplaceAll(notInSlugs.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return slugs
}
