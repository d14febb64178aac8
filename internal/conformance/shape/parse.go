package shape

import (
	"fmt"
	"math"
	"time"

	"github.com/alecthomas/participle/v2"
)

// The grammar of the trees in the conformance cases. It is apart from the
// compiler's so that the model shares no mistake with it.
type (
	caseTree struct {
		Restarts bool      `parser:"@'restarts'?"`
		Root     caseChild `parser:"@@"`
	}
	caseChild struct {
		When      []caseOr    `parser:"('when' '(' @@ (',' @@)* ')' '=' '>')?"`
		Score     *caseTerm   `parser:"('score' '(' @@ ')' '=' '>')?"`
		Name      string      `parser:"'@'? @Ident"`
		Arguments []caseOr    `parser:"('(' @@ (',' @@)* ')')?"`
		Children  []caseChild `parser:"('=' '>' '{' (@@ ','?)* '}')?"`
	}
	caseOr struct {
		Operands []caseAnd `parser:"@@ ('|' '|' @@)*"`
	}
	caseAnd struct {
		Operands []caseTerm `parser:"@@ ('&' '&' @@)*"`
	}
	caseTerm struct {
		Not      bool      `parser:"@'!'?"`
		Number   float64   `parser:"( @(Float | Int)"`
		Text     string    `parser:"| @String"`
		Name     string    `parser:"| @Ident"`
		Argument *caseTerm `parser:"  (('(' | '{') @@ (')' | '}'))? )"`
	}
)

// ParseCase reads the tree of a conformance case, and puts the leaves of
// package probe in place of those it is written with.
func ParseCase(text string) (*Tree, error) {
	parsed, err := caseParser.ParseString("", text)
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", text, err)
	}
	return &Tree{Restarts: parsed.Restarts, Root: parsed.Root.node()}, nil
}

var caseParser = participle.MustBuild[caseTree](participle.Unquote())

func (c caseChild) node() *Node {
	n := c.head()
	for _, argument := range c.When {
		n.When = append(n.When, argument.condition())
	}
	if c.Score != nil {
		n.Score = &Leaf{Func: Number, Name: c.Score.Argument.Text}
	}
	for _, child := range c.Children {
		n.Children = append(n.Children, child.node())
	}
	if len(n.Children) > 1 && !n.Kind.composite() {
		n.Children = []*Node{body(n.Children)}
	}
	return n
}

func (c caseChild) head() *Node {
	n := &Node{Kind: Kind(c.Name)}
	if len(c.Arguments) == 0 {
		return n
	}
	first := c.Arguments[0].term()
	switch n.Kind {
	case "work", "graceful":
		n.Kind, n.Graceful = Task, c.Name == "graceful"
		n.Leaf, n.Halt = &Leaf{Func: Watch, Name: first.Text}, &Leaf{Func: Halt, Name: first.Text}
	case "steps":
		n.Kind, n.Leaf = Task, &Leaf{Func: Stepper, Name: first.Text, Steps: int(c.Arguments[1].term().Number)}
	case Act:
		n.Leaf = &Leaf{Func: Do, Name: first.Argument.Text}
		if first.Name == "no" {
			n.Leaf.Func = Try
		}
	case State:
		n.Leaf = &Leaf{Func: Mark, Name: first.Argument.Text}
	case Random:
		n.Leaf = &Leaf{Func: Number, Name: first.Argument.Text}
	case Cond, RepeatWhile:
		n.Condition = c.Arguments[0].condition()
	default:
		n.Amount = first.amount()
	}
	return n
}

func (o caseOr) term() caseTerm { return o.Operands[0].Operands[0] }

func (o caseOr) condition() *Condition { return join(Or, o.Operands, caseAnd.condition) }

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

func (t caseTerm) condition() *Condition {
	if t.Name == "cooldown" {
		return &Condition{Op: Cooldown, Amount: t.Argument.amount()}
	}
	c := &Condition{Op: Ask, Leaf: &Leaf{Func: Test, Name: t.Name, Input: t.Name}}
	if t.Not {
		return &Condition{Op: Not, Operands: []*Condition{c}}
	}
	return c
}

func (t caseTerm) amount() Amount {
	return Amount{Length: time.Duration(math.Round(t.Number * float64(time.Second))), Count: int(t.Number)}
}
