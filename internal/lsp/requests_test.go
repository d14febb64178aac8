package lsp

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Each archive of testdata/requests is named after a request. Its files come in pairs: text for t.bt of the
// module in game.txtar, and the answers at each ‸ in it. They must not depend on how the text is saved.
func TestRequests(t *testing.T) {
	c := start(t, game(t))
	paths, _ := filepath.Glob("testdata/requests/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		request := requests[strings.TrimSuffix(filepath.Base(path), ".txtar")]
		for k := 0; k < len(archive.Files); k += 2 {
			input, golden := archive.Files[k], &archive.Files[k+1]
			for _, text := range []string{string(input.Data), byteOrderMark + strings.ReplaceAll(string(input.Data), "\n", "\r\n")} {
				got := c.answers(request, input.Name, text)
				if *update && text == string(input.Data) {
					golden.Data = []byte(got)
				}
				if diff := cmp.Diff(string(golden.Data), got); diff != "" {
					t.Errorf("%s, %s, %q (-want +got):\n%s", path, input.Name, text[:3], diff)
				}
			}
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

const tried = "t.bt"

// request describes the answer at a position. argument is the last word of the case's name.
type request func(c *client, at object, argument string) []string

func (c *client) answers(do request, name, text string) string {
	parts := strings.Split(text, "‸")
	c.set(tried, strings.Join(parts, ""))
	var lines []string
	if len(parts) == 1 {
		lines = do(c, c.document(tried), "")
	}
	for k := 1; k < len(parts); k++ {
		p := positionAfter(strings.Join(parts[:k], ""))
		lines = append(lines, strings.Replace(marked(c.texts[tried], span{p, p}), "«»", "‸", 1))
		for _, answer := range do(c, c.at(tried, p), name[strings.LastIndex(name, " ")+1:]) {
			for line := range strings.Lines(answer) {
				lines = append(lines, strings.TrimRight("    "+line, " \r\n"))
			}
		}
	}
	return strings.NewReplacer("\r", "", byteOrderMark, "").Replace(strings.Join(lines, "\n")) + "\n"
}

func (c *client) textOf(uri string) string {
	if text, open := c.texts[c.name(uri)]; open {
		return text
	}
	data, err := os.ReadFile(pathOf(uri))
	if err != nil {
		c.Fatal(err)
	}
	return string(data)
}

func (c *client) places(locations ...location) (lines []string) {
	for _, l := range locations {
		lines = append(lines, c.name(l.URI)+": "+marked(c.textOf(l.URI), l.Range))
	}
	return lines
}

// changes returns the lines that an edit adds, and then the errors that are left after it.
func (c *client) changes(edit workspaceEdit) (lines []string) {
	c.set(tried, c.texts[tried]) // so that the problems are newer than any file's closing
	original, before := c.texts[tried], c.problems(tried)
	for _, uri := range slices.Sorted(maps.Keys(edit.Changes)) {
		old := c.textOf(uri)
		changed := applied(old, edit.Changes[uri])
		if strings.Contains(old, "\r\n") && strings.Count(changed, "\n") != strings.Count(changed, "\r\n") {
			c.Errorf("an edit has mixed line ends: %q", changed)
		}
		for _, e := range udiff.Lines(strings.TrimPrefix(old, byteOrderMark), strings.TrimPrefix(changed, byteOrderMark)) {
			for line := range strings.Lines(e.New) {
				lines = append(lines, "  "+c.name(uri)+": "+strings.TrimSpace(line))
			}
		}
		if c.set(c.name(uri), changed); c.name(uri) != tried {
			defer c.close(c.name(uri))
		}
	}
	c.set(tried, c.texts[tried])
	if after := c.problems(tried); len(after) > max(len(before)-1, 0) {
		lines = append(lines, "  then: "+strings.SplitN(after[0].Message, "\n", 2)[0])
	}
	c.set(tried, original)
	return lines
}

var requests = map[string]request{
	"problems": func(c *client, _ object, _ string) (lines []string) {
		for _, d := range c.problems(tried) {
			lines = append(lines, marked(c.texts[tried], d.Range), fmt.Sprintf("    %d: %s", d.Severity, strings.SplitN(d.Message, "\n", 2)[0]))
			for _, r := range d.RelatedInformation {
				lines = append(lines, "    "+r.Message+": "+c.places(r.Location)[0])
			}
		}
		return lines
	},
	"completion": func(c *client, at object, argument string) []string {
		var labels []string
		for _, item := range ask[completionList](c, "textDocument/completion", at).Items {
			if labels = append(labels, item.Label); argument == "inserted" {
				labels[len(labels)-1] = fmt.Sprintf("%q in place of %s; %s\n", item.TextEdit.NewText, marked(c.texts[tried], item.TextEdit.Range), item.Detail)
			}
		}
		if argument == "inserted" {
			return labels
		}
		return []string{strings.Join(labels, ", ")}
	},
	"signature": func(c *client, at object, _ string) []string {
		help := ask[*signatureHelp](c, "textDocument/signatureHelp", at)
		if help == nil {
			return nil
		}
		s := help.Signatures[0]
		if help.ActiveParameter < len(s.Parameters) {
			label := s.Parameters[help.ActiveParameter].Label
			return []string{marked(s.Label, span{position{0, label[0]}, position{0, label[1]}})}
		}
		return []string{s.Label}
	},
	"hover": func(c *client, at object, _ string) []string {
		if h := ask[*hover](c, "textDocument/hover", at); h != nil {
			return []string{strings.NewReplacer("```go\n", "", "```bt\n", "", "\n```", "", "\n\n", "\n").Replace(h.Contents.Value)}
		}
		return nil
	},
	"definition": func(c *client, at object, _ string) []string {
		return c.places(ask[[]location](c, "textDocument/definition", at)...)
	},
	"references": func(c *client, at object, _ string) []string {
		return c.places(ask[[]location](c, "textDocument/references", at)...)
	},
	"rename": func(c *client, at object, name string) []string {
		at["newName"] = name
		edit, err := try[workspaceEdit](c, "textDocument/rename", at)
		if err != nil {
			return []string{"refused: " + strings.SplitN(err.Error(), "message: ", 2)[1]}
		}
		ask[span](c, "textDocument/prepareRename", at)
		return c.changes(edit)
	},
	"actions": func(c *client, at object, _ string) (lines []string) {
		for _, action := range ask[[]codeAction](c, "textDocument/codeAction", at) {
			lines = append(append(lines, action.Title), c.changes(action.Edit)...)
		}
		return lines
	},
	"outline": func(c *client, at object, _ string) (lines []string) {
		text := c.texts[tried]
		var list func(indent string, symbols []documentSymbol)
		list = func(indent string, symbols []documentSymbol) {
			for _, s := range symbols {
				lines = append(lines, fmt.Sprintf("%s%s, lines %d-%d: %s", indent, s.Name, s.Range.Start.Line+1, s.Range.End.Line+1, marked(text, s.SelectionRange)))
				list(indent+"    ", s.Children)
			}
		}
		list("", ask[[]documentSymbol](c, "textDocument/documentSymbol", at))
		for _, f := range ask[[]foldingRange](c, "textDocument/foldingRange", at) {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("fold %d-%d %s", f.StartLine+1, f.EndLine+1, f.Kind)))
		}
		var p position
		var painted []textEdit
		for five := range slices.Chunk(ask[semanticTokens](c, "textDocument/semanticTokens/full", at).Data, 5) {
			if p.Character += five[1]; five[0] > 0 {
				p = position{p.Line + five[0], five[1]}
			}
			end := position{p.Line, p.Character + five[2]}
			painted = append(painted, textEdit{span{p, p}, "KNFLSDC"[five[3]:][:1] + "«"}, textEdit{span{end, end}, "»"})
		}
		return append(lines, applied(text, painted), applied(text, ask[[]textEdit](c, "textDocument/formatting", at)))
	},
}
