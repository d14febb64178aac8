package shape

import (
	"strconv"
	"strings"
)

// Lines returns where each node is written, as one string. Generated code keeps the line numbers
// apart from the rows, so that an edit that moves the lines of a .bt file changes one line of Go.
//
// It has a word for each row that is no gap: the line, after the file's number in files and a colon
// if that has changed. A guard on another line follows after a slash.
func (t *Tree) Lines() (files []string, lines string) {
	numbers, last := map[string]int{}, 0
	brief := func(source string) string {
		colon := strings.LastIndexByte(source, ':')
		file, line := source[:max(colon, 0)], source[colon+1:]
		if _, known := numbers[file]; !known {
			numbers[file], files = len(files), append(files, file)
		}
		if numbers[file] == last {
			return line
		}
		last = numbers[file]
		return strconv.Itoa(last) + ":" + line
	}
	var words []string
	for _, n := range t.Nodes[1:] {
		if n.IsGap() {
			continue
		}
		word := brief(n.Source)
		if n.GuardSource != "" {
			word += "/" + brief(n.GuardSource)
		}
		words = append(words, word)
	}
	return files, strings.Join(words, " ")
}

// SetLines fills in each node's Source and GuardSource from what Lines returned. A node without
// Text has that of the node before it.
func (t *Tree) SetLines(files []string, lines string) {
	file, text := 0, ""
	full := func(brief string) string {
		if number, line, changed := strings.Cut(brief, ":"); changed {
			file, _ = strconv.Atoi(number)
			brief = line
		}
		if brief == "" {
			return ""
		}
		return files[file] + ":" + brief
	}
	for id := 1; id < len(t.Nodes); id++ {
		n := &t.Nodes[id]
		if n.IsGap() {
			continue
		}
		var word string
		word, lines, _ = strings.Cut(lines, " ")
		own, guard, _ := strings.Cut(word, "/")
		n.Source = full(own)
		n.GuardSource = full(guard)
		if n.Text == "" {
			n.Text = text
		}
		text = n.Text
	}
}
