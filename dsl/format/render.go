package format

import "strings"

const indentation = "    "

// renderer turns words into indented lines.
type renderer struct {
	lines []line
	text  []byte // of all the lines
	level int    // the indentation that an opening bracket takes as its own
	open  []bracket
}

type bracket struct {
	level int
	tall  bool // its items begin on the next line
}

// render returns the text of ws, unless that is over limit bytes.
func render(ws words, limit int) (text []byte, fits bool) {
	r := &renderer{lines: []line{{}}, open: []bracket{{level: -1, tall: true}}}
	for k := range ws {
		w := &ws[k]
		if !r.gap(w, k > 0 && ws[k-1].opens(), limit) {
			return nil, false
		}
		r.text = append(r.text, w.Text...)
		if top := len(r.open) - 1; w.closes() {
			r.level, r.open = r.open[top].level, r.open[:top]
		} else if w.opens() {
			r.open = append(r.open, bracket{r.level, ws[k+1].broken()})
		}
	}
	return join(r.lines, string(r.text), limit)
}

// levels returns the indentation of the comments before w and of w itself, should they begin a line.
func (r *renderer) levels(w *word) (comments, own int) {
	switch in := r.open[len(r.open)-1]; {
	case w.closes():
		return in.level + 1, in.level
	case w.item || w.outdent || !in.tall:
		return in.level + 1, in.level + 1
	default:
		return in.level + 2, in.level + 2
	}
}

// gap writes all that stands before the token of w, and reports whether the text is still within limit.
func (r *renderer) gap(w *word, afterOpener bool, limit int) bool {
	commentLevel, level := r.levels(w)
	blankOK := w.item || w.closes()
	for k, c := range w.comments {
		if w.comma && k == w.commaAt {
			r.text = append(r.text, ',')
		}
		first := afterOpener && k == 0
		r.separate(c.breaks, commentLevel, blankOK && !first, !first || !w.tight || c.endsLine())
		if current := &r.lines[len(r.lines)-1]; c.endsLine() && current.start < len(r.text) {
			current.columns[commentColumn] = len(r.text)
		}
		if !r.comment(c.text, limit) {
			return false
		}
	}
	if w.comma && w.commaAt == len(w.comments) {
		r.text = append(r.text, ',')
	}
	if w.Text != "" {
		commented := len(w.comments) > 0
		r.separate(w.breaks, level, w.item && (commented || !afterOpener), !w.tight || w.comma || commented && !w.closes())
	}
	if w.column {
		r.lines[len(r.lines)-1].columns[valueColumn] = len(r.text)
	}
	return true
}

// separate begins a new line or writes a space, or neither.
func (r *renderer) separate(breaks, level int, blankOK, space bool) {
	switch {
	case len(r.text) == 0:
	case breaks > 0:
		r.lines = append(r.lines, line{start: len(r.text), level: level, blankBefore: blankOK && breaks > 1})
		r.level = level
	case space:
		r.text = append(r.text, ' ')
	}
}

// comment writes a comment, whose later lines move with its first. It reports whether the text is still within limit.
func (r *renderer) comment(text string, limit int) bool {
	margin := strings.Repeat(indentation, r.lines[len(r.lines)-1].level)
	for k, row := range commentRows(text) {
		if k > 0 {
			if r.text = append(r.text, '\n'); row != "" {
				r.text = append(r.text, margin...)
			}
		}
		if r.text = append(r.text, row...); len(r.text) > limit {
			return false
		}
	}
	return true
}

// commentRows splits a comment into lines, with the later ones indented as if the first began a line.
func commentRows(text string) []string {
	rows := strings.Split(text, "\n")
	least, starred := len(text)*len(indentation), true
	for k, row := range rows {
		row = strings.TrimRight(row, " \t")
		if body := strings.TrimLeft(row, " \t"); k > 0 && body != "" {
			margin := strings.ReplaceAll(row[:len(row)-len(body)], "\t", indentation)
			row, least, starred = margin+body, min(least, len(margin)), starred && body[0] == '*'
		}
		rows[k] = row
	}
	hang := "   " // under the first word
	if starred {
		hang = " "
	} else if last := rows[len(rows)-1]; last[min(least, len(last)):] == "*/" {
		hang = ""
	}
	for k, row := range rows {
		if k > 0 && row != "" {
			rows[k] = hang + row[least:]
		}
	}
	return rows
}
