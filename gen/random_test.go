package gen_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// grammar holds the choices of each rule. testdata/gen/random.txtar explains its notation.
type grammar map[string][]string

func parseGrammar(text string) grammar {
	g := grammar{}
	for line := range strings.Lines(text) {
		if rule, choices, ok := strings.Cut(strings.TrimSpace(line), ": "); ok {
			g[rule] = append(g[rule], strings.Split(choices, " | ")...)
		}
	}
	return g
}

// author writes one random package. Its Go always compiles, and its trees may have any number of mistakes.
type author struct {
	*rand.Rand
	grammar grammar
	header  []string // the tree's parameters
	depth   int

	code     strings.Builder     // the leaves and structs so far
	declared int                 // how many names those have taken
	subtrees []string            // a use of each, with rules for arguments
	params   map[string][]string // of the subtree being written, by the rule for their values
}

var (
	ruleUse   = regexp.MustCompile(`#\w+`)
	swappable = regexp.MustCompile(`\$\w+`)
)

// randomPackage returns a package's files. Each node at the top of a body has a line to itself, so that it can be taken out.
func randomPackage(seed uint64, g grammar, prelude string, hostile []string) files {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 0)), grammar: g}
	a.header = strings.Split(a.expand("#header"), ";")
	const imports = "import ($time \"time\"; $far \"example.com/game/far\"; $bt \"github.com/btgen/btgen/runtime/bt\")\n"
	first, second := imports, imports+"kinds $Species("+a.leaf("kinds", "$Species", 0)+") { $frog, $heron }\n"
	second += a.expand("#givenchildren\n")
	for range 3 {
		second += a.subtree()
	}
	first += a.tree("TREE", 12)
	second += a.tree(a.newName(), 3)

	world := "$bt.NoWorld"
	if len(a.header) == 2 {
		world = a.header[0]
	}
	fill := strings.NewReplacer("WORLD", world, "AGENT", a.header[len(a.header)-1], "TREE", a.expand("#tree"))
	texts := files{"game.go": prelude + a.code.String(), "first.bt": first, "second.bt": second}
	swap := a.swapper(hostile)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		texts[name] = swappable.ReplaceAllStringFunc(fill.Replace(texts[name]), swap)
	}
	return texts
}

// swapper returns a function that gives half of all names a hostile one, each a different one.
func (a *author) swapper(hostile []string) func(string) string {
	hostile = slices.Clone(hostile)
	a.Shuffle(len(hostile), func(i, j int) { hostile[i], hostile[j] = hostile[j], hostile[i] })
	swapped := map[string]string{}
	return func(name string) string {
		if swapped[name] == "" {
			swapped[name] = name[1:]
			if len(hostile) > 0 && a.oneIn(2) {
				swapped[name], hostile = hostile[0], hostile[1:]
			}
		}
		return swapped[name]
	}
}

func (a *author) oneIn(n int) bool { return a.IntN(n) == 0 }

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) newName() string {
	a.declared++
	return fmt.Sprint("$name", a.declared)
}

func (a *author) expand(text string) string {
	return ruleUse.ReplaceAllStringFunc(text, func(use string) string {
		a.depth++
		defer func() { a.depth-- }()
		return a.expand(a.choose(use[1:]))
	})
}

// roles are the rules for what stands in a node's parentheses.
var roles = []string{"condition", "act", "task", "hook", "score", "length", "count"}

func (a *author) choose(rule string) string {
	if role, ok := strings.CutSuffix(rule, "leaf"); ok {
		return a.leaf(role, a.expand("#"+a.mistake(role)+"result"), a.IntN(3))
	}
	if role, ok := strings.CutSuffix(rule, "struct"); ok {
		return a.structure(role)
	}
	switch goType := a.typeOf(rule); {
	case rule == "variable":
		return a.variable()
	case goType != "" && a.depth < 9 && a.oneIn(6):
		return a.leaf("value", goType, a.IntN(2))
	case rule == "subtree" && a.subtrees == nil:
		return "missing()"
	case rule == "subtree":
		return a.pick(a.subtrees...)
	case a.params[rule] != nil && !a.oneIn(3):
		return a.pick(a.params[rule]...)
	case a.depth > 5+a.IntN(8):
		return a.grammar[rule][0]
	case slices.Contains(roles, rule) && a.oneIn(12):
		_, values := a.parameter()
		return values
	}
	return a.pick(a.grammar[rule]...)
}

// typeOf returns the type whose values a rule gives, or "".
func (a *author) typeOf(rule string) string {
	for _, choice := range a.grammar["type"] {
		if goType, ok := strings.CutSuffix(choice, "~"+rule); ok {
			return goType
		}
	}
	return ""
}

// variable returns a node that declares a variable, and uses it.
func (a *author) variable() string {
	name := a.newName()
	goType, values := a.parameter()
	twoResults := func() string {
		leaf := a.newName()
		a.declare(leaf, a.header, goType, a.pick("bool", "error"))
		return leaf
	}
	var open string
	use := name
	switch a.IntN(6) {
	case 0:
		open = "Sequence => { " + name + " := (" + goType + ")(" + values + "),"
	case 1:
		open = "Sequence => { " + name + " := " + twoResults() + ","
	case 2:
		open, use = "Sequence => { "+name+" := task(#taskstruct),", "*new("+goType+")"
	case 3:
		open = "ForEach(" + name + " := " + a.pick("[]", "[2]") + goType + "{" + values + "}) => {"
	case 4:
		open, use = "ForEach("+name+" := #count) => {", "*new("+goType+")"
	default:
		open = "#chooser => { when(" + name + " := " + twoResults() + ", #condition) => Sequence => {"
	}
	open = a.expand(open)
	outer := a.params
	defer func() { a.params = outer }()
	a.params = map[string][]string{values[1:]: {use}}
	maps.Copy(a.params, outer)
	return open + a.expand(" act($touch("+name+")), #nodes }") + strings.Repeat(" }", strings.Count(open, "=> {")-1)
}

