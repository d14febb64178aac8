package state

import (
	"fmt"
	"hash/fnv"
	"strings"
	"unicode"
)

// Digest tells plugged trees apart by what is written, since a program may build one for each agent.
type Digest struct {
	Layout  uint64 // equal for trees that differ only in their numbers, which are counted as one
	Wording uint64 // equal for trees whose rows read the same
}

// Digest returns the tree's digest.
func (l *Layout) Digest() Digest {
	l.digestOnce.Do(func() {
		layout, wording := fnv.New64a(), fnv.New64a()
		_, _ = fmt.Fprintf(layout, "%q", l.Shape.Name) // a hash never fails
		for _, n := range l.Shape.Nodes {
			_, _ = fmt.Fprintf(layout, "%d %d %q", n.Parent, n.Flags, []string{n.Kind, n.Source, withoutNumbers(n.When), withoutNumbers(n.Name)})
			_, _ = fmt.Fprintf(wording, "%q", []string{n.When, n.Name, n.Text})
		}
		l.digest = Digest{layout.Sum64(), wording.Sum64()}
	})
	return l.digest
}

// withoutNumbers drops each word that begins with a digit, such as 12, 0.5 or 1m30s.
func withoutNumbers(text string) string {
	var inWord, inNumber bool
	return strings.Map(func(r rune) rune {
		continues := inWord
		inWord = r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r)
		if inNumber = inWord && (inNumber || !continues && unicode.IsDigit(r)); inNumber {
			return -1
		}
		return r
	}, text)
}
