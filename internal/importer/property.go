package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// properties are those of a node, in the editor's order.
type properties []property

type property struct {
	name string
	value
}

// UnmarshalJSON keeps the order, which becomes that of a stub's parameters.
func (list *properties) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if first, err := decoder.Token(); err != nil || first == nil {
		return err
	} else if first != json.Delim('{') {
		return errors.New(`"properties" is not an object`)
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		p := property{name: fmt.Sprint(name)}
		if err := decoder.Decode(&p.value); err != nil {
			return err
		}
		*list = append(*list, p)
	}
	return nil
}

// get returns the last value with that name, as package json would, or an empty one.
func (list properties) get(name string) (v value) {
	for _, p := range list {
		if p.name == name {
			v = p.value
		}
	}
	return v
}

// value is the text of a property. The editor has no types: it saves 3 or "3" as it sees fit, and true as "true".
type value string

// UnmarshalJSON leaves an array or an object as JSON, and makes null empty.
func (v *value) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(v))
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, data)
	*v = value(compact.String())
	return err
}

// A number is written as in JSON, so that a code such as "007" stays text.
var numberSyntax = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

func (v value) trimmed() string { return strings.TrimSpace(string(v)) }

func (v value) number() (x float64, ok bool) {
	x, err := strconv.ParseFloat(v.trimmed(), 64)
	return x, err == nil && numberSyntax.MatchString(v.trimmed())
}

// goType returns the narrowest type that holds the value on every system, or "" if it is empty.
func (v value) goType() string {
	text := v.trimmed()
	_, isNumber := v.number()
	whole, err := strconv.ParseInt(text, 10, 64)
	switch {
	case v == "":
		return ""
	case text == "true" || text == "false":
		return "bool"
	case !isNumber, err != nil && !strings.ContainsAny(text, ".eE"): // a float would lose the digits of a long id
		return "string"
	case err != nil:
		return "float64"
	case whole < math.MinInt32 || whole > math.MaxInt32:
		return "int64"
	}
	return "int"
}

var numberWidth = map[string]int{"int": 1, "int64": 2, "float64": 3}

// wider returns the narrowest type that holds the values of both.
func wider(a, b string) string {
	switch {
	case a == b || b == "":
		return a
	case a == "":
		return b
	case numberWidth[a] == 0 || numberWidth[b] == 0:
		return "string"
	case numberWidth[a] > numberWidth[b]:
		return a
	}
	return b
}

// kindOfType groups the types that a person may give to a parameter by the constants that they take.
var kindOfType = map[string]string{
	"string": "string", "bool": "bool", "float32": "float64", "float64": "float64",
	"int": "int64", "int8": "int64", "int16": "int64", "int32": "int64", "int64": "int64", "rune": "int64",
	"uint": "int64", "uint8": "int64", "uint16": "int64", "uint32": "int64", "uint64": "int64", "byte": "int64",
}

// literal returns the value as a Go expression for a type, and false if it is no value of that type.
func (v value) literal(goType string) (string, bool) {
	kind, basic := kindOfType[goType]
	if !basic { // a person's own type, which gen will check
		kind = v.goType()
	}
	switch {
	case wider(kind, v.goType()) != kind:
		return "", false
	case kind == "":
		return "*new(" + goType + ")", true
	case kind == "string":
		return strconv.QuoteToGraphic(string(v)), true
	case v == "" && kind == "bool":
		return "false", true
	case v == "":
		return "0", true
	case v.goType() == "float64":
		x, _ := v.number()
		return strconv.FormatFloat(x, 'g', -1, 64), true
	}
	return v.trimmed(), true
}
