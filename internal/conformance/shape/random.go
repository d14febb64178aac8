package shape

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"time"
)

// Flags are the inputs that the conditions of random trees read. They are few,
// so that one change moves several parts of a tree at once.
var Flags = []string{"a", "b", "c", "d"}

// Choices are the inputs that give variables their values, which are among Values.
var (
	Choices = []string{"u", "v"}
	Values  = []string{"", "k", "m"}
)

// Beat divides all lengths in random trees, so that scripts hit deadlines exactly.
const Beat = 250 * time.Millisecond

// Generate returns a valid random tree of about size nodes, with per-agent leaves.
func Generate(r *rand.Rand, size int) *Tree {
	g := generator{Rand: r, names: new(int), holding: Pick(r, 0, 0.3, 0.6, 0.6), binding: Pick(r, 0, 0.3, 0.6)}
	var root *Node
	if g.chance(0.6) {
		// A parent that stops its child is what brings out the rules of holding.
		root = g.branching(Pick(r, Select, Select, Select, Switch, RepeatWhile, RepeatWhile), size)
	} else {
		root = g.body(size)
	}
	unshareLoneCooldowns(root)
	if g.chance(0.2) {
		return &Tree{Root: &Node{Kind: Forever, Children: []*Node{root}}}
	}
	return &Tree{Root: root, Restarts: g.chance(0.8)}
}

// generator is passed by value, so what a node sets holds only below it.
type generator struct {
	*rand.Rand
	holding    float64 // the chance that a task holds
	binding    float64 // that a node which can declare a variable does
	visible    []*Variable
	noGraceful bool // a reactive node above could not ask a task to stop
	prefix     string
	names      *int
}

// Pick returns one of the choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (g generator) chance(p float64) bool { return g.Float64() < p }

func (g generator) name(stem string) string {
	*g.names++
	return g.prefix + stem + strconv.Itoa(*g.names)
}

func (g generator) leaf(stem string, f Func) *Leaf {
	leaf := &Leaf{Func: f, Name: g.name(stem), Fallible: g.chance(0.25)}
	switch {
	case g.visible != nil && g.chance(0.6):
		leaf.Name, leaf.Variable = leaf.Name+"/", Pick(g.Rand, g.visible...)
	case g.chance(0.08):
		leaf.Name, leaf.Inner = leaf.Name+"/", g.source(Letter)
	}
	return leaf
}

// source returns a leaf that gives one of the Choices.
func (g generator) source(f Func) *Leaf {
	return &Leaf{Func: f, Name: g.name("s"), Input: Pick(g.Rand, Choices...), Fallible: f == Letter && g.chance(0.5)}
}

func (g *generator) declare(t Type) *Variable {
	v := &Variable{Type: t}
	g.visible = append(slices.Clip(g.visible), v)
	return v
}

// declaration returns a child that declares a variable for those after it.
func (g *generator) declaration() *Node {
	if g.chance(0.6) {
		return &Node{Kind: Let, Leaf: g.source(Pick(g.Rand, Choice, Letter)), Declares: g.declare(Text)}
	}
	n := &Node{Kind: Task, Leaf: g.leaf("x", Scout)}
	n.Leaf.Fallible = false
	for g.chance(0.4) {
		if n.Kind == Task && g.chance(0.3) {
			n = body([]*Node{g.terminal(), n})
		}
		outer := g.head(Pick(g.Rand, Timeout, Retry, Commit, State))
		outer.Children, n = []*Node{n}, outer
	}
	n.Declares = g.declare(Report)
	return n
}

func (g generator) node(size int) *Node {
	switch {
	case size <= 1:
		return g.terminal()
	case g.chance(0.06):
		return g.use(size, g.Uint64())
	case g.chance(0.2):
		return g.branching(Pick(g.Rand, Select, Select, Select, Switch, All, RepeatWhile, Sequence, ForEach), size)
	case size > 2 && g.chance(0.6):
		return g.branching(Pick(g.Rand, composites...), size)
	}
	return g.branching(Pick(g.Rand, modifiers...), size)
}

// use returns a use of the subtree that seed stands for.
func (g generator) use(size int, seed uint64) *Node {
	g.prefix = g.name("u") + "."
	g.Rand, g.names = rand.New(rand.NewPCG(seed, 0)), new(int)
	return &Node{Kind: Use, Name: g.prefix, Children: []*Node{g.body(size - 1)}}
}

func (g generator) body(size int) *Node {
	if size > 2 && g.chance(0.2) {
		return body(g.children(Sequence, size))
	}
	return g.node(size)
}

func (g generator) branching(kind Kind, size int) *Node {
	n := g.head(kind)
	switch {
	case kind == Commit:
		g.noGraceful = false
	case kind == ForEach && n.Leaf != nil:
		n.Declares = g.declare(Text)
	case kind == ForEach:
		n.Declares = g.declare(Index)
	}
	if kind.composite() {
		n.Children = g.children(kind, size-1)
	} else {
		n.Children = []*Node{g.body(size - 1)}
	}
	return n
}

