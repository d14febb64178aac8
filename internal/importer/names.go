package importer

import (
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// longestName keeps the name of a tree's file within what file systems allow.
const longestName = 48

// exported makes an exported Go name from any text. It puts an X before what has no capital.
func exported(text string) string {
	var name []rune
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && (r < '0' || r > '9') }) {
		first := len(name)
		name = append(name, []rune(word)...)
		name[first] = unicode.ToUpper(name[first])
	}
	if !token.IsExported(string(name)) {
		name = slices.Insert(name, 0, 'X')
	}
	return string(name[:min(len(name), longestName)])
}

// unexported is the same for a parameter.
func unexported(text string) string {
	name := exported(text)
	if name == strings.ToUpper(name) {
		return strings.ToLower(name)
	}
	runes := []rune(name)
	runes[0] = unicode.ToLower(runes[0])
	return string(runes)
}

// scope hands out names that do not collide.
type scope struct {
	taken map[string]bool
	tried map[string]int // how far the numbering of each name has got, so that many equal names take linear time
}

func newScope(taken ...string) scope {
	s := scope{map[string]bool{}, map[string]int{}}
	s.take(taken...)
	return s
}

func (s scope) take(names ...string) {
	for _, name := range names {
		s.taken[name] = true
	}
}

func (s scope) free(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return s.taken[name] })
}

// number returns the first of base, base2, base3 and so on that suits.
func (s scope) number(base string, suits func(name string) bool) string {
	name := base
	for !suits(name) {
		s.tried[base]++
		name = base + strconv.Itoa(s.tried[base]+1)
	}
	return name
}

// claim takes base, with a number if it must have one.
func (s scope) claim(base string) string {
	name := s.number(base, func(name string) bool { return s.free(name) })
	s.take(name)
	return name
}
