package bt

import (
	"fmt"
	"hash/fnv"
	"strings"
	"unicode"
)

// digest tells plugged trees apart by what is written, since a program may build one for each agent.
type digest struct {
	layout  uint64 // equal for trees that differ only in their numbers, which are counted as one
	wording uint64 // equal for trees whose rows read the same
}

func (s *Shape) digest() digest {
	s.digestOnce.Do(func() {
		layout, wording := fnv.New64a(), fnv.New64a()
		_, _ = fmt.Fprintf(layout, "%q", s.Name) // a hash never fails
		for _, n := range s.Nodes {
			_, _ = fmt.Fprintf(layout, "%d %d %q", n.Parent, n.Flags, []string{n.Kind, n.Source, withoutNumbers(n.When), withoutNumbers(n.Name)})
			_, _ = fmt.Fprintf(wording, "%q", []string{n.When, n.Name, n.Text})
		}
		s.digested = digest{layout.Sum64(), wording.Sum64()}
	})
	return s.digested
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
