package importer

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// stub is the Go code of a custom node: one to be written, or what a person has made of it.
type stub struct {
	node, category string // as in the editor
	name           string
	form           form
	params         []*param
	doc            []string
	home           *stubFile // nil if the code is a person's

	// byProperty has nil for a property whose parameter a person has removed.
	byProperty map[string]*param
}

// form is how a tree calls a stub.
type form int

const (
	structForm  form = iota
	instantForm      // a function that ends at once
	taskForm         // a function that returns a status
)

// param is a field of a struct, or a parameter of a function.
type param struct {
	name, goType string
	property     string
	paired       bool // it has a property, whose name may be ""
}

// printer stands in for a category in the directive of behavior3go's Log, which is written out for people to change.
const printer = "log"

// usage is what the project does with one custom node.
type usage struct {
	name, category, description string
	uses                        []*node
	properties                  []string          // in the order in which they are first seen
	types                       map[string]string // by property; "" while no use has a value
	defaults                    properties
}

func (u *usage) see(list properties) error {
	for _, p := range list {
		if _, seen := u.types[p.name]; !seen {
			u.properties, u.types[p.name] = append(u.properties, p.name), ""
		}
	}
	if len(u.properties) > maxProperties {
		return fmt.Errorf("custom node %s has more than %d properties", mention(u.name), maxProperties)
	}
	return nil
}

// goType goes by the uses. A default is often only a reminder, such as "needset", but 0.5 does say that 1 is a float.
func (u *usage) goType(property string) string {
	used, declared := u.types[property], u.defaults.get(property).goType()
	if used == "" || numberWidth[used] > 0 && numberWidth[declared] > 0 {
		used = wider(used, declared)
	}
	return cmp.Or(used, "string")
}

func (p *project) usages() (map[string]*usage, error) {
	usages := map[string]*usage{}
	note := func(n *node) (*usage, error) {
		if _, builtIn := builtIns[n.Name]; builtIn || n.subtree != nil || n.Name == "" {
			return nil, nil
		}
		if usages[n.Name] == nil {
			usages[n.Name] = &usage{name: n.Name, types: map[string]string{}}
		}
		usages[n.Name].category = n.Category
		return usages[n.Name], usages[n.Name].see(n.Properties)
	}
	for k := range p.declared {
		n := &p.declared[k]
		if u, err := note(n); err != nil {
			return nil, err
		} else if u != nil {
			u.description, u.defaults = n.Description, n.Properties
		}
	}
	for _, t := range p.trees {
		for _, n := range t.reached {
			if u, err := note(n); err != nil {
				return nil, fmt.Errorf("%v: %w", n, err)
			} else if u != nil {
				u.uses = append(u.uses, n)
				for _, p := range n.Properties {
					u.types[p.name] = wider(u.types[p.name], p.goType())
				}
			}
		}
	}
	// Log is built into behavior3go but not into the editor, so projects declare it, and some as a node of their own.
	if u := usages["Log"]; u != nil && u.category == action && slices.Equal(u.properties, []string{"info"}) {
		u.category, u.types["info"] = printer, "string"
	}
	return usages, nil
}

// provideStubs finds or makes the Go code of each custom node.
func (f *folder) provideStubs(p *project) error {
	usages, err := p.usages()
	if err != nil {
		return err
	}
	if !f.hasAgent {
		f.openFile().agent = true
	}
	// A name that is a Go name already gets the first choice.
	var exact, others []string
	for _, name := range slices.Sorted(maps.Keys(usages)) {
		if exported(name) == name {
			exact = append(exact, name)
		} else {
			others = append(others, name)
		}
	}
	for _, name := range append(exact, others...) {
		u := usages[name]
		s := f.stubOf(name)
		if s.category = u.category; s.home != nil {
			s.declare(u)
		} else {
			s.pairByName(u)
		}
		for _, n := range u.uses {
			n.stub = s
		}
	}
	return nil
}

func (f *folder) stubOf(node string) *stub {
	if s := f.byNode[node]; s != nil {
		return s
	}
	name := exported(node)
	s := f.unmarked[name]
	if delete(f.unmarked, name); s == nil {
		s = &stub{name: f.goNames.claim(name), home: f.openFile()}
		s.home.stubs = append(s.home.stubs, s)
	}
	s.node, s.byProperty = node, map[string]*param{}
	return s
}