// head returns a node with its arguments, and no children yet.
func (g generator) head(kind Kind) *Node {
	n := &Node{Kind: kind}
	switch kind {
	case Random:
		n.Leaf = g.leaf("roll", Number)
	case RepeatWhile:
		n.Condition = g.condition(2, false)
	case Repeat, Retry, ForEach:
		n.Amount.Count = Pick(g.Rand, 0, 1, 2, 2, 3, 3)
		if g.chance(0.3) {
			n.Amount = Amount{Leaf: g.leaf("count", Count)}
		}
		if kind == Retry && g.chance(0.5) {
			n.Delay = new(g.length(4))
		}
		if kind == ForEach && g.chance(0.6) {
			n.Amount, n.Leaf = Amount{}, g.leaf("list", Letters)
		}
	case Timeout:
		n.Amount = g.length(12)
	case Every:
		n.Amount = g.length(6)
	case State:
		n.Leaf = g.leaf("m", Pick(g.Rand, Mark, Mark, Gate, Gate, Turnstile))
		n.Leaf.Fallible = n.Leaf.Func == Gate
	}
	return n
}

// children shares size out among the children of a composite.
func (g generator) children(parent Kind, size int) []*Node {
	sizes := make([]int, max(1, min(size, Pick(g.Rand, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5))))
	favorite := g.IntN(len(sizes))
	for range size - len(sizes) {
		sizes[Pick(g.Rand, favorite, g.IntN(len(sizes)))]++
	}
	twins, seed, weighted := g.chance(0.05), g.Uint64(), parent == Random && g.chance(0.6)
	var children []*Node
	for k := range sizes {
		if k > 0 && (parent == ReactiveSequence || parent == ReactiveFallback) {
			g.noGraceful = true
		}
		if parent == Sequence && g.chance(g.binding) {
			children = append(children, g.declaration())
		}
		var guard Guard
		branch, last := g, k == len(sizes)-1
		switch chooses := parent == Select || parent == Switch || parent == If; {
		case chooses && g.chance(0.9) && (!last || g.chance(0.5)), parent == Fallback && g.chance(0.5):
			guard = branch.when(parent)
		case parent == Scored && g.chance(0.8):
			guard.Score = g.leaf("score", Number)
		case weighted && g.chance(0.4):
			guard.Weight = &Amount{Count: g.IntN(4)}
		case weighted && g.chance(0.7):
			guard.Weight = &Amount{Leaf: g.leaf("weight", Number)}
		}
		var child *Node
		if twins {
			child = branch.use(1+size/len(sizes), seed)
		} else {
			child = branch.node(1 + sizes[k])
		}
		child.Guard, children = guard, append(children, child)
	}
	return children
}

func (g generator) terminal() *Node {
	switch roll := g.IntN(100); {
	case roll < 62:
		return g.task()
	case roll < 74:
		leaf := g.leaf("p", Pick(g.Rand, Do, Try))
		leaf.Usual = g.chance(0.6)
		return &Node{Kind: Act, Leaf: leaf}
	case roll < 84:
		return &Node{Kind: Cond, Condition: g.condition(2, true)}
	case roll < 86:
		return &Node{Kind: IsKind, Condition: g.ofKind()}
	case roll < 89:
		return &Node{Kind: WaitUntil, Condition: g.condition(2, true)}
	case roll < 90:
		return &Node{Kind: Idle}
	case roll < 96:
		return &Node{Kind: Wait, Amount: g.length(6)}
	case roll < 98:
		return &Node{Kind: Pick(g.Rand, Succeed, Fail)}
	}
	empty := &Node{Kind: Pick(g.Rand, composites[:slices.Index(composites, Race)]...)}
	if empty.Kind == Random {
		empty.Leaf = g.leaf("roll", Number)
	}
	return empty
}

func (g generator) task() *Node {
	n := &Node{Kind: Task, Leaf: g.leaf("x", Pick(g.Rand, Work, Work, Watch, Watch, Watch, Stepper, Errand, Counter, Veteran))}
	switch n.Leaf.Func {
	case Work, Watch:
		if g.chance(0.7) {
			n.Halt = &Leaf{Func: Halt, Name: n.Leaf.Name, Variable: n.Leaf.Variable}
		}
	default:
		n.Leaf.Fallible, n.Leaf.Steps = n.Leaf.Func == Errand, 1+g.IntN(4)
	}
	if !g.chance(g.holding) {
		return n
	}
	if g.noGraceful || g.chance(0.3) {
		n.Graceful = g.chance(0.3)
		return &Node{Kind: Commit, Children: []*Node{n}}
	}
	n.Graceful = true
	return n
}

func (g generator) length(maxBeats int) Amount {
	if g.chance(0.3) {
		return Amount{Leaf: g.leaf("length", Pick(g.Rand, Length, Number))}
	}
	return Amount{Length: Beat * time.Duration(g.IntN(maxBeats+1))}
}

// unshareLoneCooldowns drops the keys that the tree uses once, which is an error.
func unshareLoneCooldowns(root *Node) {
	users := map[string][]*Condition{}
	for n := range root.Walk() {
		if c := n.Cooldown(); c != nil {
			users[c.Name] = append(users[c.Name], c)
		}
	}
	for _, cooldowns := range users {
		if len(cooldowns) == 1 {
			cooldowns[0].Name = ""
		}
	}
}
