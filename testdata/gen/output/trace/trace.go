// Package trace records what leaves are called with.
package trace

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

type Log struct{ lines []string }

func (l *Log) Add(values ...any) {
	l.lines = append(l.lines, strings.TrimSpace(fmt.Sprintln(values...)))
}

func (l *Log) Want(t *testing.T, lines ...string) {
	t.Helper()
	if !slices.Equal(l.lines, lines) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(l.lines, "\n"), strings.Join(lines, "\n"))
	}
}

func (l *Log) WantInAnyOrder(t *testing.T, lines ...string) {
	t.Helper()
	slices.Sort(l.lines)
	l.Want(t, slices.Sorted(slices.Values(lines))...)
}