// pair gives each property the parameter that the stub's directive names.
func (s *stub) pair(fields []field) {
	s.byProperty = map[string]*param{}
	for _, f := range fields {
		s.byProperty[f.value] = nil
		s.give(f.value, func(name string) bool { return name == f.key })
	}
}

// pairByName gives the other properties the parameters that a person has added, or has renamed in case alone.
func (s *stub) pairByName(u *usage) {
	for _, property := range u.properties {
		if s.byProperty[property] == nil {
			want := s.paramName(property)
			s.give(property, func(name string) bool { return strings.EqualFold(name, want) })
		}
	}
}

func (s *stub) give(property string, suits func(name string) bool) {
	if k := slices.IndexFunc(s.params, func(p *param) bool { return !p.paired && suits(p.name) }); k >= 0 {
		p := s.params[k]
		s.byProperty[property], p.property, p.paired = p, property, true
	}
}

// paramName avoids the methods that a node may have, and the names that a stub's code uses.
func (s *stub) paramName(property string) string {
	name, reserved := exported(property), []string{"Start", "Tick", "End", "Drop", "Holds"}
	if s.form != structForm {
		name, reserved = unexported(property), []string{"a", "bt", "errors", "fmt"}
	}
	if slices.Contains(reserved, name) || token.IsKeyword(name) || types.Universe.Lookup(name) != nil {
		name += "Value"
	}
	return name
}

// declare makes a stub that nobody has edited fit its uses. It only gains parameters, since other files may use it too.
func (s *stub) declare(u *usage) {
	if s.form = structForm; s.category == condition || s.category == printer {
		s.form = instantForm
	}
	names := newScope()
	for _, p := range s.params {
		names.take(p.name)
	}
	for _, property := range u.properties {
		p := s.byProperty[property]
		if p == nil {
			p = &param{name: names.claim(s.paramName(property)), property: property, paired: true}
			s.params, s.byProperty[property] = append(s.params, p), p
		}
		if p.goType == "" || u.types[property] != "" {
			p.goType = wider(p.goType, u.goType(property))
		}
	}
	if s.category == printer {
		s.doc = comment(s.name + " prints a line, as behavior3go's Log does.")
		return
	}
	s.doc = comment(fmt.Sprintf("%s is the %s %s.\n\n%s", s.name, s.category, mention(s.node), u.description))
}

// call returns the node that calls the stub with n's properties, and a note for each that it cannot pass.
func (s *stub) call(n *node) (call string, notes []string, err error) {
	values := map[*param]value{}
	for _, p := range n.Properties {
		if param, known := s.byProperty[p.name]; known {
			values[param] = p.value
		} else {
			notes = append(notes, fmt.Sprintf("the property %s is not passed: add `%s %s` to %s, and import again",
				mention(p.name), s.paramName(p.name), cmp.Or(p.goType(), "string"), s.name))
		}
	}
	call, p := s.callWith(values)
	if p != nil {
		return "", nil, fmt.Errorf("%v has %s for %s, but %s takes that as %s: change its type to %s, and import again",
			n, mention(string(values[p])), mention(p.property), s.name, p.goType, wider(kindOfType[p.goType], values[p].goType()))
	}
	return call, notes, nil
}

// callWith returns the node, or else a parameter whose value is not of its type.
func (s *stub) callWith(values map[*param]value) (call string, misfit *param) {
	var args []string
	for _, p := range s.params {
		if s.form == structForm && values[p] == "" {
			continue
		}
		arg, fits := values[p].literal(p.goType)
		if !fits {
			return "", p
		}
		if s.form == structForm {
			arg = p.name + ": " + arg
		}
		args = append(args, arg)
	}
	switch call = strings.Join(args, ", "); {
	case s.form == structForm:
		call = "{" + call + "}"
	case call != "":
		call = "(" + call + ")"
	}
	return s.keyword() + "(" + s.name + call + ")", nil
}

func (s *stub) keyword() string {
	switch {
	case s.category == composite || s.category == decorator:
		return "Custom"
	case s.form != instantForm:
		return "task"
	case s.category == condition:
		return "cond"
	}
	return "act"
}
