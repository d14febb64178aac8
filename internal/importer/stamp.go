package importer

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// directive begins the comments by which an import knows what an earlier one wrote.
const directive = "//btgen:import "

// A stamp is the directive at the top of a file. It has a checksum of the other lines, and then any fields.
var stampLine = regexp.MustCompile(`(?m)^` + directive + `sum=([0-9a-f]{16})((?: \S*` + quotedText + `)*)\n`)

// stampHeight is how many lines stamp puts before the text.
const stampHeight = 3

// stamp returns the text with a stamp, and the checksum in it.
func stamp(text []byte, fields ...field) (file []byte, sum string) {
	const notice = "// Written by btgen import, which keeps this file up to date until you edit it.\n"
	rest := append([]byte("\n"), text...)
	sum = checksum([]byte(notice), rest)
	return fmt.Appendf(nil, "%s%ssum=%s%s\n%s", notice, directive, sum, joinFields(fields), rest), sum
}

func checksum(before, after []byte) string {
	hash := sha256.New()
	hash.Write(before)
	hash.Write(after)
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// stamped is a file that an earlier import wrote.
type stamped struct {
	name   string
	text   []byte
	sum    string // of what that import wrote
	edited bool
	fields []field
}

// readStamp returns nil for a file without one. What a checkout on Windows does to a file is no edit.
func readStamp(name string, text []byte) *stamped {
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	at := stampLine.FindSubmatchIndex(text)
	if at == nil {
		return nil
	}
	sum := string(text[at[2]:at[3]])
	return &stamped{name, text, sum, sum != checksum(text[:at[0]], text[at[1]:]), splitFields(string(text[at[4]:at[5]]))}
}

// field is a part of a directive, written key="value".
type field struct{ key, value string }

const quotedText = `"(?:[^"\\\n]|\\.)*"`

var fieldSyntax = regexp.MustCompile(`([^\s="]+)=(` + quotedText + `)`)

func joinFields(fields []field) string {
	var text strings.Builder
	for _, f := range fields {
		fmt.Fprintf(&text, " %s=%s", f.key, strconv.QuoteToGraphic(f.value))
	}
	return text.String()
}

func splitFields(text string) (fields []field) {
	for _, match := range fieldSyntax.FindAllStringSubmatch(text, -1) {
		if value, err := strconv.Unquote(match[2]); err == nil {
			fields = append(fields, field{match[1], value})
		}
	}
	return fields
}
