package lsp

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestChangesKeepUpWithAnEditor(t *testing.T) {
	pieces := []string{"a", "é", "語", "😀", "\t", "\r\n", "\r\n", "bc"}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var theirs []string
		bom := strings.Repeat(byteOrderMark, random.IntN(2))
		ours := newText(bom)
		for range 20 {
			from := random.IntN(len(theirs) + 1)
			to := min(len(theirs), from+random.IntN(3))
			added := []string{pieces[random.IntN(len(pieces))], pieces[random.IntN(len(pieces))]}
			part := span{positionAfter(bom + strings.Join(theirs[:from], "")), positionAfter(bom + strings.Join(theirs[:to], ""))}
			if got := ours.span(ours.offset(part.Start), ours.offset(part.End)); got != part {
				t.Fatalf("seed %d: in %q, %v comes back as %v", seed, ours.content, part, got)
			}
			ours = ours.changed(part, strings.Join(added, ""))
			theirs = append(theirs[:from:from], append(added, theirs[to:]...)...)
			if want := strings.ReplaceAll(strings.Join(theirs, ""), "\r", ""); ours.content != want || ours.bom != (bom != "") {
				t.Fatalf("seed %d: got %q, want %q", seed, ours.content, want)
			}
		}
	}
}
