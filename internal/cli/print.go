package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-colorable"
	"github.com/mattn/go-isatty"

	"github.com/btgen/btgen/dsl/diag"
)

// printer writes to one stream, in colour if that stream is a terminal. Package color
// would decide for all streams by standard output, and so put colour into "2> log".
type printer struct {
	io.Writer
	colored bool
}

func newPrinter(w io.Writer) printer {
	file, ok := w.(*os.File)
	if !ok || !isatty.IsTerminal(file.Fd()) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return printer{Writer: w}
	}
	return printer{colorable.NewColorable(file), true}
}

func (p printer) paint(text string, attributes ...color.Attribute) string {
	if !p.colored || len(attributes) == 0 {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

var partColors = map[diag.Part][]color.Attribute{
	diag.PlacePart:   {color.Bold},
	diag.ErrorPart:   {color.Bold, color.FgRed},
	diag.WarningPart: {color.Bold, color.FgYellow},
	diag.FixPart:     {color.Bold, color.FgGreen},
}

// problems prints problems, and returns their verdict.
func (p printer) problems(problems diag.Problems) error {
	_, err := io.WriteString(p, problems.Render(func(part diag.Part, text string) string {
		return p.paint(text, partColors[part]...)
	}))
	return errors.Join(err, verdict(problems))
}

// verdict fails a command whose problems, already shown, are more than warnings.
func verdict(problems diag.Problems) error {
	if problems.Failed() {
		return errReported
	}
	return nil
}

// error prints each of the errors joined in err that has not been reported yet.
func (p printer) error(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			p.error(part)
		}
	} else if problems, ok := errors.AsType[diag.Problems](err); ok {
		_ = p.problems(problems) // there is nowhere left to complain
	} else if !errors.Is(err, errReported) {
		fmt.Fprintln(p, "btgen:", p.paint(err.Error(), partColors[diag.ErrorPart]...))
	}
}

var diffColors = map[byte][]color.Attribute{'+': {color.FgGreen}, '-': {color.FgRed}, '@': {color.FgCyan}}

func (p printer) diff(unified string) error {
	var painted strings.Builder
	for line := range strings.Lines(unified) {
		painted.WriteString(p.paint(strings.TrimSuffix(line, "\n"), diffColors[line[0]]...) + "\n")
	}
	_, err := io.WriteString(p, painted.String())
	return err
}
