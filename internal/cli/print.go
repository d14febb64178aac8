package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
)

// report prints problems, and returns errReported if any is an error.
func report(w io.Writer, problems diag.Problems) error {
	fmt.Fprint(w, problems.Render(nil))
	if problems.Failed() {
		return errReported
	}
	return nil
}

// printError prints each of the errors joined in err that has not been reported yet.
func printError(w io.Writer, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			printError(w, part)
		}
	} else if !errors.Is(err, errReported) {
		fmt.Fprintln(w, "btgen:", err)
	}
}

func printDiff(w io.Writer, diff string) error {
	_, err := io.Copy(w, strings.NewReader(diff))
	return err
}
