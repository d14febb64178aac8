package shape

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

func (p printer) count(a Amount) string {
	if a.Leaf != nil {
		return p.leaf(a.Leaf)
	}
	return strconv.Itoa(a.Count)
}

func (p printer) length(a Amount) string {
	switch {
	case a.Leaf != nil:
		return p.leaf(a.Leaf)
	case a.Length < time.Second:
		return a.Length.String()
	}
	return strconv.FormatFloat(a.Length.Seconds(), 'f', -1, 64)
}

// withOptions adds signal, on and every to some arguments, or to none.
func (p printer) withOptions(text string, signal bt.Signal, m Memory) string {
	if signal != "" {
		text += ", signal: probe." + string(signal)
	}
	for _, s := range m.On {
		text += ", on: probe." + string(s)
	}
	if m.Every != nil {
		text += ", every: " + p.length(*m.Every)
	}
	return strings.TrimPrefix(text, ", ")
}

func (p printer) conditions(list []*Condition, separator string) string {
	texts := make([]string, len(list))
	for k, c := range list {
		texts[k] = p.condition(c)
	}
	return strings.Join(texts, separator)
}

func (p printer) condition(c *Condition) string {
	switch c.Op {
	case Always:
		return "true"
	case OfKind:
		return fmt.Sprintf("is_kind(%q)", c.Name)
	case Not:
		return "!" + p.condition(c.Operands[0])
	case And:
		return "(" + p.conditions(c.Operands, " && ") + ")"
	case Or:
		return "(" + p.conditions(c.Operands, " || ") + ")"
	case Bind:
		return p.variable(c.Variable) + " := " + p.leaf(c.Leaf)
	case Below:
		return fmt.Sprintf("(%s < %v)", p.leaf(c.Leaf), Threshold)
	case Equals:
		return fmt.Sprintf("(%s == %q)", p.text(c.Variable), c.Name)
	case Cooldown:
		text := "cooldown(" + p.length(c.Amount)
		if c.Name != "" {
			text += ", shared: " + c.Name
		}
		if c.AfterSuccess {
			text += ", after: success"
		}
		return text + ")"
	}
	return p.leaf(c.Leaf)
}

// text reads a variable as a string.
func (p printer) text(v *Variable) string {
	switch v.Type {
	case Index:
		return "Digits(" + p.variable(v) + ")"
	case Report:
		return p.variable(v) + ".Found"
	}
	return p.variable(v)
}

func (p printer) leaf(l *Leaf) string {
	arguments := p.name(l.Name)
	switch {
	case l.Inner != nil:
		arguments += "+" + p.leaf(l.Inner)
	case l.Variable != nil && l.Name == "":
		arguments = p.text(l.Variable)
	case l.Variable != nil:
		arguments += "+" + p.text(l.Variable)
	}
	switch l.Func {
	case Stepper:
		return fmt.Sprintf("probe.Stepper{Name: %s, Left: %d}", arguments, l.Steps)
	case Veteran:
		return fmt.Sprintf("probe.Veteran{Name: %s, Ever: 7}", arguments) // a kept field ignores the literal
	case Errand, Counter, Mark, Gate, Scout, Turnstile:
		return fmt.Sprintf("probe.%s{Name: %s}", l.Func, arguments)
	case Test:
		arguments += fmt.Sprintf(", %q, %t", l.Input, l.Logged)
	case Choice, Letter:
		arguments += fmt.Sprintf(", %q", l.Input)
	case Try:
		arguments += fmt.Sprintf(", %t", l.Usual)
	}
	if l.Direct && !l.Batch && !l.Fallible && !p.inSubtree {
		return "w." + l.Method() + "(i, " + arguments + ")"
	}
	return l.Method() + "(" + arguments + ")"
}

func (p printer) name(name string) string {
	if !p.inSubtree {
		return strconv.Quote(name)
	}
	return "in+" + strconv.Quote(strings.TrimPrefix(name, p.prefix))
}

// Varies reports whether the leaf's name is not a constant.
func (l *Leaf) Varies() bool { return l.Variable != nil || l.Inner != nil }

// Method returns the name of the probe.World method for a leaf that is no struct.
func (l *Leaf) Method() string {
	name := string(l.Func)
	if l.Batch && l.Varies() {
		name += "Each"
	} else if l.Batch {
		name += "All"
	}
	if l.Fallible {
		name += "Err"
	}
	return name
}
