// Package label words a node for the views of a running tree, so that all of them agree.
package label

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Node returns a node as its tree has it, "when(hurt) => task(flee)", on one line.
// plugged, if it is not empty, names the plugged tree that the node stands at the top of.
func Node(plugged, when, name string) string {
	if when != "" {
		name = when + " => " + name
	}
	if plugged != "" {
		name = plugged + ": " + name
	}
	return Plain(name)
}

// Plain spells out, as Go's escapes, whatever in text could break a line, steer a terminal
// or reverse the text around it.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range text {
		const nonJoiner, joiner = '\u200c', '\u200d' // Persian, Indic scripts and emoji need them
		if strconv.IsGraphic(r) || r == nonJoiner || r == joiner {
			plain.WriteRune(r)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return plain.String()
}

// Agent names an agent without printing all that a pointer leads to.
func Agent(agent any) string {
	if reflect.ValueOf(agent).Kind() == reflect.Pointer && !namesItself(agent) {
		return fmt.Sprintf("%T(%[1]p)", agent)
	}
	return fmt.Sprint(agent)
}

// namesItself reports whether an agent's String gives a name. One that embeds
// its tree gets that tree's String, which gives whole lines.
func namesItself(agent any) bool {
	_, named := agent.(fmt.Stringer)
	return named && !strings.HasSuffix(fmt.Sprint(agent), "\n")
}
