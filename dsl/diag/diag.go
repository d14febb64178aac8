// Package diag reports mistakes in trees: where each is, what is wrong, and how to fix it.
package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Diagnostic is a mistake as a check finds it.
type Diagnostic struct {
	Pos     token.Pos // token.NoPos for a tree that was not written as text
	End     token.Pos // or token.NoPos for the end of the argument or the token that begins at Pos
	Warning bool
	Message string
	Fix     string // may have several lines
	Notes   []Note // how the check got there, innermost first
	Edits   []Edit // alternatives, each of which carries out the fix
}

// Note is a second place that helps to understand a Diagnostic.
type Note struct {
	Pos     token.Pos
	Message string
}

// Errorf returns an error with no fix.
func Errorf(pos token.Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// WithFix returns d with a fix.
func (d Diagnostic) WithFix(format string, args ...any) Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

// Max is the most errors, and the most warnings, that a List keeps. It counts the rest.
const Max = 50

// List collects diagnostics. The zero value is empty.
type List struct {
	kept             []Diagnostic
	errors, warnings int
	seen             map[identity]bool
}

type identity struct {
	pos     token.Pos
	message string
}

// Add adds d, unless the list has the same message at the same place.
func (l *List) Add(d Diagnostic) {
	key := identity{d.Pos, d.Message}
	if l.seen[key] {
		return
	}
	if l.seen == nil {
		l.seen = map[identity]bool{}
	}
	l.seen[key] = true
	count := &l.errors
	if d.Warning {
		count = &l.warnings
	}
	if *count++; *count <= Max {
		l.kept = append(l.kept, d)
	}
}

// Merge adds all of another list.
func (l *List) Merge(other List) {
	for _, d := range other.kept {
		l.Add(d)
	}
	l.errors += max(0, other.errors-Max)
	l.warnings += max(0, other.warnings-Max)
}

// Errors returns how many errors have been added, whether kept or not.
func (l *List) Errors() int { return l.errors }

// Resolve returns the diagnostics in the order of the text, with their lines.
func (l *List) Resolve(sources *Sources) Problems {
	problems := make(Problems, 0, len(l.kept)+1)
	for _, d := range l.kept {
		problems = append(problems, sources.resolve(d))
	}
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	if omitted := l.errors + l.warnings - len(l.kept); omitted > 0 {
		problems = append(problems, Problem{Warning: l.errors <= Max, Message: fmt.Sprintf("and %d more", omitted)})
	}
	return problems
}

// Nearest returns the candidate that name is most likely a slip for, or "".
func Nearest(name string, candidates []string) (nearest string) {
	const longest = 100 // edit distance is quadratic
	if len(name) > longest {
		return ""
	}
	length := utf8.RuneCountInString(name)
	best := length/3 + 2
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; len(candidate) > longest || max(gap, -gap) > best {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < length && (distance < best || distance == best && nearest != "" && candidate < nearest) {
			nearest, best = candidate, distance
		}
	}
	return nearest
}

// Suggest returns `: did you mean "nearest"?` to end a message with, or "".
func Suggest(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf(": did you mean %q?", nearest)
	}
	return ""
}
