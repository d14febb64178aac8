package load

import (
	"go/build"
	"go/build/constraint"
	"go/version"
	"slices"
	"strings"
)

// condition says which builds have something. The zero value is all of them.
type condition struct{ constraint.Expr }

func (c condition) String() string {
	if c.Expr == nil {
		return ""
	}
	return c.Expr.String()
}

func parseCondition(line string) condition {
	expr, _ := constraint.Parse(line) // without one, or with a wrong one that is reported elsewhere, it is nil
	return condition{expr}
}

// conditionOf returns what a Go file's //go:build line, its name and its use of cgo ask for.
func conditionOf(file goFile) (c condition) {
	for line := range strings.Lines(string(Normalize(file.text[:max(0, file.Package-file.FileStart)]))) {
		if line = strings.TrimSpace(line); constraint.IsGoBuild(line) {
			c = parseCondition(line).sinceLanguage()
		}
	}
	for _, tag := range nameTags(file.name) {
		c = c.and(condition{&constraint.TagExpr{Tag: tag}})
	}
	if usesCgo(file.File) {
		c = c.and(condition{&constraint.TagExpr{Tag: "cgo"}})
	}
	return c
}

// sinceLanguage puts the outputs' version of Go in place of earlier ones.
// In an output's constraint, one of those would have it compiled as that version.
func (c condition) sinceLanguage() condition {
	switch x := c.Expr.(type) {
	case *constraint.TagExpr:
		if version.IsValid(x.Tag) && version.Compare(x.Tag, language) < 0 {
			return condition{&constraint.TagExpr{Tag: language}}
		}
	case *constraint.NotExpr:
		return condition{&constraint.NotExpr{X: condition{x.X}.sinceLanguage().Expr}}
	case *constraint.AndExpr:
		return condition{&constraint.AndExpr{X: condition{x.X}.sinceLanguage().Expr, Y: condition{x.Y}.sinceLanguage().Expr}}
	case *constraint.OrExpr:
		return condition{&constraint.OrExpr{X: condition{x.X}.sinceLanguage().Expr, Y: condition{x.Y}.sinceLanguage().Expr}}
	}
	return c
}

// nameTags returns the system and the architecture that a file's name asks for. Only go/build has the lists of those.
func nameTags(name string) []string {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	for count := range min(3, len(words)) {
		tags := words[len(words)-count:]
		if built, _ := matches(build.Context{BuildTags: tags}, name, "package p"); built {
			return tags
		}
	}
	return nil
}

func (c condition) and(d condition) condition {
	switch {
	case c.implies(d):
		return c
	case d.implies(c):
		return d
	}
	return condition{&constraint.AndExpr{X: c.Expr, Y: d.Expr}}
}

// andAll does not depend on the order of more. It keeps c if that says it all.
func (c condition) andAll(more []condition) condition {
	slices.SortFunc(more, func(a, b condition) int { return strings.Compare(a.String(), b.String()) })
	for _, d := range slices.CompactFunc(more, func(a, b condition) bool { return a.String() == b.String() }) {
		c = c.and(d)
	}
	return c
}

func anyOf(ways []condition) condition {
	c := ways[0]
	for _, d := range ways[1:] {
		switch {
		case d.implies(c):
		case c.implies(d):
			c = d
		default:
			c = condition{&constraint.OrExpr{X: c.Expr, Y: d.Expr}}
		}
	}
	return c
}

// maxTags bounds the truth table of implies. Past it a constraint is longer than it need be, and still right.
const maxTags = 14

// implies reports whether d is sure to hold wherever c does.
func (c condition) implies(d condition) bool {
	bits := map[string]int{}
	for _, x := range []condition{c, d} {
		x.holds(func(tag string) bool { // Eval visits every tag
			if _, seen := bits[tag]; !seen {
				bits[tag] = len(bits)
			}
			return true
		})
	}
	if len(bits) > maxTags {
		return d.Expr == nil || c.String() == d.String()
	}
	for set := range 1 << len(bits) {
		on := func(tag string) bool { return tag == language || set>>bits[tag]&1 == 1 }
		if c.holds(on) && !d.holds(on) {
			return false
		}
	}
	return true
}

func (c condition) holds(on func(tag string) bool) bool { return c.Expr == nil || c.Eval(on) }