// mistake returns another role now and then.
func (a *author) mistake(role string) string {
	if a.oneIn(20) {
		return a.pick(roles...)
	}
	return role
}

// parameter returns a type, and a rule for values that nearly always fit it.
func (a *author) parameter() (goType, values string) {
	goType, rule, _ := strings.Cut(a.pick(a.grammar["type"]...), "~")
	if a.oneIn(20) {
		_, rule, _ = strings.Cut(a.pick(a.grammar["type"]...), "~")
	}
	return goType, "#" + rule
}

// leaf declares a leaf of any form, and returns a use of it. The result "-" is none.
func (a *author) leaf(role, result string, arguments int) string {
	name, receiver, params := a.newName(), "", slices.Clone(a.header)
	if slices.Contains([]string{"*$World", "$World", "*$Agent", "$Entity"}, params[0]) && a.oneIn(2) {
		receiver, params = "("+params[0]+") ", params[1:]
	}
	many := ""
	if len(params) > 0 && role != "length" && role != "count" && role != "value" && a.oneIn(3) {
		many = "[]"
		params[len(params)-1] = many + params[len(params)-1]
	}
	if role == "task" && a.oneIn(2) {
		params = append(params, many+"$bt.Task")
	}
	var results, args []string
	switch {
	case result == "-":
	case many != "" && !a.oneIn(4):
		params = append(params, many+result)
	default:
		results = append(results, result)
	}
	if role != "hook" && a.oneIn(3) {
		results = append(results, "error")
	}
	for k := range arguments {
		goType, values := a.parameter()
		if many != "" && a.oneIn(2) {
			goType = "[]" + goType // which takes one for each agent
		} else if k == arguments-1 && a.oneIn(6) {
			goType, values = "..."+goType, a.pick("", values, values+", "+values, "nil...")
		}
		params, args = append(params, goType), append(args, values)
	}
	a.declare(receiver+name, params, results...)
	if args == nil && !a.oneIn(4) {
		return name
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

func (a *author) declare(name string, params []string, results ...string) {
	fmt.Fprintf(&a.code, "func %s(%s) (%s) { %s }\n", name, strings.Join(params, ", "), strings.Join(results, ", "), a.expand("#body"))
}

// structure declares a struct for a task, a State or a custom node, and returns a value of it.
func (a *author) structure(role string) string {
	name, field := a.newName(), a.pick("", a.expand("#field"))
	goType, values := a.parameter()
	fmt.Fprintf(&a.code, "type %s struct { $value %s; %s }\n", name, goType, field)
	bare := role == "custom" && a.oneIn(2)
	method := func(method, more, result string, mayFail bool) {
		if mayFail && a.oneIn(3) {
			result += "error"
		}
		params := append(slices.Clone(a.header), more)
		if bare {
			params = []string{more}
		}
		a.declare("("+a.pick("", "*")+name+") "+method, params, result)
	}
	switch role {
	case "state":
		method("Enter", "", a.pick("", "bool,"), true)
		method("Exit", "", "", false)
	case "custom":
		method("Tick", "$bt.Children", "$bt.Status,", true)
		if a.oneIn(2) {
			a.declare("("+name+") Holds", nil, "bool")
		}
	case "task":
		if field != "$bt.Job" {
			method("Tick", a.pick("", "$bt.Task"), "$bt.Status,", true)
		}
	}
	if a.oneIn(2) {
		method("Start", "", a.pick("", "bool,"), true)
	}
	if a.oneIn(2) {
		method("End", "$bt.Outcome", "", false)
	}
	return a.pick(name, name+"{}", name+"{$value: "+values+"}", "$zero["+name+"]()", "*new("+name+")")
}

func (a *author) subtree() string {
	name := a.newName()
	a.params = map[string][]string{}
	var params, args []string
	for _, hiding := range []string{"$number", "int", "$time"}[:a.IntN(4)] {
		param := a.pick(a.newName(), a.newName(), hiding)
		goType, values := a.parameter()
		params, args = append(params, param+" "+goType), append(args, values)
		a.params[values[1:]] = append(a.params[values[1:]], param)
	}
	// Left to chance, few expressions would have a parameter in them.
	uses := ""
	for _, rule := range slices.Sorted(maps.Keys(a.params)) {
		uses += a.expand("act($touch(#" + rule + ")),\n#leafnode,\n")
	}
	text := fmt.Sprintf("subtree %s(%s) { Succeed,\n%s%s}\n", name, strings.Join(params, ", "), uses, a.expand("#node,\n"))
	a.subtrees = append(a.subtrees, name+"("+strings.Join(args, ", ")+")")
	return text
}

func (a *author) tree(name string, lines int) string {
	params := slices.Clone(a.header)
	if a.params = nil; a.oneIn(2) {
		a.params = map[string][]string{}
		for k := range params {
			name := a.newName()
			params[k], a.params["any"] = name+" "+params[k], append(a.params["any"], name)
		}
	}
	header := "tree " + name + "(" + strings.Join(params, ", ") + ")" + a.pick("", " restarts")
	root := a.pick("Sequence", "Sequence", "Fallback", "All", "ReactiveSequence")
	return header + " { " + root + " => {\n" + a.expand(strings.Repeat("#node,\n", 1+a.IntN(lines))) + "} }\n"
}
