package load

import (
	"bytes"
	"go/build"
	"go/build/constraint"
	"go/version"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/emit"
)

// The endings of a tree file and of its output.
const (
	SourceSuffix = ".bt"
	outputSuffix = "_bt.go"

	testSourceSuffix = "_test.bt"
	testOutputSuffix = "_bt_test.go"
)

// OutputName returns the name of the Go file that a .bt file becomes.
func OutputName(source string) string {
	if stem, test := strings.CutSuffix(source, testSourceSuffix); test {
		return stem + testOutputSuffix
	}
	return strings.TrimSuffix(source, SourceSuffix) + outputSuffix
}

// MayBeOutput reports whether a file is named as outputs are.
func MayBeOutput(name string) bool {
	return strings.HasSuffix(name, outputSuffix) || strings.HasSuffix(name, testOutputSuffix)
}

func baseName(file *syntax.File) string { return filepath.Base(file.Name) }

// Ignored reports whether the go command passes over a file or directory of this name.
func Ignored(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// Normalize undoes what a checkout or an editor may do to generated text.
func Normalize(text []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
}

// Generated reports whether a file's first line is our header.
func Generated(text []byte) bool {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	return string(bytes.TrimSuffix(Normalize(first), []byte("\r"))) == emit.Header
}

// Replaceable reports whether writing over a file loses nobody's work.
// That holds for an empty file too, and for an output that was cut short within its header.
func Replaceable(text []byte) bool {
	return Generated(text) || bytes.HasPrefix([]byte(emit.Header), bytes.TrimSpace(text))
}

// misread says what the go command would wrongly make of an output's name, or returns "".
func misread(output string) string {
	first, _ := utf8.DecodeRuneInString(output)
	if first < utf8.RuneSelf && !unicode.IsLetter(first) && !unicode.IsDigit(first) {
		return "the go command refuses"
	}
	// The go command looks for a system's name before the first dot: in guard_linux.v2_bt.go too.
	if everywhere, _ := matches(build.Context{}, output, "package p"); !everywhere {
		return "the go command builds for one system only"
	}
	return ""
}

// language is the version of Go that outputs are written in.
const language = "go1.26"

// olderLanguage returns the version that a //go:build line sets for its file, if outputs need a later one.
func olderLanguage(line string) string {
	expr, err := constraint.Parse(line)
	if err != nil { // there is none
		return ""
	}
	if set := constraint.GoVersion(expr); version.Compare(set, language) < 0 {
		return set
	}
	return ""
}
