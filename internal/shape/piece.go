package shape

// Piece is one thing that a node remembers. Its Type and Life are all that saving, shifting,
// copying and migration need to know, so a node declares new state by adding a Piece.
type Piece struct {
	Name   string // tells it from the node's other pieces, in snapshots too
	Type   Type
	Life   Life
	Fields []string // where the agent's state keeps it: one field, unless Type says otherwise
	Mask   uint8    // its bits in the field: one for a Hook or a Signal, and for an Answer a no, a yes, and any of an audit's
	Key    string   // of a shared cooldown or a Socket; a Signal's value; for an Answer, a digest of the question
	On     []string // the signals that clear an Answer
}

// Type says what a Piece holds.
type Type uint8

// The types.
const (
	Time     Type = iota + 1 // a moment on the game's clock
	Length                   // nanoseconds, at least 0
	Count                    // an int64, at least 1
	Order                    // an array of the children in the order that they are tried, and a byte that indexes it
	Branches                 // a bit for each child, in a byte for every eight
	Struct                   // the user's task, State or custom node
	Job                      // what the bt.Job in a Struct holds, which has the same field; a second has the start of its run
	Value                    // any other value of the user's
	Socket                   // a plugged tree and its state
	Plugs                    // what is plugged into the agent
	Hook                     // a bit that is set from a node's start until one of its hooks is called; then come the fields of the variables that it reads
	Variable                 // a Value that the tree names, by the piece's Name
	Signal                   // a bit that is set while a signal is pending
	Answer                   // what on: or every: remembers; with every:, a second field has the time at which it is forgotten
)

// IsUsers reports whether the type is that of a Go value of the user's.
func (t Type) IsUsers() bool { return t == Struct || t == Value || t == Variable }

// TypeNames are the names of the types, by number.
var TypeNames = []string{"", "Time", "Length", "Count", "Order", "Branches", "Struct", "Job", "Value", "Socket", "Plugs", "Hook", "Variable", "Signal", "Answer"}

// Life says when a Piece has meaning. At other times its fields may serve another node.
type Life uint8

// The lifetimes.
const (
	ForRun           Life = iota // while the node runs
	ForParentRun                 // while its parent does
	Lasting                      // always
	ForLaterSiblings             // while a later child of its parent runs, or is waited for
)

// LifeNames are the names of the lifetimes, by number.
var LifeNames = []string{"ForRun", "ForParentRun", "Lasting", "ForLaterSiblings"}

// The names of the pieces that the runtime shows or looks for.
const (
	CooldownPiece  = "readyAt"   // a lasting Time
	SuccessesPiece = "successes" // a lasting Count, for "times"
	OutForPiece    = "out for"   // the value that an out branch failed with
	CooldownHook   = "cooldown"
	KeepHook       = "keep"
	HaltHook       = "halt"
	ForgetHook     = "forget" // clears the answer of a branch's when
	FoundPiece     = "found"  // the value that belongs to a remembered yes
	StartedPiece   = "started"
)

// IsUsersHook reports whether a Hook of this name touches the user's struct or calls the user's code.
func IsUsersHook(name string) bool { return name != CooldownHook && name != ForgetHook }
