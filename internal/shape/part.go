package shape

// Part is a test whose answer a tick notes for whoever explains it: one of the conditions of a node, or a decision of the node's own.
type Part struct {
	Text  string
	Flags PartFlags
}

// PartFlags say what the answer of a Part means. Without any, it is the answer of the node's when.
type PartFlags uint8

// The flags.
const (
	Negated   PartFlags = 1 << iota // the whole has the opposite answer
	MoreIfYes                       // after a yes, another part decides
	MoreIfNo                        // after a no, another does
	Own                             // it belongs to the node's own condition, and not to its when
	Recalls                         // it is a remembered answer, unless the parts that lead to it have just been asked
	Skips                           // a yes leaves out the call of a task, whose answer is remembered
	Stops                           // a yes asks what runs below the node to stop
)

// PartFlagNames are the names of the flags, lowest first.
var PartFlagNames = []string{"Negated", "MoreIfYes", "MoreIfNo", "Own", "Recalls", "Skips", "Stops"}

// Is reports whether the part has any of these flags.
func (p Part) Is(flags PartFlags) bool { return p.Flags&flags != 0 }

// Decides reports whether an answer of the part is the last of its condition, and if so whether that passes.
func (p Part) Decides(yes bool) (decides, passes bool) {
	more := MoreIfNo
	if yes {
		more = MoreIfYes
	}
	return !p.Is(more | Skips | Stops), yes != p.Is(Negated)
}

// ErrorDecides reports whether an error is the last word on the node's own condition, or on its when.
// It is not where there is no such condition, or where the answer passes through memory.
func (n *Node) ErrorDecides(own bool) (decides bool) {
	for _, p := range n.Parts {
		if p.Is(Own) == own && !p.Is(Skips|Stops) {
			if decides = true; p.Is(Recalls) {
				return false
			}
		}
	}
	return decides
}
