package shape

import (
	"fmt"
	"math"
	"time"

	"github.com/alecthomas/participle/v2"

	"github.com/btgen/btgen/runtime/bt"
)

// The grammar of the trees in the conformance cases. It is apart from the
// compiler's so that the model shares no mistake with it.
type (
	caseTree struct {
		Restarts bool      `parser:"@'restarts'?"`
		Strict   bool      `parser:"@'strict'?"`
		Root     caseChild `parser:"@@"`
	}
	caseChild struct {
		When      []caseArgument `parser:"('when' '(' @@ (',' @@)* ')' '=' '>')?"`
		Score     *caseTerm      `parser:"('score' '(' @@ ')' '=' '>')?"`
		Weight    *caseTerm      `parser:"('weight' '(' @@ ')' '=' '>')?"`
		Variable  string         `parser:"(@Ident ':' '=')?"`
		Name      string         `parser:"'@'? @Ident"`
		Arguments []caseArgument `parser:"('(' @@ (',' @@)* ')')?"`
		Children  []caseChild    `parser:"('=' '>' '{' (@@ ','?)* '}')?"`
	}
	caseArgument struct {
		Label    string    `parser:"(@Ident ':'"`
		Declares bool      `parser:" @'='?)?"`
		Operands []caseAnd `parser:"@@ ('|' '|' @@)*"`
	}
	caseAnd struct {
		Operands []caseTerm `parser:"@@ ('&' '&' @@)*"`
	}
	caseTerm struct {
		Not       bool           `parser:"@'!'?"`
		Number    float64        `parser:"( @(Float | Int)"`
		Text      string         `parser:"| @String"`
		Name      string         `parser:"| @Ident"`
		Arguments []caseArgument `parser:"  (('(' | '{') @@ (',' @@)* (')' | '}'))? )"`
	}
)

// ParseCase reads the tree of a conformance case, and puts the leaves of
// package probe in place of those it is written with.
func ParseCase(text string) (*Tree, error) {
	parsed, err := caseParser.ParseString("", text)
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", text, err)
	}
	return &Tree{Restarts: parsed.Restarts, Strict: parsed.Strict, Root: declared{}.node(parsed.Root)}, nil
}

var caseParser = participle.MustBuild[caseTree](participle.Unquote())

// declared has the latest variable of each name.
type declared map[string]*Variable

func (d declared) declare(name string) *Variable {
	d[name] = new(Variable)
	return d[name]
}

// pick is the only leaf that the cases bind.
func pick() *Leaf { return &Leaf{Func: Choice, Name: "pick", Input: "v"} }

func (d declared) node(c caseChild) *Node {
	guard := d.guard(c)
	n := d.head(c)
	n.Guard = guard
	for _, child := range c.Children {
		n.Children = append(n.Children, d.node(child))
	}
	if len(n.Children) > 1 && !n.Kind.composite() {
		n.Children = []*Node{body(n.Children)}
	}
	return n
}

func (d declared) guard(c caseChild) (g Guard) {
	for _, argument := range takeOptions(c.When, &g.WhenSignal, &g.WhenMemory) {
		switch {
		case argument.Declares:
			g.When = append(g.When, &Condition{Op: Bind, Variable: d.declare(argument.Label), Leaf: pick()})
		case argument.Label == "force":
			g.Force = true
		case argument.Label == "times":
			g.Times = argument.term().amount().Count
		default:
			g.When = append(g.When, argument.condition())
		}
	}
	if c.Score != nil {
		g.Score = c.Score.amount().Leaf
	}
	if c.Weight != nil {
		g.Weight = new(c.Weight.amount())
	}
	return g
}

// takeOptions reads signal, on and every, and returns the other arguments.
func takeOptions(arguments []caseArgument, signal *bt.Signal, memory *Memory) (rest []caseArgument) {
	for _, argument := range arguments {
		switch argument.Label {
		case "signal":
			*signal = bt.Signal(argument.term().Name)
		case "on":
			memory.On = append(memory.On, bt.Signal(argument.term().Name))
		case "every":
			memory.Every = new(argument.term().amount())
		default:
			rest = append(rest, argument)
		}
	}
	return rest
}

func (d declared) head(c caseChild) *Node {
	if c.Variable != "" {
		return &Node{Kind: Let, Declares: d.declare(c.Variable), Leaf: pick()}
	}
	n := &Node{Kind: Kind(c.Name)}
	if c.Arguments = takeOptions(c.Arguments, &n.Signal, &n.Memory); len(c.Arguments) == 0 {
		return n
	}
	first := c.Arguments[0].term()
	switch n.Kind {
	case "work", "graceful":
		n.Kind, n.Graceful = Task, c.Name == "graceful"
		n.Leaf, n.Halt = d.leaf(Watch, first), d.leaf(Halt, first)
	case Task: // as work and graceful are declared
		n.Leaf, n.Halt = d.leaf(Watch, first.argument()), d.leaf(Halt, first.argument())
		n.Graceful = c.Arguments[len(c.Arguments)-1].term().Name == "Graceful"
	case Raise:
		n.Signal = bt.Signal(first.Name)
	case "steps":
		n.Kind, n.Leaf = Task, d.leaf(Stepper, first)
		n.Leaf.Steps = c.Arguments[1].term().amount().Count
	case Act:
		if n.Leaf = d.leaf(Do, first.argument()); first.Name == "no" {
			n.Leaf.Func = Try
		}
	case State:
		n.Leaf = d.leaf(Mark, first.argument())
	case Random:
		n.Leaf = first.amount().Leaf
	case ForEach:
		n.Declares, n.Leaf = d.declare(c.Arguments[0].Label), &Leaf{Func: Letters, Name: "l"}
	case Cond, RepeatWhile, WaitUntil:
		n.Condition = c.Arguments[0].condition()
	default:
		if n.Amount = first.amount(); len(c.Arguments) > 1 {
			n.Delay = new(c.Arguments[1].term().amount())
		}
	}
	return n
}

// leaf returns a leaf whose name is a string or a variable.
func (d declared) leaf(f Func, name caseTerm) *Leaf {
	return &Leaf{Func: f, Name: name.Text, Variable: d[name.Name]}
}

func (a caseArgument) term() caseTerm { return a.Operands[0].Operands[0] }

func (a caseArgument) condition() *Condition { return join(Or, a.Operands, caseAnd.condition) }

func (a caseAnd) condition() *Condition { return join(And, a.Operands, caseTerm.condition) }

func join[T any](op Op, operands []T, convert func(T) *Condition) *Condition {
	if len(operands) == 1 {
		return convert(operands[0])
	}
	c := &Condition{Op: op}
	for _, operand := range operands {
		c.Operands = append(c.Operands, convert(operand))
	}
	return c
}

func (t caseTerm) argument() caseTerm { return t.Arguments[0].term() }

func (t caseTerm) condition() *Condition {
	if t.Name == "cooldown" {
		return &Condition{Op: Cooldown, Amount: t.argument().amount(), AfterSuccess: t.Arguments[len(t.Arguments)-1].Label == "after"}
	}
	c := &Condition{Op: Ask, Leaf: &Leaf{Func: Test, Name: t.Name, Input: t.Name, Fallible: t.Name == "sensor"}}
	if t.Not {
		return &Condition{Op: Not, Operands: []*Condition{c}}
	}
	return c
}

func (t caseTerm) amount() Amount {
	if t.Name == "input" {
		return Amount{Leaf: &Leaf{Func: Number, Name: t.argument().Text}}
	}
	return Amount{Length: time.Duration(math.Round(t.Number * float64(time.Second))), Count: int(t.Number)}
}
